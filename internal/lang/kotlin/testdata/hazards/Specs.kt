package specs

import io.kotest.assertions.nondeterministic.eventually
import io.kotest.core.spec.style.DescribeSpec
import io.kotest.core.spec.style.FunSpec
import io.kotest.matchers.shouldBe
import kotlin.time.Duration.Companion.seconds
import kotlinx.coroutines.*

object Theme {
    var dark = false
}

object Volume {
    var level = 5
}

class Loader {
    var loaded = false

    fun load() {
        GlobalScope.launch { loaded = true }
    }
}

class LoaderSpec : DescribeSpec({
    describe("a loader") {
        val loader = Loader()

        it("is given some time") {
            loader.load()
            delay(200) // want sleep-before-assertion
            loader.loaded shouldBe true
        }

        it("is polled") {
            loader.load()
            eventually(10.seconds) { loader.loaded shouldBe true }
        }
    }
})

class SettingsSpec : FunSpec({
    afterEach { Volume.level = 5 }

    test("goes dark") { Theme.dark = true }
    test("goes loud") { Volume.level = 9 }
})

class DefaultsSpec : FunSpec({
    test("is light") { Theme.dark shouldBe false } // want polluted-state
    test("is quiet") { Volume.level shouldBe 5 }
})
