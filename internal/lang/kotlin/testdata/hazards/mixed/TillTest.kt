package mixed

import org.junit.Assert.assertEquals
import org.junit.Test

class TillTest {
    @Test fun `reads a getter`() {
        assertEquals(listOf("a", "b"), Till().coins) // want hash-order
    }

    @Test fun `calls a setter`() {
        Till.setCurrency("USD")
    }

    @Test fun `assumes the currency`() {
        assertEquals("EUR", Till.getCurrency()) // want polluted-state
    }

    @Test fun `assumes a companion's property`() {
        assertEquals(0, Shelf.opened) // want polluted-state
    }

    @Test fun `switches on`() {
        with(Lights) { isOn = true }
    }
}
