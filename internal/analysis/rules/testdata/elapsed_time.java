import static org.junit.jupiter.api.Assertions.*;

import org.junit.jupiter.api.Test;

class ElapsedTimeTest {
    @Test void measuresTime() {
        long start = System.nanoTime();
        Invoice.render();
        assertTrue(System.nanoTime() - start < 100); // want
    }

    @Test void subtractsAConstant() {
        assertTrue(System.currentTimeMillis() - 1000 > Invoice.savedAt());
    }
}
