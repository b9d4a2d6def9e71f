package hazards;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.Assert.*;

import java.io.File;
import java.text.SimpleDateFormat;
import java.time.*;
import java.util.*;
import org.junit.Test;

public class TimeTest {
    @Test public void comparesWithToday() {
        LocalDate today = LocalDate.now(); // want clock-in-assertion
        assertThat(new Invoice().date()).isEqualTo(today);
    }

    @Test public void readsTheClockButDoesNotAssertOnIt() {
        long now = System.currentTimeMillis();
        assertNotNull(new Invoice(now));
        assertEquals(0, Invoice.count());
    }

    @Test public void fixesTheClock() {
        Clock clock = Clock.fixed(Instant.EPOCH, ZoneOffset.UTC); // want fixed-clock
        assertEquals(Instant.EPOCH, Instant.now(clock));
    }

    @Test public void measuresTime() {
        long start = System.nanoTime();
        Invoice.render();
        assertTrue(System.nanoTime() - start < 100); // want elapsed-time
    }

    @Test public void failsByHand() {
        if (System.currentTimeMillis() > Invoice.deadline()) { // want clock-in-assertion
            fail("late");
        }
    }

    @Test public void formatsInTheDefaultZone() {
        assertEquals("1970", new SimpleDateFormat("yyyy").format(new Date(0))); // want default-zone
    }

    @Test public void formatsInUtc() {
        SimpleDateFormat format = new SimpleDateFormat("yyyy");
        format.setTimeZone(TimeZone.getTimeZone("UTC"));
        assertEquals("1970", format.format(new Date(0)));
    }

    @Test public void comparesTimestamps() {
        File file = Invoice.save();
        assertTrue(file.lastModified() > Invoice.savedAt()); // want file-timestamp
    }

    @Test public void drawsWithoutASeed() {
        assertTrue(new Random().nextInt(10) > 0); // want unseeded-random
    }

    @Test public void drawsWithASeed() {
        assertTrue(new Random(1).nextInt(10) > 0); // want seeded-random
    }
}
