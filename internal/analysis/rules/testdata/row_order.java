import static org.junit.jupiter.api.Assertions.*;

import java.util.*;
import org.junit.jupiter.api.Test;

class RowOrderTest {
    @Test void namesNoOrder() {
        assertEquals(List.of("a", "b"), Tags.jdbc().queryForList("SELECT name FROM tags")); // want
    }

    @Test void namesOne() {
        assertEquals(List.of("a", "b"), Tags.jdbc().queryForList("SELECT name FROM tags ORDER BY name"));
    }

    @Test void countsTheRows() {
        assertEquals(2, Tags.jdbc().queryForList("SELECT name FROM tags").size());
    }
}
