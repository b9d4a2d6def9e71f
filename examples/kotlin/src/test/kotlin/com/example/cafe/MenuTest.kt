package com.example.cafe

import io.kotest.core.spec.style.FunSpec
import io.kotest.matchers.shouldBe

class MenuTest : FunSpec({
    test("lists what is in stock") {
        val pantry = Pantry().apply {
            stock("tea")
            stock("coffee")
            stock("cocoa")
        }
        pantry.menu() shouldBe "tea, coffee, cocoa"
    }

    test("lists the sizes") {
        sizes() shouldBe listOf("small", "large")
    }
})
