import static org.junit.jupiter.api.Assertions.*;

import java.util.*;
import org.junit.jupiter.api.Test;

class MissingSetupTest {
    static final Map<String, String> CODECS = new HashMap<>();

    @Test void registers() {
        CODECS.put("gzip", "Gzip"); // root
        assertEquals("Gzip", CODECS.get("gzip"));
    }

    @Test void reliesOnIt() {
        assertNotNull(CODECS.get("gzip")); // want
    }

    @Test void looksForAnother() {
        assertNull(CODECS.get("zip"));
    }
}
