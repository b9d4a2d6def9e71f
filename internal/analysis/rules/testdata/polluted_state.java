import static org.junit.jupiter.api.Assertions.*;

import java.util.*;
import org.junit.jupiter.api.Test;

class PollutedStateTest {
    static final List<String> NAMES = List.of("a");
    static String mode = "slow";

    @Test void pollutes() {
        mode = "fast"; // root
    }

    @Test void readsWhatWasLeft() {
        assertEquals("slow", mode); // want
    }

    @Test void setsItFirstAndLast() {
        mode = "other";
        assertEquals("other", mode);
        mode = "slow";
    }

    @Test void readsAConstant() {
        assertEquals(1, NAMES.size());
    }

    @Test void changesTheLocale() {
        Locale.setDefault(Locale.GERMANY); // root
    }

    @Test void formatsWithTheDefault() {
        assertEquals("0.50", String.format("%.2f", 0.5)); // want
    }

    @Test void namesItsLocale() {
        assertEquals("0.50", String.format(Locale.ROOT, "%.2f", 0.5));
    }
}
