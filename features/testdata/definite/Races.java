import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.*;
import static org.awaitility.Awaitility.await;
import java.text.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.stream.*;
import org.junit.jupiter.api.Test;

class RacesTest {
    private final ExecutorService pool = Executors.newFixedThreadPool(4);
    private final Till till = new Till();

    @Test void shutsDownOnly() throws Exception { // unjoined-thread
        for (int i = 0; i < 9; i++) pool.execute(till::ringSafely);
        pool.shutdown();
        assertEquals(9, till.sales());
    }

    @Test void losesUpdates() throws Exception { // lost-update
        for (int i = 0; i < 9; i++) pool.execute(till::ring);
        pool.shutdown();
        assertTrue(pool.awaitTermination(1, TimeUnit.MINUTES));
        assertEquals(9, till.sales());
    }

    @Test void locks() throws Exception {
        for (int i = 0; i < 9; i++) pool.execute(till::ringSafely);
        pool.shutdown();
        assertTrue(pool.awaitTermination(1, TimeUnit.MINUTES));
        assertEquals(9, till.sales());
    }

    @Test void usesOneThread() throws Exception {
        ExecutorService pool = Executors.newSingleThreadExecutor();
        for (int i = 0; i < 9; i++) pool.execute(till::ring);
        pool.shutdown();
        assertTrue(pool.awaitTermination(1, TimeUnit.MINUTES));
        assertEquals(9, till.sales());
    }

    @Test void waitsForEachTask() throws Exception {
        for (int i = 0; i < 9; i++) pool.submit(till::ring).get();
        assertEquals(9, till.sales());
    }

    @Test void givesEachTaskItsOwn() throws Exception {
        for (int i = 0; i < 9; i++) pool.execute(() -> new Till().ring());
        pool.shutdown();
        assertTrue(pool.awaitTermination(1, TimeUnit.MINUTES));
        assertEquals(0, till.sales());
    }

    @Test void startsTwoThreads() throws Exception { // lost-update
        Runnable clerk = () -> till.ring();
        Thread one = new Thread(clerk), two = new Thread(clerk);
        one.start();
        two.start();
        one.join();
        two.join();
        assertEquals(2, till.sales());
    }

    @Test void startsThemInTurn() throws Exception {
        Thread one = new Thread(till::ring), two = new Thread(till::ring);
        one.start();
        one.join();
        two.start();
        two.join();
        assertEquals(2, till.sales());
    }

    @Test void startsAListOfThreads() throws Exception { // lost-update
        List<Thread> clerks = new ArrayList<>();
        for (int i = 0; i < 9; i++) clerks.add(new Thread(till::ring));
        for (Thread clerk : clerks) clerk.start();
        for (Thread clerk : clerks) clerk.join();
        assertEquals(9, till.sales());
    }

    @Test void joinsInALambda() throws Exception {
        List<CompletableFuture<Void>> all = new ArrayList<>();
        for (int i = 0; i < 9; i++) all.add(CompletableFuture.runAsync(till::ringSafely));
        all.forEach(CompletableFuture::join);
        assertEquals(9, till.sales());
    }

    @Test void countsInAnArray() throws Exception { // lost-update
        int[] count = {0};
        for (int i = 0; i < 9; i++) pool.execute(() -> count[0]++);
        pool.shutdown();
        assertTrue(pool.awaitTermination(1, TimeUnit.MINUTES));
        assertEquals(9, count[0]);
    }

    @Test void setsWhatItGot() throws Exception { // lost-update
        AtomicInteger count = new AtomicInteger();
        for (int i = 0; i < 9; i++) pool.execute(() -> count.set(count.get() + 1));
        pool.shutdown();
        assertTrue(pool.awaitTermination(1, TimeUnit.MINUTES));
        assertEquals(9, count.get());
    }

    @Test void fillsAPlainMap() throws Exception { // unsynchronized-write
        for (int i = 0; i < 9; i++) pool.execute(() -> till.note("a"));
        pool.shutdown();
        assertTrue(pool.awaitTermination(1, TimeUnit.MINUTES));
        assertEquals(9, till.notes());
    }

    @Test void fillsAPlainListInParallel() throws Exception { // unsynchronized-write
        assertEquals(9, Till.squares(9).size());
    }

    @Test void fillsASynchronizedList() throws Exception {
        List<Integer> seen = Collections.synchronizedList(new ArrayList<>());
        IntStream.range(0, 9).parallel().forEach(seen::add);
        assertEquals(9, seen.size());
    }

    @Test void fillsAListThenJoins() throws Exception {
        List<Integer> seen = new ArrayList<>();
        Thread clerk = new Thread(() -> seen.add(1));
        clerk.start();
        clerk.join();
        assertEquals(List.of(1), seen);
    }

    @Test void iteratesWhileItFills() throws Exception { // unsynchronized-write
        Set<String> seen = new HashSet<>();
        till.report(line -> seen.add(line));
        await().untilAsserted(() -> assertThat(seen).contains("total"));
    }

    @Test void iteratesOverAConcurrentSet() throws Exception {
        Set<String> seen = ConcurrentHashMap.newKeySet();
        till.report(line -> seen.add(line));
        await().untilAsserted(() -> assertThat(seen).contains("total"));
    }

    @Test void sharesAFormatter() throws Exception { // unsynchronized-write
        DateFormat format = new SimpleDateFormat("yyyy");
        for (Date day : days()) pool.execute(() -> format.format(day));
        pool.shutdown();
        assertTrue(pool.awaitTermination(1, TimeUnit.MINUTES));
    }

    @Test void expectsTheOrderOfTasks() throws Exception { // thread-order
        List<Integer> seen = new CopyOnWriteArrayList<>();
        for (int i : List.of(1, 2)) pool.execute(() -> seen.add(i));
        pool.shutdown();
        assertTrue(pool.awaitTermination(1, TimeUnit.MINUTES));
        assertThat(seen).containsExactly(1, 2);
    }

    @Test void acceptsAnyOrderOfTasks() throws Exception {
        List<Integer> seen = new CopyOnWriteArrayList<>();
        for (int i : List.of(1, 2)) pool.execute(() -> seen.add(i));
        pool.shutdown();
        assertTrue(pool.awaitTermination(1, TimeUnit.MINUTES));
        assertThat(seen).containsExactlyInAnyOrder(1, 2);
    }

    @Test void sumsDoubles() throws Exception { // thread-order
        assertThat(Till.total(List.of(0.1, 0.2))).isEqualTo(0.3);
    }

    @Test void sumsDoublesRoughly() throws Exception {
        assertThat(Till.total(List.of(0.1, 0.2))).isCloseTo(0.3, within(1e-9));
    }

    @Test void findsAny() throws Exception { // thread-order
        assertEquals(2, List.of(2, 4).parallelStream().filter(n -> n > 0).findAny().get());
    }

    @Test void findsTheFirst() throws Exception {
        assertEquals(2, List.of(2, 4).parallelStream().filter(n -> n > 0).findFirst().get());
    }
}

// The code under test.
import java.util.*;
import java.util.function.Consumer;
import java.util.stream.*;

class Till {
    private final Map<String, Integer> notes = new HashMap<>();
    private int sales;

    void ring() { sales = sales + 1; }

    void ringSafely() { synchronized (this) { ring(); } }

    int sales() { return sales; }

    void note(String item) { notes.merge(item, 1, Integer::sum); }

    int notes() { return notes.get("a"); }

    void report(Consumer<String> printer) { new Thread(() -> printer.accept("total")).start(); }

    static List<Integer> squares(int count) {
        List<Integer> squares = new ArrayList<>();
        IntStream.range(0, count).parallel().forEach(i -> squares.add(i * i));
        return squares;
    }

    static double total(List<Double> prices) { return prices.parallelStream().mapToDouble(price -> price).sum(); }
}
