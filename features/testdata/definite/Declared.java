import static org.junit.jupiter.api.Assertions.*;

import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.stream.*;
import org.junit.jupiter.api.*;

class Suite {
    private Books books;

    @Test @Timeout(value = 200, unit = TimeUnit.MILLISECONDS) void hasATightLimit() throws Exception { // tight-limit
        assertEquals(1, CompletableFuture.supplyAsync(() -> 1).get());
    }

    @Test @Timeout(200) void countsItsLimitInSeconds() throws Exception {
        assertEquals(1, CompletableFuture.supplyAsync(() -> 1).get());
    }

    @Test @Timeout(value = 60 * 1000, unit = TimeUnit.MILLISECONDS) void calculatesItsLimit() throws Exception {
        assertEquals(1, CompletableFuture.supplyAsync(() -> 1).get());
    }

    @Test @Timeout(value = 200, unit = TimeUnit.MILLISECONDS) void onlyGuardsAgainstALoop() {
        assertEquals(2, Math.abs(-2));
    }

    @Test void readsADeclaredQuery() { // row-order
        assertEquals(List.of("a", "b"), books.titles());
    }

    @Test void readsAnOrderedQuery() {
        assertEquals(List.of("a", "b"), books.sortedTitles());
    }

    @Test void readsADerivedQuery() { // row-order
        assertEquals("b", books.findByAuthor("x").get(1).title);
    }

    @Test void readsAnOrderedDerivedQuery() {
        assertEquals("b", books.findByAuthorOrderByTitle("x").get(1).title);
    }

    @Test void asksForAnOrder() {
        assertEquals("b", books.findByYear(1, Sort.by("title")).get(1).title);
    }

    @Test void takesTheFirstOfTwo() { // hash-order
        Basket basket = new Basket();
        basket.add("tea");
        basket.add("milk");
        assertEquals("tea", basket.list().get(0));
    }

    @Test void takesTheOnlyOne() {
        Basket basket = new Basket();
        basket.add("tea");
        assertEquals("tea", basket.list().get(0));
    }

    @Test void comparesMarkup() { // serialized-text
        assertEquals("<book><title>a</title><year>1</year></book>", new XStream().toXML(new Book()));
    }

    @Test void swapsTheQuotesOfWhatItExpects() { // serialized-text
        assertEquals(doubleQuoted("{'title':'a','year':1}"), new Gson().toJson(new Book()));
    }

    @Test void checksAndThenActs() { // lost-update
        Shelf shelf = new Shelf();
        IntStream.range(0, 8).parallel().forEach(i -> shelf.load("a"));
        assertEquals(1, shelf.loads());
    }

    @Test void checksAndActsInOneStep() {
        Shelf shelf = new Shelf();
        IntStream.range(0, 8).parallel().forEach(i -> shelf.open());
        assertEquals(1, shelf.loads());
    }

    @Test void checksAndActsUnderALock() {
        Shelf shelf = new Shelf();
        IntStream.range(0, 8).parallel().forEach(i -> shelf.loadAlone("a"));
        assertEquals(1, shelf.loads());
    }

    @Test void checksByRecursion() {
        Shelf shelf = new Shelf();
        IntStream.range(0, 8).parallel().forEach(i -> shelf.isEven(i));
        assertEquals(0, shelf.loads());
    }

    @Test void outrunsAThread() { // unawaited-async
        Shelf shelf = new Shelf();
        shelf.loadLater();
        assertEquals(1, shelf.loads());
    }

    @Test void takesTheWayThatStartsNoThread() {
        Shelf shelf = new Shelf();
        shelf.loadLaterUnless(true);
        assertEquals(1, shelf.loads());
    }
}
// The code under test.
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;

class Book {
    String title;
    int year;
}

interface Books extends JpaRepository<Book, Long> {
    @Query("select b.title from Book b") List<String> titles();
    @Query("select b.title from Book b " + "order by b.title") List<String> sortedTitles();
    List<Book> findByAuthor(String author);
    List<Book> findByAuthorOrderByTitle(String author);
    List<Book> findByYear(int year, Sort sort);
}

class Basket {
    private final Set<String> items = new HashSet<>();

    void add(String item) { items.add(item); }
    List<String> list() { return new ArrayList<>(items); }
}

class Shelf {
    private final Map<String, String> loaded = new ConcurrentHashMap<>();
    private final AtomicBoolean isOpen = new AtomicBoolean();
    private final AtomicInteger loads = new AtomicInteger();

    int loads() { return loads.get(); }

    void load(String key) {
        if (!loaded.containsKey(key)) {
            loads.incrementAndGet();
            loaded.put(key, key);
        }
    }

    synchronized void loadAlone(String key) { load(key); }

    boolean isEven(int n) {
        if (n > 0 && isEven(n - 1)) {
            return false;
        }
        return true;
    }

    void open() {
        if (isOpen.compareAndSet(false, true)) {
            loads.incrementAndGet();
        }
    }

    void loadLater() { new Thread(() -> loads.incrementAndGet()).start(); }

    int loadLaterUnless(boolean atOnce) {
        if (atOnce) {
            return loads.incrementAndGet();
        }
        new Thread(() -> loads.incrementAndGet()).start();
        return 0;
    }
}
