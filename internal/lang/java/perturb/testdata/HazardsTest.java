package sample;

import java.time.Instant;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicInteger;

/** Tests with hazards, written so that they still give the same record on every run. */
public class HazardsTest extends Recorder {
    private static final List<String> REGISTRY = new ArrayList<>();

    public void testSleepsThenAsserts() throws Exception {
        AtomicInteger done = new AtomicInteger();
        Thread worker = new Thread(() -> { done.incrementAndGet(); });
        worker.start();
        worker.join();
        Thread.sleep(1);
        assertEquals(1, done.get());
    }

    public void testBoundedWait() throws Exception {
        CountDownLatch ready = new CountDownLatch(1);
        ready.countDown();
        assertTrue(ready.await(5, TimeUnit.SECONDS));
    }

    public void testClock() {
        long start = System.currentTimeMillis();
        Instant seen = Instant.now();
        assertTrue(seen.toEpochMilli() + start > 0);
    }

    public void testHashOrder() {
        Map<String, Integer> ages = new HashMap<>();
        ages.put("only", 1);
        List<String> keys = new ArrayList<>();
        for (String key : ages.keySet()) {
            keys.add(key);
        }
        assertEquals("[only]", keys.toString());
    }

    public void testStaticState() {
        register("first");
        assertEquals(1, REGISTRY.size());
    }

    private static void register(String name) {
        REGISTRY.add(name);
    }
}
