package com.example.shop;

import java.time.Clock;
import java.time.LocalDate;

/** A discount that lasts for thirty days. */
public record Voucher(LocalDate expires) {
    public static Voucher issue(Clock clock) {
        return new Voucher(LocalDate.now(clock).plusDays(30));
    }
}
