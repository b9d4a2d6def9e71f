package com.example.shop;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import org.junit.jupiter.api.Test;

class MailerTest {
    private final Mailer mailer = new Mailer();

    @Test
    void sendsTheReceipt() throws InterruptedException {
        mailer.sendReceipt("ada@example.com");
        Thread.sleep(50);
        assertEquals(List.of("ada@example.com"), mailer.sent());
    }

    @Test
    void sendsOneReceiptForEachOrder() {
        mailer.sendReceipt("ada@example.com").join();
        mailer.sendReceipt("ada@example.com").join();
        assertEquals(2, mailer.sent().size());
    }
}
