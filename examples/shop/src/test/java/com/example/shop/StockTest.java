package com.example.shop;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class StockTest {
    @Test
    void servesManyBuyersAtOnce() throws InterruptedException {
        Stock stock = new Stock(20);
        ExecutorService buyers = Executors.newFixedThreadPool(4);
        for (int i = 0; i < 20; i++) {
            buyers.submit(stock::take);
        }
        buyers.shutdown();
        buyers.awaitTermination(1, TimeUnit.SECONDS);
        assertEquals(0, stock.left());
    }

    @Test
    void refusesWhenSoldOut() {
        assertThrows(IllegalStateException.class, new Stock(0)::take);
    }
}
