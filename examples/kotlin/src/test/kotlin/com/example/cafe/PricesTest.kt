package com.example.cafe

import kotlin.test.Test
import kotlin.test.assertEquals
import kotlin.test.assertNotEquals

class PricesTest {
    @Test
    fun `charges the full price`() {
        assertEquals(300, price(300))
    }

    @Test
    fun `takes off the discount`() {
        HappyHour.discount = 50
        assertEquals(250, price(300))
    }

    @Test
    fun `numbers receipts from one`() {
        assertEquals(1, Receipt().number)
    }

    @Test
    fun `gives each receipt its own number`() {
        assertNotEquals(Receipt().number, Receipt().number)
    }
}
