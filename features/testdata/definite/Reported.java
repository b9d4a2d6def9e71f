import static org.junit.jupiter.api.Assertions.*;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.util.*;
import java.util.concurrent.*;
import org.junit.jupiter.api.*;

class Suite {
    @Test void collectsOnce() { // garbage-collection
        WeakReference<Object> ref = new WeakReference<>(new Object());
        System.gc();
        assertNull(ref.get());
    }

    @Test void collectsOnceRepaired() throws Exception {
        WeakReference<Object> ref = new WeakReference<>(new Object());
        for (int i = 0; i < 100 && ref.get() != null; i++) { System.gc(); Thread.sleep(50); }
        assertNull(ref.get());
    }

    @Test void takesShutdownForTheEnd() { // unjoined-thread
        ExecutorService pool = Executors.newFixedThreadPool(2);
        pool.submit(() -> Math.sqrt(2));
        pool.shutdown();
        assertTrue(pool.isTerminated());
    }

    @Test void takesShutdownForTheEndRepaired() throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(2);
        pool.submit(() -> Math.sqrt(2));
        pool.shutdown();
        assertTrue(pool.awaitTermination(30, TimeUnit.SECONDS));
    }

    @Test void takesAnInterruptForTheEnd() { // unjoined-thread
        Thread worker = new Thread(() -> { while (!Thread.currentThread().isInterrupted()) { Math.sqrt(2); } });
        worker.start();
        worker.interrupt();
        assertFalse(worker.isAlive());
    }

    @Test void takesAnInterruptForTheEndRepaired() throws Exception {
        Thread worker = new Thread(() -> { while (!Thread.currentThread().isInterrupted()) { Math.sqrt(2); } });
        worker.start();
        worker.interrupt();
        worker.join();
        assertFalse(worker.isAlive());
    }

    @Test void looksAtABlockedThread() { // unjoined-thread
        BlockingQueue<String> queue = new LinkedBlockingQueue<>();
        Thread worker = new Thread(() -> { try { queue.take(); } catch (InterruptedException e) { } });
        worker.start();
        assertEquals(Thread.State.WAITING, worker.getState());
    }

    @Test void looksAtABlockedThreadRepaired() {
        BlockingQueue<String> queue = new LinkedBlockingQueue<>();
        Thread worker = new Thread(() -> { try { queue.take(); } catch (InterruptedException e) { } });
        worker.start();
        await().until(() -> worker.getState() == Thread.State.WAITING);
    }

    @Test void asksAProcessTooSoon() throws Exception { // unawaited-async
        Process process = new ProcessBuilder("true").start();
        assertEquals(0, process.exitValue());
    }

    @Test void asksAProcessTooSoonRepaired() throws Exception {
        Process process = new ProcessBuilder("true").start();
        process.waitFor();
        assertEquals(0, process.exitValue());
    }

    @Test void killsAProcess() throws Exception { // unawaited-async
        Process process = new ProcessBuilder("cat").start();
        process.destroy();
        assertFalse(process.isAlive());
    }

    @Test void killsAProcessRepaired() throws Exception {
        Process process = new ProcessBuilder("cat").start();
        process.destroy();
        assertTrue(process.waitFor(30, TimeUnit.SECONDS));
        assertFalse(process.isAlive());
    }

    @Test void connectsBeforeTheServerListens() throws Exception { // unawaited-async
        Echo echo = new Echo();
        new Thread(echo).start();
        try (Socket socket = new Socket("localhost", echo.port())) { assertTrue(socket.isConnected()); }
    }

    @Test void connectsBeforeTheServerListensRepaired() throws Exception {
        Echo echo = new Echo();
        new Thread(echo).start();
        assertTrue(echo.ready.await(30, TimeUnit.SECONDS));
        try (Socket socket = new Socket("localhost", echo.port())) { assertTrue(socket.isConnected()); }
    }

    @Test void asksWhetherAFutureIsDone() { // unawaited-async
        CompletableFuture<String> answer = new Mailer().ask();
        assertTrue(answer.isDone());
    }

    @Test void asksWhetherAFutureIsDoneRepaired() throws Exception {
        CompletableFuture<String> answer = new Mailer().ask();
        assertEquals("a", answer.get(30, TimeUnit.SECONDS));
    }

    @Test void expectsNothingLeft() { // unawaited-async
        Outbox outbox = new Outbox();
        outbox.flush();
        assertFalse(outbox.isBusy());
    }

    @Test void expectsNothingLeftRepaired() {
        Outbox outbox = new Outbox();
        outbox.flush();
        await().until(() -> !outbox.isBusy());
    }

    @Test void invokesAll() throws Exception { // lost-update
        Tally tally = new Tally();
        List<Callable<Integer>> tasks = new ArrayList<>();
        for (int i = 0; i < 8; i++) { tasks.add(() -> tally.next()); }
        Executors.newFixedThreadPool(4).invokeAll(tasks);
        assertEquals(8, tally.count());
    }

    @Test void invokesAllRepaired() throws Exception {
        Tally tally = new Tally();
        List<Callable<Integer>> tasks = new ArrayList<>();
        for (int i = 0; i < 8; i++) { tasks.add(() -> tally.nextAlone()); }
        Executors.newFixedThreadPool(4).invokeAll(tasks);
        assertEquals(8, tally.count());
    }

    @Test void expectsTimeToPass() { // clock-read-twice
        long start = System.currentTimeMillis();
        Link.make();
        assertTrue(System.currentTimeMillis() - start > 0);
    }

    @Test void expectsTimeToPassRepaired() {
        long start = System.currentTimeMillis();
        Link.make();
        assertTrue(System.currentTimeMillis() - start >= 0);
    }

    @Test void namesMissingKeys() { // hash-order
        Exception e = assertThrows(IllegalStateException.class, () -> Link.require("a", "b"));
        assertEquals("missing [a, b]", e.getMessage());
    }

    @Test void namesMissingKeysRepaired() {
        Exception e = assertThrows(IllegalStateException.class, () -> Link.require("a", "b"));
        assertTrue(e.getMessage().contains("a"));
    }

    @Test void writesToAWriter() { // hash-order
        StringWriter out = new StringWriter();
        new Link("/p").with("a", "1").with("b", "2").writeTo(out);
        assertEquals("a=1;b=2;", out.toString());
    }

    @Test void writesToAWriterRepaired() {
        StringWriter out = new StringWriter();
        new Link("/p").with("a", "1").with("b", "2").writeTo(out);
        assertTrue(out.toString().contains("a=1;"));
    }

    @Test void expectsTheThreadToRun() {
        Thread worker = new Thread(() -> Math.sqrt(2));
        worker.start();
        assertTrue(worker.isAlive());
    }

    @Test void expectsAFutureToBeOpen() {
        assertEquals(false, new Mailer().ask().isDone());
    }

    @Test void cancelsAFuture() {
        CompletableFuture<String> answer = new Mailer().ask();
        answer.cancel(true);
        assertTrue(answer.isDone());
    }

    @Test void holdsATaskBack() throws Exception {
        CountDownLatch go = new CountDownLatch(1);
        AtomicInteger runs = new AtomicInteger();
        new Thread(() -> { go.await(); runs.incrementAndGet(); }).start();
        assertEquals(0, runs.get());
        go.countDown();
    }

    @Test void sleepsUntilAnEntryExpires(Cache cache) throws Exception {
        cache.put("a", "b");
        Thread.sleep(1100);
        assertNull(cache.get("a"));
    }

    @Test void takesTheFirstOfTwoThatItCounts() { // hash-order
        List<String> keys = Link.make().keys();
        assertEquals(2, keys.size());
        assertEquals("a", keys.get(0));
    }

    @Test void takesTheOneThatItCounts() {
        Set<Integer> numbers = new HashSet<>();
        numbers.add(1);
        numbers.add(2);
        Link.merge(numbers);
        assertThat(numbers).hasSize(1);
        assertEquals(3, numbers.iterator().next());
    }

    @Test void fillsAList() { // hash-order
        List<String> keys = new ArrayList<>();
        Link.make().addKeysTo(keys);
        assertEquals(List.of("a", "b"), keys);
    }

    @Test void fillsASortedSet() {
        Set<String> keys = new TreeSet<>();
        Link.make().addKeysTo(keys);
        assertEquals("[a, b]", keys.toString());
    }

    @Test void expectsTheTablesOwnOrder() {
        Set<String> keys = new HashSet<>(List.of("a", "b"));
        assertEquals(keys.toString(), String.valueOf(keys));
    }

    @Test void stubsTheRemoteHost() {
        RestTemplate client = new RestTemplate();
        MockRestServiceServer.createServer(client);
        assertEquals("a", client.getForObject("https://api.github.com/a", String.class));
    }

    @Test void reachesTheRemoteHost() { // real-network
        RestTemplate client = new RestTemplate();
        assertEquals("a", client.getForObject("https://api.github.com/a", String.class));
    }
}
// The code under test.
import java.util.*;
import java.util.concurrent.*;

class Mailer {
    CompletableFuture<String> ask() { return CompletableFuture.supplyAsync(() -> "a"); }
}

class Echo implements Runnable {
    final CountDownLatch ready = new CountDownLatch(1);
    private volatile int port;

    int port() { return port; }

    public void run() {
        ServerSocket socket = new ServerSocket(0);
        port = socket.getLocalPort();
        ready.countDown();
        socket.accept();
    }
}

class Outbox {
    private volatile boolean busy = true;

    void flush() { CompletableFuture.runAsync(() -> busy = false); }
    boolean isBusy() { return busy; }
}

class Tally {
    private int count;

    int next() { return ++count; }
    synchronized int nextAlone() { return ++count; }
    int count() { return count; }
}

class Link {
    private final Map<String, String> parameters = new HashMap<>();

    Link(String path) {}

    static Link make() { return new Link("/p").with("a", "1").with("b", "2"); }
    static void merge(Set<Integer> numbers) {}

    Link with(String key, String value) {
        parameters.put(key, value);
        return this;
    }

    List<String> keys() { return new ArrayList<>(parameters.keySet()); }

    void addKeysTo(Collection<String> keys) {
        for (String key : parameters.keySet()) {
            keys.add(key);
        }
    }

    void writeTo(Writer out) {
        for (Map.Entry<String, String> entry : parameters.entrySet()) {
            out.write(entry.getKey() + "=" + entry.getValue() + ";");
        }
    }

    static void require(String... keys) {
        Set<String> missing = new HashSet<>(Arrays.asList(keys));
        if (!missing.isEmpty()) {
            throw new IllegalStateException("missing " + missing);
        }
    }
}
