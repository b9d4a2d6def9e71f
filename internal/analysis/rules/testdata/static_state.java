import static org.junit.jupiter.api.Assertions.*;

import java.util.*;
import org.junit.jupiter.api.Test;

class StaticStateTest {
    static final List<String> SEEN = new ArrayList<>();
    static int calls;

    @Test void addsTwice() {
        SEEN.add("a"); // want root
        SEEN.add("b"); // want
    }

    @Test void onlyReads() {
        assertTrue(SEEN.isEmpty());
    }

    @Test void restoresInFinally() {
        try {
            calls = 1;
        } finally {
            calls = 0;
        }
    }
}
