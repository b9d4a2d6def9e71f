import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.*;
import static org.awaitility.Awaitility.await;
import static org.mockito.Mockito.*;
import java.time.Duration;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import org.junit.jupiter.api.Test;

class WaitsTest {
    private static final long PATIENCE = 2 * 100;
    private static final Duration BRIEF = Duration.ofMillis(80);
    private final Oven oven = new Oven();
    @Autowired private Oven bean;
    private final Bell bell = mock(Bell.class);
    private final CountDownLatch rung = new CountDownLatch(1);
    
    private String nextLoaf(long millis) throws Exception {
        return oven.tray().poll(millis, TimeUnit.MILLISECONDS);
    }

    private void awaitBell(long millis) throws Exception {
        assertTrue(rung.await(millis, TimeUnit.MILLISECONDS));
    }

    @Test void limitsByAConstant() throws Exception { // tight-limit
        oven.bake(rung::countDown);
        assertTrue(rung.await(PATIENCE, TimeUnit.MILLISECONDS));
    }

    @Test void limitsThroughAHelper() throws Exception { // tight-limit
        oven.bake(rung::countDown);
        awaitBell(100);
    }

    @Test void limitsGenerouslyThroughAHelper() throws Exception {
        oven.bake(rung::countDown);
        awaitBell(30_000);
    }

    @Test void limitsAPoll() throws Exception { // tight-limit
        oven.bakeOne();
        await().atMost(BRIEF).until(() -> oven.loaves() == 1);
    }

    @Test void limitsAPollGenerously() throws Exception {
        oven.bakeOne();
        await().pollInterval(BRIEF).atMost(10, TimeUnit.SECONDS).until(() -> oven.loaves() == 1);
    }

    @Test void limitsAFuture() throws Exception { // tight-limit
        assertEquals("rye", oven.order().get(20, TimeUnit.MILLISECONDS));
    }

    @Test void limitsADoneFuture() throws Exception {
        assertEquals("rye", CompletableFuture.completedFuture("rye").get(20, TimeUnit.MILLISECONDS));
    }

    @Test void limitsAJoin() throws Exception { // tight-limit
        Thread baker = new Thread(oven::count);
        baker.start();
        baker.join(100);
        assertFalse(baker.isAlive());
    }

    @Test void expectsAJoinToRunOut() throws Exception {
        Thread baker = new Thread(oven::block);
        baker.start();
        baker.join(100);
        assertTrue(baker.isAlive());
    }

    @Test void limitsAQueue() throws Exception { // tight-limit
        assertEquals("rye", oven.tray().poll(10, TimeUnit.MILLISECONDS));
    }

    @Test void expectsAnEmptyQueue() throws Exception {
        assertThat(oven.tray().poll(10, TimeUnit.MILLISECONDS)).isNull();
    }

    @Test void expectsATimeout() throws Exception {
        assertThrows(TimeoutException.class, () -> oven.order().get(20, TimeUnit.MILLISECONDS));
    }

    @Test void limitsTheCodeUnderTest() throws Exception { // tight-limit
        assertEquals("rye", oven.orderWithin(Duration.ofMillis(30)));
    }

    @Test void limitsAnAssertion() throws Exception { // tight-limit
        assertTimeout(Duration.ofMillis(100), oven::count);
    }

    @Test void verifiesAfterAWhile() throws Exception { // tight-limit
        oven.bake(bell);
        verify(bell, after(100)).ring();
    }

    @Test void verifiesThatNothingHappens() throws Exception {
        oven.bake(bell);
        verify(bell, after(100).never()).ring();
    }

    @Test void verifiesAtOnce() throws Exception { // unawaited-async
        oven.bake(bell);
        verify(bell).ring();
    }

    @Test void verifiesPatiently() throws Exception {
        oven.bake(bell);
        verify(bell, timeout(10_000)).ring();
    }

    @Test void verifiesSomethingElse() throws Exception {
        oven.bake(bell);
        verify(bell).polish();
    }

    @Test void readsAFieldAtOnce() throws Exception { // unawaited-async
        oven.bakeOne();
        assertThat(oven.loaves()).isEqualTo(1);
    }

    @Test void readsAnotherField() throws Exception {
        oven.bakeOne();
        assertEquals("stone", oven.name());
    }

    @Test void closesFirst() throws Exception {
        oven.bakeOne();
        oven.close();
        assertEquals(1, oven.loaves());
    }

    @Test void dropsAFuture() throws Exception { // unawaited-async
        oven.order();
        assertEquals(1, oven.loaves());
    }

    @Test void joinsTheFuture() throws Exception {
        oven.order().join();
        assertEquals(1, oven.loaves());
    }

    @Test void schedules() throws Exception { // unawaited-async
        oven.bakeLater();
        assertEquals(1, oven.loaves());
    }

    @Test void collectsInAListener() throws Exception { // unawaited-async
        List<String> heard = new CopyOnWriteArrayList<>();
        oven.bake(new Bell() { public void ring() { heard.add("ring"); } });
        assertEquals(1, heard.size());
    }

    @Test void usesTheCallersThread() throws Exception {
        AtomicBoolean heard = new AtomicBoolean();
        oven.bakeOn(Runnable::run, () -> heard.set(true));
        assertTrue(heard.get());
    }

    @Test void sleeps() throws Exception { // sleep-before-assertion
        oven.bakeOne();
        Thread.sleep(100);
        assertEquals(1, oven.loaves());
    }

    @Test void sleepsUntilSomethingHasExpired() throws Exception {
        Loaf loaf = new Loaf();
        Thread.sleep(100);
        assertTrue(loaf.isStale());
    }

    @Test void subscribes() throws Exception { // unawaited-async
        AtomicReference<String> got = new AtomicReference<>();
        oven.stream().subscribe(got::set);
        assertEquals("rye", got.get());
    }

    @Test void blocks() throws Exception {
        assertEquals("rye", oven.stream().block());
    }

    @Test void blocksBeforeTheCleanUp() throws Exception { // unawaited-async
        oven.streamAndCount().block();
        assertEquals(1, oven.loaves());
    }

    @Test void pollsForTheCleanUp() throws Exception {
        oven.streamAndCount().block();
        await().until(() -> oven.loaves() == 1);
        assertEquals(1, oven.loaves());
    }

    @Test void subscribesOnItsOwnThread() throws Exception {
        AtomicReference<String> got = new AtomicReference<>();
        Observable.just("rye").subscribeOn(Schedulers.trampoline()).subscribe(got::set);
        assertEquals("rye", got.get());
    }

    @Test void waitsForASignalThatComesFirst() throws Exception { // unawaited-async
        oven.ringThenCount(rung::countDown);
        assertTrue(rung.await(10, TimeUnit.SECONDS));
        assertEquals(1, oven.loaves());
    }

    @Test void waitsForASignalThatComesLast() throws Exception {
        oven.countThenRing(rung::countDown);
        assertTrue(rung.await(10, TimeUnit.SECONDS));
        assertEquals(1, oven.loaves());
    }

    @Test void pollsForAnEarlierChange() throws Exception { // unawaited-async
        oven.renameThenCount();
        await().until(() -> oven.name().equals("hot"));
        assertEquals(1, oven.loaves());
    }

    @Test void pollsForTheLastChange() throws Exception {
        oven.renameThenCount();
        await().until(() -> oven.loaves() == 1);
        assertEquals("hot", oven.name());
    }

    @Test void waitsForTheFutureAndNotItsCallback() throws Exception { // unawaited-async
        oven.nameAndCount().get();
        assertEquals(1, oven.loaves());
    }

    @Test void waitsForTheCallbackToo() throws Exception {
        oven.nameThenCount().get();
        assertEquals(1, oven.loaves());
    }

    @Test void callsAnAsynchronousBean() throws Exception { // unawaited-async
        bean.warmUp();
        assertEquals("warm", bean.name());
    }

    @Test void callsItWithoutAContainer() throws Exception {
        oven.warmUp();
        assertEquals("warm", oven.name());
    }

    @Test void limitsALibrarysJoin() throws Exception { // tight-limit
        assertTrue(exporter.flush().join(500, TimeUnit.MILLISECONDS).isSuccess());
    }

    @Test void describesWhatMustNotHappen() throws Exception {
        assertThat(rung.await(50, TimeUnit.MILLISECONDS))
        .as("too early")
        .isFalse();
    }

    @Test void expectsAHelpersWaitToRunOut() throws Exception {
        assertNull(nextLoaf(10));
    }

    @Test void expectsAHelpersWaitToSucceed() throws Exception { // tight-limit
        assertEquals("rye", nextLoaf(10));
    }
}

// The code under test.
import java.time.Duration;
import java.util.concurrent.*;

interface Bell {
    void ring();

    default void polish() {}
}

class Loaf {
    private final long baked = System.currentTimeMillis();

    boolean isStale() { return System.currentTimeMillis() - baked > 50; }
}

class Oven {
    private final ScheduledExecutorService bakers = Executors.newScheduledThreadPool(2);
    private final BlockingQueue<String> tray = new LinkedBlockingQueue<>();
    private String name = "stone";
    private volatile int loaves;

    synchronized String count() { loaves++; return "rye"; }

    int loaves() { return loaves; }

    String name() { return name; }

    BlockingQueue<String> tray() { return tray; }

    void bake(Bell bell) { bakers.execute(() -> bell.ring()); }

    void bakeOn(Executor executor, Runnable done) { executor.execute(done); }

    void ringThenCount(Bell bell) { bakers.execute(() -> { bell.ring(); loaves = 1; }); }

    void countThenRing(Bell bell) { bakers.execute(() -> { loaves = 1; bell.ring(); }); }

    void renameThenCount() { bakers.execute(() -> { name = "hot"; loaves = 1; }); }

    CompletableFuture<String> nameAndCount() {
        CompletableFuture<String> named = CompletableFuture.supplyAsync(this::name);
        named.whenComplete((result, error) -> count());
        return named;
    }

    CompletableFuture<String> nameThenCount() { return CompletableFuture.supplyAsync(this::name).whenComplete((result, error) -> count()); }

    @Async void warmUp() { name = "warm"; }

    void bakeOne() { bakers.submit(this::count); }

    void bakeLater() { bakers.schedule(() -> count(), 5, TimeUnit.MILLISECONDS); }

    CompletableFuture<String> order() { return CompletableFuture.supplyAsync(this::count); }

    String orderWithin(Duration limit) throws Exception { return order().get(limit.toMillis(), TimeUnit.MILLISECONDS); }

    Mono<String> stream() { return Mono.just("rye").publishOn(Schedulers.parallel()); }

    Mono<String> streamAndCount() { return Mono.just("rye").doFinally(signal -> count()).subscribeOn(Schedulers.single()); }

    void close() throws Exception { bakers.shutdown(); bakers.awaitTermination(1, TimeUnit.MINUTES); }
}
