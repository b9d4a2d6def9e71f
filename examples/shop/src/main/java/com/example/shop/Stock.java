package com.example.shop;

/** Counts what is left of one item. */
public class Stock {
    private int left;

    public Stock(int left) {
        this.left = left;
    }

    public void take() {
        if (left == 0) {
            throw new IllegalStateException("sold out");
        }
        left--;
    }

    public int left() {
        return left;
    }
}
