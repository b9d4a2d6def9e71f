import java.util.*;
import org.junit.jupiter.api.Test;

class SeededRandomTest {
    @Test void seeds() {
        Tags.shuffleWith(new Random(1)); // want
    }

    @Test void seedsFromTheClock() {
        Tags.shuffleWith(new Random(System.nanoTime()));
    }
}
