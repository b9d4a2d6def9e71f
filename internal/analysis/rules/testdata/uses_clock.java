import java.time.*;
import org.junit.jupiter.api.Test;

class UsesClockTest {
    @Test void readsTheClock() {
        Invoice.dueAt(Instant.now()); // want
    }

    @Test void namesAnInstant() {
        Invoice.dueAt(Instant.ofEpochSecond(0));
    }
}
