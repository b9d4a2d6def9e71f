import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.*;
import java.util.*;
import java.util.stream.*;
import org.junit.jupiter.api.Test;

class OrderTest {
    private final Shelf shelf = new Shelf();

    @Test void printsTwoEntries() throws Exception { // hash-order
        Map<String, Integer> m = new HashMap<>();
        m.put("a", 1);
        m.put("b", 2);
        assertEquals(expected(), Labels.of(m));
    }

    @Test void printsOneEntry() throws Exception {
        Map<String, String> m = new HashMap<>();
        m.put("a", "x, y");
        assertEquals("a=x, y;", Labels.of(m));
    }

    @Test void printsOneEntryThatHoldsSeveral() throws Exception { // hash-order
        Map<String, Object> m = new HashMap<>();
        m.put("a", Set.of(1, 2));
        assertEquals("{a=[1, 2]}", m.toString());
    }

    @Test void printsALinkedMap() throws Exception {
        Map<String, Integer> m = new LinkedHashMap<>();
        m.put("a", 1);
        m.put("b", 2);
        assertEquals("a=1;b=2;", Labels.of(m));
    }

    @Test void printsAFactorysMap() throws Exception { // hash-order
        assertEquals("a=1;b=2;", Labels.of(Map.of("a", 1, "b", 2)));
    }

    @Test void printsAMapOfOnePair() throws Exception {
        assertEquals("a=1;", Labels.of(Map.of("a", 1)));
    }

    @Test void printsGuavasMap() throws Exception {
        assertEquals("a=1;b=2;", Labels.of(ImmutableMap.of("a", 1, "b", 2)));
    }

    @Test void joinsTwoCallsAway() throws Exception { // hash-order
        assertEquals("<a b>", Labels.framed(Set.of("a", "b")));
    }

    @Test void joinsAList() throws Exception {
        assertEquals("<a b>", Labels.framed(List.of("a", "b")));
    }

    @Test void joinsInSortedOrder() throws Exception {
        assertEquals("a, b", Labels.sorted(Set.of("a", "b")));
    }

    @Test void listsAFieldOfAFactory() throws Exception { // hash-order
        assertThat(shelf.titles()).containsExactly("a", "b");
    }

    @Test void listsAFieldOfAnOrderedFactory() throws Exception {
        assertThat(shelf.authors()).containsExactly("a", "b");
    }

    @Test void listsOneTitle() throws Exception {
        assertThat(shelf.titles()).containsExactly("a");
    }

    @Test void listsInAnyOrder() throws Exception {
        assertThat(shelf.titles()).containsExactlyInAnyOrder("a", "b");
    }

    @Test void matchesInOrder() throws Exception { // hash-order
        MatcherAssert.assertThat(shelf.titles(), contains("a", "b"));
    }

    @Test void matchesInAnyOrder() throws Exception {
        MatcherAssert.assertThat(shelf.titles(), containsInAnyOrder("a", "b"));
    }

    @Test void takesTheSecond() throws Exception { // hash-order
        assertEquals("b", shelf.titles().get(1));
    }

    @Test void takesTheOnlyOne() throws Exception {
        assertEquals("a", shelf.titles().get(0));
    }

    @Test void stepsTwice() throws Exception { // hash-order
        Iterator<String> titles = shelf.titles().iterator();
        titles.next();
        assertEquals("b", titles.next());
    }

    @Test void takesTheFirstOfTwo() throws Exception { // hash-order
        assertEquals("a", Set.of("a", "b").stream().findFirst().get());
    }

    @Test void takesTheGreatest() throws Exception {
        assertEquals("b", Set.of("a", "b").stream().max(Comparator.naturalOrder()).get());
    }

    @Test void groups() throws Exception { // hash-order
        assertEquals("{1=[a], 2=[bc]}", Labels.byLength(List.of("a", "bc")).toString());
    }

    @Test void collectsASet() throws Exception { // hash-order
        assertArrayEquals(new String[] {"a", "b"}, Stream.of("a", "b").collect(Collectors.toSet()).toArray());
    }

    @Test void comparesSets() throws Exception {
        assertEquals(Set.of("a", "b"), new HashSet<>(shelf.titles()));
    }

    @Test void comparesListsOfMaps() throws Exception {
        assertEquals(List.of(Map.of(1, 2, 3, 4), Map.of()), shelf.rows());
    }

    @Test void searchesText() throws Exception { // hash-order
        assertTrue(Labels.of(Map.of("a", 1, "b", 2)).contains("a=1;b=2"));
    }

    @Test void acceptsEitherText() throws Exception {
        String text = Labels.of(Map.of("a", 1, "b", 2));
        assertTrue(text.equals("a=1;b=2;") || text.equals("b=2;a=1;"));
    }

    @Test void copiesIntoALinkedSet() throws Exception { // hash-order
        assertEquals("[a, b]", new LinkedHashSet<>(shelf.titles()).toString());
    }

    @Test void writesABean() throws Exception { // serialized-text
        assertEquals("{\"title\":\"a\",\"pages\":1}", new Gson().toJson(new Book()));
    }

    @Test void writesABeanThroughAHelper() throws Exception { // serialized-text
        assertEquals("{\"title\":\"a\",\"pages\":1}", Labels.json(new Book()));
    }

    @Test void writesAnOrderedBean() throws Exception {
        assertEquals("{\"a\":1,\"b\":2}", new ObjectMapper().writeValueAsString(new Pair()));
    }

    @Test void writesATreeMap() throws Exception {
        assertEquals("{\"a\":1,\"b\":2}", Labels.json(new TreeMap<>(shelf.counts())));
    }

    @Test void writesAHashMap() throws Exception { // hash-order
        assertEquals("{\"a\":1,\"b\":2}", new ObjectMapper().writeValueAsString(Map.of("a", 1, "b", 2)));
    }

    @Test void sortsWhatItWrites() throws Exception {
        ObjectMapper mapper = new ObjectMapper().enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS);
        assertEquals("{\"a\":1,\"b\":2}", mapper.writeValueAsString(Map.of("a", 1, "b", 2)));
    }

    @Test void writesJacksonsTree() throws Exception {
        ObjectNode node = new ObjectMapper().createObjectNode().put("a", 1).put("b", 2);
        assertEquals("{\"a\":1,\"b\":2}", node.toString());
    }

    @Test void writesAJSONObject() throws Exception { // hash-order
        assertEquals("{\"a\":1,\"b\":2}", new JSONObject().put("a", 1).put("b", 2).toString());
    }

    @Test void comparesTrees() throws Exception {
        assertEquals(JsonParser.parseString("{\"title\":\"a\",\"pages\":1}"), JsonParser.parseString(Labels.json(new Book())));
    }

    @Test void comparesLeniently() throws Exception {
        JSONAssert.assertEquals("{\"title\":\"a\",\"pages\":1}", Labels.json(new Book()), false);
    }

    @Test void streamsFields() throws Exception { // reflection-order
        assertThat(Arrays.stream(Book.class.getDeclaredFields()).map(Field::getName)).containsExactly("title", "pages");
    }

    @Test void listsFiles() throws Exception { // directory-order
        assertEquals(List.of("a", "b"), shelf.files());
    }

    @Test void queriesThroughATemplate() throws Exception { // row-order
        assertThat(shelf.loans()).containsExactly("a", "b");
    }

    @Test void queriesWithAClauseAdded() throws Exception {
        assertThat(shelf.loansByDate()).containsExactly("a", "b");
    }

    @Test void queriesEntities() throws Exception { // row-order
        assertEquals("b", shelf.readers().get(1).getName());
    }

    @Test void findsAll() throws Exception { // row-order
        assertThat(repository.findAll()).extracting("name").containsExactly("a", "b");
    }

    @Test void writesOneMemberThatIsAList() throws Exception {
        assertEquals("{\"a\":[1,2]}", new JSONObject("{\"a\":[1,2]}").toString());
    }

    @Test void usesACache() throws Exception {
        assertEquals("a, b", shelf.label("a"));
    }

    @Test void writesItselfByHand() throws Exception {
        assertEquals("{\"title\":\"a\",\"pages\":1}", new Book().asJson());
    }
}

// The code under test.
import java.util.*;
import java.util.stream.*;

class Labels {
    static String of(Map<String, ?> entries) {
        StringBuilder text = new StringBuilder();
        entries.forEach((key, value) -> text.append(key).append('=').append(value).append(';'));
        return text.toString();
    }

    static String framed(Collection<String> words) { return "<" + joined(words) + ">"; }

    static String joined(Collection<String> words) { return words.stream().collect(Collectors.joining(" ")); }

    static String sorted(Set<String> words) { return String.join(", ", new TreeSet<>(words)); }

    static Map<Integer, List<String>> byLength(List<String> words) { return words.stream().collect(Collectors.groupingBy(String::length)); }

    static String json(Object value) { return new Gson().toJson(value); }
}

class Book {
    String title;
    int pages;

    String asJson() { return "{\"title\":\"" + title + "\",\"pages\":" + pages + "}"; }
}

@JsonPropertyOrder({"a", "b"})
class Pair {
    int a, b;
}

class Shelf {
    private static final String LOANS = "SELECT title " + "FROM loans";
    private final Map<String, Book> byTitle = index();
    private final Map<String, Book> byAuthor = Collections.unmodifiableMap(orderedIndex());
    private JdbcTemplate jdbc;
    private EntityManager entities;
    private File folder;

    private static Map<String, Book> index() { return new HashMap<>(); }

    private static Map<String, Book> orderedIndex() { return new LinkedHashMap<>(); }

    String label(String title) { return "" + byTitle.computeIfAbsent(title, Book::new); }

    List<String> titles() { return new ArrayList<>(byTitle.keySet()); }

    List<String> authors() { return new ArrayList<>(byAuthor.keySet()); }

    List<String> files() { return Arrays.asList(folder.list()); }

    List<String> loans() { return jdbc.query(LOANS, (row, i) -> row.getString(1)); }

    List<String> loansByDate() { return jdbc.query(LOANS + " ORDER BY due", (row, i) -> row.getString(1)); }

    List<Reader> readers() { return entities.createQuery("select r from Reader r", Reader.class).getResultList(); }
}
