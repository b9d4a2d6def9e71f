import static org.junit.jupiter.api.Assertions.*;

import java.util.concurrent.*;
import org.junit.jupiter.api.Test;

class UnjoinedThreadTest {
    private final Mailer mailer = new Mailer();

    @Test void forgetsToJoin() throws Exception {
        new Thread(mailer::send).start(); // want
        assertEquals(1, mailer.sent());
    }

    @Test void forgetsTheFuture() throws Exception {
        Executors.newCachedThreadPool().submit(() -> mailer.send()); // want
        assertEquals(1, mailer.sent());
    }

    @Test void joins() throws Exception {
        Thread sender = new Thread(mailer::send);
        sender.start();
        sender.join();
        assertEquals(1, mailer.sent());
    }

    @Test void startsAService() {
        mailer.start();
        assertEquals(0, mailer.sent());
    }
}
