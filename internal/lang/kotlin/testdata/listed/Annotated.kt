package listed

import kotlin.test.Ignore
import kotlin.test.Test
import org.junit.jupiter.api.Nested
import org.junit.jupiter.api.RepeatedTest
import org.junit.jupiter.params.ParameterizedTest
import org.junit.jupiter.params.provider.ValueSource

class AnnotatedTest {
    @Test fun plain() {} // id AnnotatedTest#plain

    @Test fun `a name with spaces, and more`() {} // id AnnotatedTest#a name with spaces, and more

    @Test fun `ends (in brackets)`() {} // id AnnotatedTest#ends (in brackets)

    @Test @Ignore fun ignored() {} // id AnnotatedTest#ignored (disabled)

    @RepeatedTest(2) fun repeated() {} // id AnnotatedTest#repeated

    @ParameterizedTest
    @ValueSource(ints = [1, 2])
    fun `takes a number`(n: Int) = check(n > 0) // id AnnotatedTest#takes a number

    fun testHelper() {}

    @Nested
    inner class Inner {
        @Test fun nested() {} // id AnnotatedTest$Inner#nested
    }
}

abstract class Contract {
    @Test fun inherited() {}
}

class InheritsTest : Contract() // id InheritsTest#inherited

interface Mixin {
    @Test fun mixed() {}
}

class MixesTest : Mixin // id MixesTest#mixed

internal class InternalTest {
    @Test fun visible() {} // id InternalTest#visible
}
