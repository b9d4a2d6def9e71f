import static org.junit.jupiter.api.Assertions.*;

import java.util.*;
import org.junit.jupiter.api.Test;

class PollutedStateTest {
    static final List<String> NAMES = List.of("a");
    static String mode;

    @Test void pollutes() {
        mode = "fast"; // root
    }

    @Test void readsTwice() {
        assertNull(mode); // want
        assertEquals("slow", Tags.describe(mode)); // want
    }

    @Test void setsItFirst() {
        mode = "slow";
        assertEquals("slow", mode);
    }

    @Test void readsAConstant() {
        assertEquals(1, NAMES.size());
    }
}
