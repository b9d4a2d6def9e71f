package com.example.cafe

import kotlin.test.Test
import kotlin.test.assertEquals
import kotlinx.coroutines.delay
import kotlinx.coroutines.runBlocking

class BaristaTest {
    @Test
    fun `serves an order in time`() = runBlocking {
        val barista = Barista()
        barista.order("tea")
        delay(200)
        assertEquals(listOf("tea"), barista.served)
    }

    @Test
    fun `serves an order at last`() = runBlocking {
        val barista = Barista()
        barista.order("tea").join()
        assertEquals(listOf("tea"), barista.served)
    }
}
