package lookalikes

import java.util.concurrent.TimeUnit
import kotlin.test.*
import kotlinx.coroutines.*
import org.mockito.kotlin.*

object Startup {
    var began = 0L
}

class Uptime {
    val began by lazy { Startup.began }
}

class Config {
    lateinit var store: Store
}

class LookAlikesTest {
    private val uptime = Uptime()
    private var now = 0L

    private fun sleep(millis: Long) {
        now += millis
    }

    @Test
    fun `reads a lazy property after it has set the state`() {
        Startup.began = 1
        assertEquals(1, uptime.began)
    }

    @Test
    fun `sets it to another value`() {
        Startup.began = 2
        assertEquals(2, uptime.began)
    }

    @Test
    fun `advances a fake clock`() {
        sleep(500)
        assertEquals(500, now)
    }

    @Test
    fun `really sleeps`() {
        store.save()
        Thread.sleep(50) // want sleep-before-assertion
        assertTrue(store.isSaved)
    }

    @Test
    fun `moves the clock on`() {
        val span = Span()
        Thread.sleep(2)
        assertTrue(span.finish() > 0)
    }

    @Test
    fun `blocks past a limit`() = runBlocking {
        assertNull(withTimeoutOrNull(5000) { Thread.sleep(6000); yield() })
    }

    @Test
    fun `catches the end of a limit`() = runBlocking {
        try {
            withTimeout(100) { awaitCancellation() }
        } catch (e: TimeoutCancellationException) {
            assertNotNull(e.message)
        }
    }

    @Test
    fun `configures a limit`() {
        val call = newCall()
        call.timeout().timeout(250, TimeUnit.MILLISECONDS)
        assertTrue(call.isIdle)
    }

    @Test
    fun `verifies within a limit`() {
        val store = mock<Store>()
        Thread { store.save() }.start()
        verify(store, timeout(50)).save() // want tight-limit
    }

    @Test
    fun `uses what an extension renews`() {
        config.store.save()
        verify(config.store).save()
    }

    companion object {
        val config = Config()

        @JvmStatic
        @ConfigsProvider
        fun configs() = listOf(config)
    }
}
