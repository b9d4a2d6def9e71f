import static org.junit.jupiter.api.Assertions.*;

import java.util.*;
import org.junit.jupiter.api.Test;

class UnseededRandomTest {
    @Test void drawsWithoutASeed() {
        assertTrue(new Random().nextInt(10) > 0); // want
    }

    @Test void seedsFromTheClock() {
        assertTrue(new Random(System.nanoTime()).nextInt(10) > 0); // want
    }

    @Test void drawsWithASeed() {
        assertTrue(new Random(1).nextInt(10) > 0);
    }
}
