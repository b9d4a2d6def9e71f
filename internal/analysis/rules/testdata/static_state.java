import static org.junit.jupiter.api.Assertions.*;

import java.util.*;
import org.junit.jupiter.api.Test;

class StaticStateTest {
    static final List<String> SEEN = new ArrayList<>();
    static int calls;
    static int neverChecked;

    @Test void adds() {
        SEEN.add("a"); // want
    }

    @Test void onlyReads() {
        assertTrue(SEEN.isEmpty());
        assertEquals(0, calls);
    }

    @Test void restoresInFinally() {
        try {
            calls = 1;
        } finally {
            calls = 0;
        }
    }

    @Test void countsWhatNoTestChecks() {
        neverChecked++;
    }
}
