package main

import kotlin.test.*
import kotlinx.coroutines.*
import kotlinx.coroutines.test.*

class Screen {
    suspend fun title() = withContext(Dispatchers.Main) { "home" }
}

class LeavesMainTest {
    @BeforeTest
    fun setUp() {
        Dispatchers.setMain(UnconfinedTestDispatcher())
    }

    @Test
    fun `sets it`() = runTest { assertEquals("home", Screen().title()) }
}

class NeedsMainTest {
    @Test
    fun `relies on another test`() = runTest { assertEquals("home", Screen().title()) } // want polluted-state

    @Test
    fun `does not use it`() = runTest { assertEquals(2, 1 + 1) }
}
