package mainrepaired

import kotlin.test.*
import kotlinx.coroutines.*
import kotlinx.coroutines.test.*

class Screen {
    suspend fun title() = withContext(Dispatchers.Main) { "home" }
}

class ResetsMainTest {
    @BeforeTest
    fun setUp() {
        Dispatchers.setMain(UnconfinedTestDispatcher())
    }

    @AfterTest
    fun tearDown() {
        Dispatchers.resetMain()
    }

    @Test
    fun `sets it`() = runTest { assertEquals("home", Screen().title()) }
}

class SetsMainTest {
    @Test
    fun `sets its own`() = runTest {
        Dispatchers.setMain(StandardTestDispatcher(testScheduler))
        try {
            assertEquals("home", Screen().title())
        } finally {
            Dispatchers.resetMain()
        }
    }
}
