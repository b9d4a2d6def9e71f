package com.example.shop;

/** Formats amounts in the shop's currency. */
public final class Prices {
    private static String currency = "EUR";

    private Prices() {}

    public static void useCurrency(String code) {
        currency = code;
    }

    public static String format(int amount) {
        return amount + " " + currency;
    }
}
