package mocks

import io.mockk.*
import java.util.UUID
import kotlin.test.*

object Rates {
    fun vat() = 20
    fun fee() = 1
}

object Region {
    fun code() = "eu"
}

object Stock {
    fun count() = 1
}

fun gross(net: Int) = net + Rates.vat()

fun newId() = UUID.randomUUID().toString()

class LeaksTest {
    @Test
    fun `stubs an object`() {
        mockkObject(Rates)
        every { Rates.vat() } returns 0
        assertEquals(100, gross(100))
    }

    @Test
    fun `stubs it again`() {
        mockkObject(Rates)
        every { Rates.vat() } returns 5
        assertEquals(105, gross(100))
    }

    @Test
    fun `stubs a static method`() {
        mockkStatic(UUID::class)
        every { UUID.randomUUID() } returns UUID(0, 0)
        assertTrue(newId().endsWith("0"))
    }

    @Test
    fun `stubs in a block`() {
        mockkObject(Stock) {
            every { Stock.count() } returns 0
            assertEquals(0, Stock.count())
        }
    }
}

class UnmocksTest {
    @AfterTest
    fun tearDown() = unmockkObject(Region)

    @Test
    fun `stubs an object`() {
        mockkObject(Region)
        every { Region.code() } returns "us"
        assertEquals("us", Region.code())
    }
}

class UsersTest {
    @Test
    fun `gets the stub`() {
        assertEquals(120, gross(100)) // want leaked-mock
    }

    @Test
    fun `gets the static stub`() {
        assertNotEquals("00000000-0000-0000-0000-000000000000", newId()) // want leaked-mock
    }

    @Test
    fun `calls what is not stubbed`() {
        assertEquals(1, Rates.fee())
    }

    @Test
    fun `calls what was unmocked`() {
        assertEquals("eu", Region.code())
        assertEquals(1, Stock.count())
    }
}
