import static org.junit.jupiter.api.Assertions.*;

import java.util.concurrent.*;
import org.junit.jupiter.api.Test;

class JoinedTest {
    private final Mailer mailer = new Mailer();

    @Test void joins() throws Exception {
        Thread sender = new Thread(mailer::send);
        sender.start(); // want
        sender.join();
        assertEquals(1, mailer.sent());
    }

    @Test void waitsOnTheFuture() throws Exception {
        var sent = Executors.newCachedThreadPool().submit(() -> mailer.send()); // want
        sent.get();
    }

    @Test void joinsTooLate() throws Exception {
        Thread sender = new Thread(mailer::send);
        sender.start();
        assertEquals(1, mailer.sent());
        sender.join();
    }
}
