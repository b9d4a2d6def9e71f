import java.util.*;
import org.junit.jupiter.api.Test;

class IteratesHashTableTest {
    @Test void iterates() {
        for (String name : new HashSet<>(Tags.all())) Tags.use(name); // want
    }

    @Test void looksUp() {
        new HashSet<>(Tags.all()).contains("a");
    }

    @Test void iteratesOverAList() {
        for (String name : List.of("a", "b")) Tags.use(name);
    }
}
