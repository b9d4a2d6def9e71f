import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.*;
import java.io.File;
import java.nio.file.*;
import java.text.*;
import java.time.*;
import java.util.*;
import org.junit.jupiter.api.Test;

class ClocksTest {
    @Test void comparesAFieldWithToday() throws Exception { // clock-read-twice
        assertEquals(LocalDate.now(), new Ticket().day());
    }

    @Test void bracketsAField() throws Exception {
        Instant before = Instant.now();
        assertFalse(new Ticket().issued().isBefore(before));
    }

    @Test void allowsATolerance() throws Exception {
        assertThat(new Ticket().issued()).isCloseTo(Instant.now(), within(1, MINUTES));
    }

    @Test void formatsTheDateTwice() throws Exception { // clock-read-twice
        assertTrue(Ticket.fileName().endsWith(new SimpleDateFormat("yyMMdd").format(new Date())));
    }

    @Test void comparesMilliseconds() throws Exception { // clock-read-twice
        long expected = System.currentTimeMillis() + 1000;
        MatcherAssert.assertThat(Ticket.deadline(), is(equalTo(expected)));
    }

    @Test void comparesMillisecondsRoughly() throws Exception {
        assertEquals(System.currentTimeMillis() + 1000, Ticket.deadline(), 60_000);
    }

    @Test void getsBackWhatItSet() throws Exception {
        Instant now = Instant.now();
        Ticket ticket = new Ticket();
        ticket.setUsed(now);
        assertEquals(now, ticket.used());
    }

    @Test void expectsTheClockToMove() throws Exception { // clock-read-twice
        Ticket first = new Ticket(), second = new Ticket();
        assertTrue(second.issued().isAfter(first.issued()));
    }

    @Test void letsTheClockMove() throws Exception {
        Ticket first = new Ticket();
        Thread.sleep(5);
        assertTrue(new Ticket().issued().isAfter(first.issued()));
    }

    @Test void comparesWithTheFuture() throws Exception {
        assertTrue(Ticket.deadline() > System.currentTimeMillis());
    }

    @Test void namesTheYear() throws Exception { // clock-in-assertion
        assertEquals(2024, Ticket.year());
    }

    @Test void setsAFieldOfACalendar() throws Exception {
        Calendar calendar = Calendar.getInstance();
        calendar.set(Calendar.YEAR, 2024);
        assertEquals(2024, calendar.get(Calendar.YEAR));
    }

    @Test void addsToTheHour() throws Exception { // time-of-day
        int hour = LocalDateTime.now().getHour();
        assertTrue(Ticket.isValidUntil(hour + 1));
    }

    @Test void addsToTheDayOfTheMonth() throws Exception { // time-of-day
        LocalDate today = LocalDate.now();
        assertEquals(today.getDayOfMonth() + 1, today.plusDays(1).getDayOfMonth());
    }

    @Test void dependsOnTheHour() throws Exception { // time-of-day
        assertEquals("day", Ticket.tariff());
    }

    @Test void namesTheHour() throws Exception {
        assertEquals("day", Ticket.tariff(Clock.fixed(Instant.EPOCH, ZoneOffset.UTC)));
    }

    @Test void boundsADuration() throws Exception { // elapsed-time
        Instant start = Instant.now();
        Ticket.print();
        assertThat(Duration.between(start, Instant.now())).isLessThan(Duration.ofMillis(200));
    }

    @Test void boundsAStopwatch() throws Exception { // elapsed-time
        Stopwatch watch = Stopwatch.createStarted();
        Ticket.print();
        if (watch.elapsed(MILLISECONDS) > 200) fail("slow");
    }

    @Test void boundsGenerously() throws Exception {
        long start = System.currentTimeMillis();
        Ticket.print();
        assertTrue(System.currentTimeMillis() - start < 60_000);
    }

    @Test void boundsFromBelow() throws Exception {
        long start = System.currentTimeMillis();
        Ticket.print();
        assertTrue(System.currentTimeMillis() - start >= 200);
    }

    @Test void showsAnInstantInTheDefaultZone() throws Exception { // default-zone
        assertEquals("1970-01-01", Ticket.dayOf(Instant.ofEpochMilli(0)));
    }

    @Test void formatsAnInstantInTheDefaultZone() throws Exception { // default-zone
        assertEquals("00:00", new SimpleDateFormat("HH:mm").format(new Date(0)));
    }

    @Test void parsesAndFormatsInOneZone() throws Exception {
        DateFormat format = new SimpleDateFormat("HH:mm");
        assertEquals("10:00", format.format(format.parse("10:00")));
    }

    @Test void sortsByTimestamp() throws Exception { // file-timestamp
        Files.writeString(folder.resolve("a"), "");
        Files.writeString(folder.resolve("b"), "");
        assertEquals("b", Spool.newest(folder.toFile()).getName());
    }

    @Test void setsTheTimestamps() throws Exception {
        Files.setLastModifiedTime(Files.writeString(folder.resolve("a"), ""), FileTime.fromMillis(0));
        assertEquals("b", Spool.newest(folder.toFile()).getName());
    }

    @Test void expectsARewriteToShow() throws Exception { // file-timestamp
        long before = file.lastModified();
        Files.writeString(file.toPath(), "new");
        assertTrue(Spool.hasChanged(file, before) && file.lastModified() > before);
    }

    @Test void expectsDistinctIds() throws Exception { // clock-read-twice
        assertNotEquals(new Ticket().id(), new Ticket().id());
    }

    @Test void sortsByTheTimeOfMaking() throws Exception { // clock-read-twice
        Ticket first = new Ticket(), second = new Ticket();
        assertEquals(second, Ticket.latest(List.of(first, second)));
    }

    @Test void sleepsToJustBeforeAnExpiry() throws Exception { // elapsed-time
        Ticket ticket = new Ticket();
        Thread.sleep(80);
        assertFalse(ticket.isExpired());
    }

    @Test void sleepsPastAnExpiry() throws Exception {
        Ticket ticket = new Ticket();
        Thread.sleep(120);
        assertTrue(ticket.isExpired());
    }

    @Test void dependsOnTheWeekday() throws Exception { // time-of-day
        assertTrue(Ticket.isOnSale());
    }

    @Test void readsAClockOfItsOwn() throws Exception {
        assertEquals(2024, new Dial().now());
    }
}

// The code under test.
import java.io.File;
import java.time.*;
import java.util.*;

class Ticket {
    private final Instant issued = Instant.now();
    private final LocalDate day = LocalDate.now();
    private final String id = "T" + System.currentTimeMillis();
    private Instant used = Instant.now();

    String id() { return id; }

    boolean isExpired() { return Duration.between(issued, Instant.now()).toMillis() > 100; }

    static Ticket latest(List<Ticket> tickets) { return tickets.stream().max(Comparator.comparing(Ticket::issued)).get(); }

    static boolean isOnSale() { return LocalDate.now().getDayOfWeek() != DayOfWeek.SUNDAY; }

    Instant issued() { return issued; }

    LocalDate day() { return day; }

    Instant used() { return used; }

    void setUsed(Instant used) { this.used = used; }

    static String fileName() { return "ticket-" + new SimpleDateFormat("yyMMdd").format(new Date()); }

    static long deadline() { return System.currentTimeMillis() + 1000; }

    static int year() { return LocalDate.now().getYear(); }

    static String dayOf(Instant instant) { return instant.atZone(ZoneId.systemDefault()).toLocalDate().toString(); }

    static String tariff() {
        if (LocalTime.now().getHour() < 6) {
            return "night";
        }
        return "day";
    }

    static String tariff(Clock clock) { return LocalTime.now(clock).getHour() < 6 ? "night" : "day"; }
}

class Dial {
    private long set;

    long now() { return set; }
}

class Spool {
    static File newest(File folder) {
        File[] files = folder.listFiles();
        Arrays.sort(files, Comparator.comparingLong(File::lastModified).reversed());
        return files[0];
    }

    static boolean hasChanged(File file, long since) { return file.lastModified() > since; }
}
