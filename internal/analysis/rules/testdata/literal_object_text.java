import static org.junit.jupiter.api.Assertions.*;

import java.util.*;
import org.junit.jupiter.api.Test;

class LiteralObjectTextTest {
    @Test void comparesUnknownText() {
        String expected = "a=1&b=2"; // root
        assertEquals(expected, Tags.query()); // want
    }

    @Test void hasOneMember() {
        assertEquals("colour=green", Tags.query());
    }

    @Test void printsAnOrderedMap() {
        assertEquals("{a=1, b=2}", new TreeMap<>(Tags.counts()).toString());
    }
}
