package com.example.cafe

object HappyHour {
    var discount = 0
}

fun price(cents: Int) = cents - HappyHour.discount

class Receipt {
    val number = ++issued

    companion object {
        var issued = 0
    }
}
