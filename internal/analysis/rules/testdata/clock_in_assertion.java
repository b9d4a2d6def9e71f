import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.*;

import java.time.*;
import org.junit.jupiter.api.Test;

class ClockInAssertionTest {
    @Test void comparesWithToday() {
        LocalDate today = LocalDate.now(); // want
        assertThat(new Invoice().date()).isEqualTo(today);
    }

    @Test void failsByHand() {
        if (System.currentTimeMillis() > Invoice.deadline()) { // want
            fail("late");
        }
    }

    @Test void assertsOnSomethingElse() {
        long now = System.currentTimeMillis();
        assertNotNull(new Invoice(now));
        assertEquals(0, Invoice.count());
    }

    @Test void fixesTheClock() {
        Clock clock = Clock.fixed(Instant.EPOCH, ZoneOffset.UTC);
        assertEquals(Instant.EPOCH, Instant.now(clock));
    }

    @Test void putsTheTimeInTheMessage() {
        assertEquals(0, Invoice.count(), Invoice.describe(Instant.now()));
    }
}
