package coroutines

import java.util.concurrent.CountDownLatch
import java.util.concurrent.TimeUnit
import kotlin.concurrent.thread
import kotlin.test.*
import kotlin.time.Duration.Companion.milliseconds
import kotlin.time.Duration.Companion.seconds
import kotlinx.coroutines.*
import kotlinx.coroutines.test.runTest

class Mailer {
    private val scope = CoroutineScope(Dispatchers.IO)
    var sent = 0

    fun send(): Job = scope.launch { sent++ }
}

class CoroutinesTest {
    @Test
    fun `delays under runBlocking`() = runBlocking {
        val mailer = Mailer()
        mailer.send()
        delay(100) // want sleep-before-assertion
        assertEquals(1, mailer.sent)
    }

    @Test
    fun `joins instead`() = runBlocking {
        val mailer = Mailer()
        mailer.send().join()
        assertEquals(1, mailer.sent)
    }

    @Test
    fun `delays in virtual time`() = runTest {
        var done = false
        launch { delay(50); done = true }
        delay(100)
        assertTrue(done)
    }

    @Test
    fun `leaves virtual time`() = runTest {
        val mailer = Mailer()
        mailer.send()
        withContext(Dispatchers.Default) { delay(100) } // want sleep-before-assertion
        assertEquals(1, mailer.sent)
    }

    @Test
    fun `does not wait for the code under test`() {
        val mailer = Mailer()
        mailer.send() // want unawaited-async
        assertEquals(1, mailer.sent)
    }

    @Test
    fun `launches globally`() {
        var done = false
        GlobalScope.launch { done = true } // want unjoined-thread
        assertTrue(done)
    }

    @Test
    fun `joins what it launched globally`() = runBlocking {
        var done = false
        GlobalScope.launch { done = true }.join()
        assertTrue(done)
    }

    @Test
    fun `runBlocking does not wait for GlobalScope`() {
        val seen = mutableListOf<String>()
        runBlocking { GlobalScope.launch { seen += "a" } } // want unjoined-thread
        assertEquals(1, seen.size)
    }

    @Test
    fun `runBlocking waits for its children`() {
        val seen = mutableListOf<String>()
        runBlocking { launch(Dispatchers.Default) { seen += "a" } }
        assertEquals(1, seen.size)
    }

    @Test
    fun `counts on several threads`() = runBlocking {
        var count = 0
        coroutineScope {
            repeat(100) { launch(Dispatchers.Default) { count++ } } // want lost-update
        }
        assertEquals(100, count)
    }

    @Test
    fun `counts on one thread`() = runBlocking {
        var count = 0
        coroutineScope {
            repeat(100) { launch { count++ } }
        }
        assertEquals(100, count)
    }

    @Test
    fun `starts a thread`() {
        var result: String? = null
        thread { result = "a" } // want unjoined-thread
        assertEquals("a", result)
    }

    @Test
    fun `waits for a latch`() {
        val latch = CountDownLatch(1)
        var result: String? = null
        thread { result = "a"; latch.countDown() }
        assertTrue(latch.await(10, TimeUnit.SECONDS))
        assertEquals("a", result)
    }

    @Test
    fun `gives up soon`() = runBlocking {
        withTimeout(50.milliseconds) { Mailer().send().join() } // want tight-limit
    }

    @Test
    fun `gives up late`() = runBlocking {
        withTimeout(30.seconds) { Mailer().send().join() }
    }

    @Test
    fun `expects to give up`() = runBlocking<Unit> {
        assertFailsWith<TimeoutCancellationException> { withTimeout(50) { awaitCancellation() } }
    }
}
