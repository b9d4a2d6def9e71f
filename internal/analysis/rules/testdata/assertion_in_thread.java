import static org.junit.jupiter.api.Assertions.*;

import java.util.concurrent.*;
import org.junit.jupiter.api.Test;

class AssertionInThreadTest {
    private final Mailer mailer = new Mailer();

    @Test void assertsInALambda() throws Exception {
        new Thread(() -> assertTrue(mailer.ready())).start(); // want
    }

    @Test void assertsInAnAnonymousClass() throws Exception {
        Executors.newCachedThreadPool().execute(new Runnable() {
            public void run() {
                assertTrue(mailer.ready()); // want
            }
        });
    }

    @Test void assertsOnItsOwnThread() {
        mailer.all().forEach(mail -> assertTrue(mail.sent()));
    }

    @Test void assertsInACallback() throws Exception {
        mailer.sendAsync().thenAccept(mail -> assertTrue(mail.sent())).get();
    }
}
