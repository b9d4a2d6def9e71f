package com.example.cafe

fun Pantry.menu() = items.joinToString(", ")

fun sizes() = mapOf("small" to 200, "large" to 400).keys.toList()
