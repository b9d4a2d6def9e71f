import static org.junit.jupiter.api.Assertions.*;

import java.util.concurrent.*;
import org.junit.jupiter.api.Test;

class SleepBeforeAssertionTest {
    private final Mailer mailer = new Mailer();

    @Test void sleepsThenAsserts() throws Exception {
        mailer.send();
        Thread.sleep(100); // want
        assertEquals(1, mailer.sent());
    }

    @Test void sleepsTwice() throws Exception {
        Thread.sleep(100); // want
        assertEquals(1, mailer.sent());
        Thread.sleep(100); // want
        assertEquals(2, mailer.sent());
    }

    @Test void sleepsInAHelper() throws Exception {
        mailer.send();
        settle();
        assertEquals(1, mailer.sent());
    }

    private void settle() throws Exception {
        TimeUnit.MILLISECONDS.sleep(50); // want
    }

    @Test void waitsAfterSleeping() throws Exception {
        Thread.sleep(100);
        mailer.done().await();
        assertEquals(1, mailer.sent());
    }

    @Test void pollsByHand() throws Exception {
        while (mailer.sent() == 0) Thread.sleep(10);
        assertEquals(1, mailer.sent());
    }

    @Test void onlyNamesASleep() throws Exception {
        assertEquals(17, "Thread.sleep(100)".length());
    }
}
