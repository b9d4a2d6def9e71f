package listed

import io.kotest.core.spec.style.*

class FunTest : FunSpec({
    test("top") {} // id FunTest#top
    context("outer") {
        test("inner") {} // id FunTest#inner
    }
    test("configured").config(invocations = 1) {} // id FunTest#configured
    xtest("crossed out") {} // id FunTest#crossed out (disabled)
    test("in " + "two parts") {} // id FunTest#in two parts
    for (n in 1..2) {
        test("made $n") {}
    }
})

class StringTest : StringSpec() {
    init {
        "a string" {} // id StringTest#a string
        "a string" {} // id StringTest#(1) a string
        "!banged" {} // id StringTest#banged (disabled)
    }
}

class ShouldTest : ShouldSpec({
    should("hold") {} // id ShouldTest#hold
    context("a container without tests") {} // id ShouldTest#a container without tests
})

class DescribeTest : DescribeSpec({
    describe("a thing") {
        it("works") {} // id DescribeTest#works
    }
})

class BehaviorTest : BehaviorSpec({
    given("a start") {
        `when`("a step") {
            then("an end") {} // id BehaviorTest#Then: an end
        }
    }
})

class WordTest : WordSpec({
    "a word" should {
        "be short" {} // id WordTest#be short
    }
})

class FreeTest : FreeSpec({
    "outer" - {
        "leaf" {} // id FreeTest#leaf
    }
})

class FeatureTest : FeatureSpec({
    feature("a feature") {
        scenario("a scenario") {} // id FeatureTest#a scenario
    }
})

class ExpectTest : ExpectSpec({
    expect("something") {} // id ExpectTest#something
})
