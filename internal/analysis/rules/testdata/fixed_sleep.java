import static org.junit.jupiter.api.Assertions.*;

import org.junit.jupiter.api.Test;

class FixedSleepTest {
    private final Mailer mailer = new Mailer();

    @Test void sleepsBetweenSteps() throws Exception {
        Thread.sleep(100); // want
        mailer.send();
    }

    @Test void sleepsInATask() throws Exception {
        mailer.onSent(() -> Thread.sleep(100)); // want
        assertEquals(1, mailer.sent());
    }

    @Test void isAnotherRulesMatter() throws Exception {
        Thread.sleep(100);
        assertEquals(1, mailer.sent());
    }

    @Test void pollsByHand() throws Exception {
        while (mailer.sent() == 0) Thread.sleep(10);
    }
}
