package state

import kotlin.test.*

object Flags {
    var beta = false
}

object Limits {
    var most = 3
}

class Ticket {
    val number = ++issued

    companion object {
        var issued = 0
    }
}

val plugins = mutableListOf<String>()

fun banner() = if (Flags.beta) "beta" else "stable"

class ObjectTest {
    @Test
    fun `sets a flag`() {
        Flags.beta = true
        assertEquals("beta", banner())
    }

    @Test
    fun `assumes the default`() {
        assertEquals("stable", banner()) // want polluted-state
    }

    @Test
    fun `is the first ticket`() {
        assertEquals(1, Ticket().number) // want polluted-state
    }

    @Test
    fun `makes a ticket`() {
        assertNotNull(Ticket())
    }

    @Test
    fun `adds a plugin`() {
        plugins += "a"
    }

    @Test
    fun `has no plugins`() {
        assertEquals(0, plugins.size) // want polluted-state
    }
}

class RestoredTest {
    @AfterTest
    fun restore() {
        Limits.most = 3
    }

    @Test
    fun `raises the limit`() {
        Limits.most = 9
        assertEquals(9, Limits.most)
    }

    @Test
    fun `assumes the limit`() {
        assertEquals(3, Limits.most)
    }
}
