import java.util.*;
import org.junit.jupiter.api.Test;

class UsesHashTableTest {
    @Test void makesOne() {
        Tags.use(new HashMap<>()); // want
    }

    @Test void makesAnOrderedOne() {
        Tags.use(new LinkedHashMap<>());
    }
}
