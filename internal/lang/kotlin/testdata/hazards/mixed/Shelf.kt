package mixed

import java.time.Instant

class Shelf {
    val titles = hashSetOf("a", "b") // want hash-order

    companion object {
        var opened = 0
    }
}

object Lights {
    var isOn = false
}

fun stamp(): Instant = Instant.now()

fun Set<String>.inLine() = joinToString(",")
