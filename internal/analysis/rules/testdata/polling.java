import static org.awaitility.Awaitility.await;

import org.junit.jupiter.api.Test;

class PollingTest {
    private final Mailer mailer = new Mailer();

    @Test void pollsByHand() throws Exception {
        while (mailer.sent() == 0) Thread.sleep(10); // want
    }

    @Test void pollsWithAwaitility() {
        await().until(() -> mailer.sent() == 1); // want
    }

    @Test void sleepsInACountedLoop() throws Exception {
        for (int i = 0; i < 3; i++) Thread.sleep(10);
    }
}
