import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.*;

import java.util.concurrent.*;
import org.junit.jupiter.api.Test;

class BoundedWaitTest {
    private final Mailer mailer = new Mailer();

    @Test void waitsWithALimit() throws Exception {
        CountDownLatch done = new CountDownLatch(1);
        assertTrue(done.await(1, TimeUnit.SECONDS)); // want
    }

    @Test void getsWithALimit() throws Exception {
        Future<Integer> sent = mailer.sendAsync();
        sent.get(1, TimeUnit.SECONDS); // want
    }

    @Test void waitsWithoutOne() throws Exception {
        new CountDownLatch(1).await();
    }

    @Test void limitsAPoll() {
        await("mail").atMost(5, TimeUnit.SECONDS).until(() -> mailer.sent() == 1);
    }
}
