package values

import io.kotest.matchers.collections.shouldContainExactly
import io.kotest.matchers.collections.shouldContainExactlyInAnyOrder
import io.kotest.matchers.longs.shouldBeLessThan
import io.kotest.matchers.shouldBe
import java.io.File
import java.net.ServerSocket
import java.time.Instant
import kotlin.system.measureTimeMillis
import kotlin.test.*

class Basket {
    private val items = HashMap<String, Int>()
    private val notes = mutableMapOf<String, String>()
    val names: List<String> get() = items.keys.toList()

    fun add(name: String) {
        items[name] = 1
        notes[name] = ""
    }

    fun noted() = notes.keys.toList()
}

fun Set<String>.label() = joinToString(",")

class ValuesTest {
    @Test
    fun `reads a hash table in order`() {
        val basket = Basket().apply { add("a"); add("b") }
        assertEquals(listOf("a", "b"), basket.names) // want hash-order
    }

    @Test
    fun `sorts it`() {
        val basket = Basket().apply { add("a"); add("b") }
        assertEquals(listOf("a", "b"), basket.names.sorted())
    }

    @Test
    fun `reads an ordered map in order`() {
        val basket = Basket().apply { add("a"); add("b") }
        assertEquals(listOf("a", "b"), basket.noted())
        assertEquals(listOf("a", "b"), mapOf("a" to 1, "b" to 2).keys.toList())
        assertEquals("a,b", setOf("a", "b").label())
    }

    @Test
    fun `hands a hash set to an extension`() {
        assertEquals("a,b", hashSetOf("a", "b").label()) // want hash-order
    }

    @Test
    fun `matches in order`() {
        hashSetOf("a", "b").map { it.uppercase() }.shouldContainExactly("A", "B") // want hash-order
    }

    @Test
    fun `matches in any order`() {
        hashSetOf("a", "b").map { it.uppercase() }.shouldContainExactlyInAnyOrder("A", "B")
    }

    @Test
    fun `compares sets`() {
        hashSetOf("a", "b").map { it.uppercase() }.toSet() shouldBe setOf("A", "B")
    }

    @Test
    fun `lists a folder`() {
        File("in").listFiles()!!.map { it.name } shouldBe listOf("a", "b") // want directory-order
    }

    @Test
    fun `reads the clock twice`() {
        val before = Instant.now() // want clock-read-twice
        assertEquals(before, Instant.now())
    }

    @Test
    fun `times itself`() {
        val took = measureTimeMillis { Basket().add("a") } // want elapsed-time
        took shouldBeLessThan 100
    }

    @Test
    fun `listens on a fixed port`() {
        ServerSocket(8123).use { assertTrue(it.isBound) } // want fixed-port
    }

    @Test
    fun `listens on the same`() {
        ServerSocket(8123).use { assertTrue(it.isBound) } // want fixed-port
    }

    @Test
    fun `listens on any port`() {
        ServerSocket(0).use { assertTrue(it.isBound) }
    }
}
