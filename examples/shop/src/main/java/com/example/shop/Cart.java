package com.example.shop;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The items that a customer has picked. */
public class Cart {
    private final Map<String, Integer> quantities = new HashMap<>();

    public void add(String item) {
        quantities.merge(item, 1, Integer::sum);
    }

    public int quantityOf(String item) {
        return quantities.getOrDefault(item, 0);
    }

    public List<String> items() {
        return new ArrayList<>(quantities.keySet());
    }
}
