package com.example.shop;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import org.junit.jupiter.api.Test;

class CartTest {
    private final Cart cart = new Cart();

    @Test
    void listsItsItems() {
        cart.add("tea");
        cart.add("milk");
        assertEquals(List.of("tea", "milk"), cart.items());
    }

    @Test
    void countsRepeatedItems() {
        cart.add("tea");
        cart.add("tea");
        assertEquals(2, cart.quantityOf("tea"));
    }
}
