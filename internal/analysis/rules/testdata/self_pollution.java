import static org.junit.jupiter.api.Assertions.*;

import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class SelfPollutionTest {
    static final AtomicInteger SENT = new AtomicInteger();
    static final AtomicInteger LOST = new AtomicInteger();

    @Test void countsFromZero() {
        SENT.incrementAndGet(); // want
        assertEquals(1, SENT.get());
    }

    @Test void countsTheDifference() {
        int before = LOST.get();
        LOST.incrementAndGet();
        assertEquals(before + 1, LOST.get());
    }
}
