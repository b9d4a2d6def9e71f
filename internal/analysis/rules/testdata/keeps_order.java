import static org.junit.jupiter.api.Assertions.*;

import java.util.*;
import org.junit.jupiter.api.Test;

class KeepsOrderTest {
    @Test void linksItsEntries() {
        assertEquals("a=1&b=2", Tags.query(new LinkedHashMap<>(Tags.counts()))); // want
    }

    @Test void hashesThem() {
        assertEquals("a=1&b=2", Tags.query(new HashMap<>(Tags.counts())));
    }
}
