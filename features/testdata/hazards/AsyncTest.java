package hazards;

import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.*;

import java.net.*;
import java.util.*;
import java.util.concurrent.*;
import org.junit.jupiter.api.Test;

class AsyncTest {
    private static final int PORT = 8080;
    private final Mailer mailer = new Mailer();
    private final ExecutorService pool = Executors.newFixedThreadPool(2);

    @Test void sleepsThenAsserts() throws Exception {
        mailer.send();
        Thread.sleep(100); // want sleep-before-assertion
        assertEquals(1, mailer.sent());
    }

    @Test void sleepsInAHelper() throws Exception {
        mailer.send();
        settle();
        assertEquals(1, mailer.sent());
    }

    private void settle() throws Exception {
        TimeUnit.MILLISECONDS.sleep(50); // want sleep-before-assertion
    }

    @Test void sleepsBetweenSteps() throws Exception {
        Thread.sleep(100); // want fixed-sleep
        mailer.send();
    }

    @Test void pollsByHand() throws Exception {
        while (mailer.sent() == 0) {
            Thread.sleep(10); // want polling
        }
        assertEquals(1, mailer.sent());
    }

    @Test void pollsWithAwaitility() {
        await().atMost(5, TimeUnit.SECONDS).until(() -> mailer.sent() == 1); // want polling
    }

    @Test void namesOnlyLookLikeHazards() {
        String sleep = "Thread.sleep(100)";
        assertEquals(17, sleep.length());
    }

    @Test void waitsWithALimit() throws Exception {
        CountDownLatch done = new CountDownLatch(1);
        mailer.onSent(done::countDown);
        assertTrue(done.await(1, TimeUnit.SECONDS)); // want bounded-wait
    }

    @Test void forgetsToWait() {
        mailer.sendAsync(); // want unawaited-async
        assertEquals(1, mailer.sent());
    }

    @Test void forgetsToJoin() {
        new Thread(mailer::send).start(); // want unjoined-thread
        assertEquals(1, mailer.sent());
    }

    @Test void joins() throws Exception {
        Thread sender = new Thread(mailer::send);
        sender.start(); // want joined
        sender.join();
        assertEquals(1, mailer.sent());
    }

    @Test void waitsOnTheFuture() throws Exception {
        var sent = pool.submit(() -> mailer.send()); // want joined
        sent.get();
        assertEquals(1, mailer.sent());
    }

    @Test void sharesAPlainList() throws Exception {
        List<Integer> seen = new ArrayList<>();
        for (int i = 0; i < 4; i++) {
            pool.execute(new Runnable() { // want concurrent-workers joined
                public void run() {
                    seen.add(1); // want unsynchronized-write
                    assertTrue(mailer.ready()); // want assertion-in-thread
                }
            });
        }
        pool.awaitTermination(1, TimeUnit.SECONDS); // want bounded-wait
    }

    @Test void bindsAFixedPort() throws Exception {
        new ServerSocket(PORT).close(); // want fixed-port
    }

    @Test void bindsAFreePort() throws Exception {
        new ServerSocket(0).close();
    }

    @Test void reachesOut() throws Exception {
        new URL("https://example.org/a").openConnection(); // want real-network
    }

    @Test void staysLocal() throws Exception {
        new URL("http://localhost/a").openConnection();
        assertEquals("example.org", new URL("https://example.org/a").getHost());
    }

    @Test void collectsGarbage() {
        System.gc(); // want garbage-collection
        assertEquals(0, mailer.cached());
    }
}
