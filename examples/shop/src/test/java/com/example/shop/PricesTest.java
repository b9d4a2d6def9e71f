package com.example.shop;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class PricesTest {
    @Test
    void startsInEuros() {
        assertEquals("5 EUR", Prices.format(5));
    }

    @Test
    void switchesToDollars() {
        Prices.useCurrency("USD");
        assertEquals("5 USD", Prices.format(5));
    }
}
