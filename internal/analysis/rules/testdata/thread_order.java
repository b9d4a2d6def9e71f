import static org.junit.jupiter.api.Assertions.*;

import java.util.*;
import org.junit.jupiter.api.Test;

class ThreadOrderTest {
    @Test void sumsInParallel() {
        assertEquals(0.6, List.of(0.1, 0.2, 0.3).parallelStream().reduce(0.0, Double::sum)); // want
    }

    @Test void allowsForRounding() {
        assertEquals(0.6, List.of(0.1, 0.2, 0.3).parallelStream().reduce(0.0, Double::sum), 1e-9);
    }

    @Test void sumsWholeNumbers() {
        assertEquals(6, List.of(1, 2, 3).parallelStream().reduce(0, Integer::sum));
    }
}
