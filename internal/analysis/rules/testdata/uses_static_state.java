import static org.junit.jupiter.api.Assertions.*;

import java.util.*;
import org.junit.jupiter.api.Test;

class UsesStaticStateTest {
    static final List<String> NAMES = List.of("a");
    static String mode;

    static void change() {
        mode = "fast";
    }

    @Test void readsAVariable() {
        assertNull(mode); // want
    }

    @Test void readsAConstant() {
        assertEquals(1, NAMES.size());
    }
}
