import static org.junit.jupiter.api.Assertions.*;

import java.util.*;
import org.junit.jupiter.api.Test;

class MaybePollutedTest {
    static final Map<String, String> OWNERS = new HashMap<>();

    @Test void addsSomeEntry() {
        OWNERS.put(Names.next(), "a"); // root
    }

    @Test void looksUpOneEntry() {
        assertNull(OWNERS.get("shed")); // want
    }

    @Test void onlyPassesItOn() {
        Names.log(OWNERS.size());
    }
}
