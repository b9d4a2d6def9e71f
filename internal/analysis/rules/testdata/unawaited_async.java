import static org.junit.jupiter.api.Assertions.*;

import org.junit.jupiter.api.Test;

class UnawaitedAsyncTest {
    private final Mailer mailer = new Mailer();

    @Test void forgetsToWait() {
        mailer.sendAsync(); // want
        assertEquals(1, mailer.sent());
    }

    @Test void startsAThreadInTheCodeUnderTest() {
        Outbox.flushLater();
        assertEquals(0, Outbox.size());
    }

    @Test void waits() throws Exception {
        mailer.sendAsync().get();
        assertEquals(1, mailer.sent());
    }

    @Test void callsCodeThatWaits() throws Exception {
        Outbox.flushNow();
        assertEquals(0, Outbox.size());
    }

    @Test void assertsNothingAfterwards() {
        mailer.sendAsync();
    }
}
