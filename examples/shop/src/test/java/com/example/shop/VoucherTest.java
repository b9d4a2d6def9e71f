package com.example.shop;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.time.Clock;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import org.junit.jupiter.api.Test;

class VoucherTest {
    @Test
    void lastsThirtyDays() {
        Voucher voucher = Voucher.issue(Clock.systemUTC());
        assertEquals(LocalDate.now().plusDays(30), voucher.expires());
    }

    @Test
    void crossesTheNewYear() {
        Clock clock = Clock.fixed(Instant.parse("2024-12-15T12:00:00Z"), ZoneOffset.UTC);
        assertEquals(LocalDate.of(2025, 1, 14), Voucher.issue(clock).expires());
    }
}
