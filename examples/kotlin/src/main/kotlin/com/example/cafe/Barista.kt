package com.example.cafe

import java.util.concurrent.CopyOnWriteArrayList
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.Job
import kotlinx.coroutines.launch

class Barista {
    private val scope = CoroutineScope(Dispatchers.Default)
    val served = CopyOnWriteArrayList<String>()

    fun order(drink: String): Job = scope.launch { served += drink }
}
