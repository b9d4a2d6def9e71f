import java.time.*;
import org.junit.jupiter.api.Test;

class FixedClockTest {
    @Test void fixesTheClock() {
        Invoice.use(Clock.fixed(Instant.EPOCH, ZoneOffset.UTC)); // want
    }

    @Test void usesTheRealOne() {
        Invoice.use(Clock.systemUTC());
    }
}
