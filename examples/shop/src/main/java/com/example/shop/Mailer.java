package com.example.shop;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;

/** Sends receipts in the background. */
public class Mailer {
    private final List<String> sent = new CopyOnWriteArrayList<>();

    public CompletableFuture<Void> sendReceipt(String address) {
        return CompletableFuture.runAsync(() -> sent.add(address));
    }

    public List<String> sent() {
        return sent;
    }
}
