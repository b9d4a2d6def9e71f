import static org.junit.jupiter.api.Assertions.*;

import java.util.concurrent.atomic.*;
import java.util.stream.*;
import org.junit.jupiter.api.Test;

class LostUpdateTest {
    private int plain;
    private final AtomicInteger atomic = new AtomicInteger();

    @Test void countsInAField() {
        IntStream.range(0, 100).parallel().forEach(i -> plain++); // want
        assertEquals(100, plain);
    }

    @Test void countsAtomically() {
        IntStream.range(0, 100).parallel().forEach(i -> atomic.incrementAndGet());
        assertEquals(100, atomic.get());
    }
}
