package java_test

import (
	"slices"
	"strings"
	"testing"

	"neuroflake/features"
)

// hazardsIn returns the sorted ids of the hazards of the first test. Files are given as path, source, path, source.
func hazardsIn(t *testing.T, options features.Options, files ...string) string {
	t.Helper()
	builder := features.NewBuilder(options)
	for file := range slices.Chunk(files, 2) {
		if info, err := builder.Add(file[0], []byte(file[1])); err != nil || info.ErrorLine != 0 {
			t.Fatalf("%s does not parse: %v", file[1], err)
		}
	}
	index, err := builder.Build()
	if err != nil {
		t.Fatal(err)
	}
	var ids []string
	for _, finding := range index.Test(0).Findings {
		ids = append(ids, finding.Rule)
	}
	slices.Sort(ids)
	return strings.Join(slices.Compact(ids), " ")
}

func testWith(imports, body string) string {
	return imports + ` class T { static final long SLACK = 1000; static final String PRICE = "%.2f"; @Test public void t(long slack) throws Exception { ` + body + " } }"
}

func TestRowsFollowTheJavadoc(t *testing.T) {
	t.Parallel()
	const (
		future = "CompletableFuture<Integer> f = CompletableFuture.supplyAsync(() -> 1); "
		set    = `Set<String> s = new HashSet<>(List.of("a", "b")); `
	)
	for want, bodies := range map[string][]string{
		"unjoined-thread": {
			future + "assertEquals(1, f.getNow(0));",
			future + "assertTrue(f.isDone());",
			"Thread.ofVirtual().start(() -> work()); assertTrue(done);",
			`Thread.ofPlatform().name("a").daemon().start(() -> work()); assertTrue(done);`,
			"Thread.ofVirtual().unstarted(() -> work()).start(); assertTrue(done);",
			"ForkJoinPool.commonPool().execute(() -> work()); assertTrue(done);",
		},
		"hash-order": {
			set + `assertEquals("[a, b]", new PriorityQueue<>(s).toString());`,
			set + `assertEquals("[a, b]", new CopyOnWriteArrayList<>(s).toString());`,
			set + `assertEquals("[a, b]", Collections.synchronizedSet(s).toString());`,
			set + `assertEquals("[a, b]", s.stream().collect(Collectors.toCollection(ArrayList::new)).toString());`,
			`assertEquals("[a, b]", words().collect(Collectors.groupingBy(String::length)).toString());`,
			`assertEquals("[a, b]", words().collect(Collectors.groupingBy(String::length, HashMap::new, counting())).toString());`,
			`assertEquals("[a, b]", Set.of("a", "b").toString());`,
		},
		"default-zone": {
			`assertEquals("1.5", NumberFormat.getInstance().format(1.5));`,
			`assertEquals("1.50", String.format("%.2f", 1.5));`,
			`assertEquals("1.50", String.format(PRICE, 1.5));`,
			`assertEquals(text, "%,d".formatted(1000));`,
			`assertEquals("Jan", DateTimeFormatter.ofPattern("MMM").format(day));`,
			`assertEquals(text, DateTimeFormatter.ofLocalizedDate(FormatStyle.LONG).format(day));`,
			`assertEquals(0L, java.sql.Timestamp.valueOf("1970-01-01 00:00:00").getTime());`,
			"assertEquals(0L, new GregorianCalendar(1970, 0, 1).getTimeInMillis());",
			"assertEquals(0L, new Date(70, 0, 1).getTime());",
			`assertEquals("Thu Jan 01 00:00:00 UTC 1970", new Date(0).toString());`,
		},
		"clock-in-assertion": {
			"assertEquals(2020, new GregorianCalendar(UTC).get(Calendar.YEAR));",
			"Calendar c = Calendar.getInstance(); c.clear(Calendar.MILLISECOND); assertEquals(c.getTime(), saved);",
		},
		"unseeded-random": {"SecureRandom r = new SecureRandom(); r.setSeed(1); assertEquals(4, r.nextInt());"},
		"fixed-port":      {"new DatagramSocket(5353).close();"},
		"shared-file":     {`new RandomAccessFile("a.bin", "rw").close();`},
		"sleep-before-assertion": {
			"LocalDate day = first(); Thread.sleep(1); assertEquals(1, day.until(last(), DAYS));",
		},
		"": {
			future + "assertEquals(1, f.get());",
			"Thread t = Thread.ofVirtual().start(() -> work()); t.join(); assertTrue(done);",
			"new FutureTask<>(() -> assertTrue(done), 1).run();",
			"assertTrue(new Semaphore(2).tryAcquire(2));",
			"new DatagramSocket().receive(packet);",
			"assertEquals(1, Duration.ofSeconds(1).get(ChronoUnit.SECONDS));",
			set + `assertEquals("a", new PriorityQueue<>(s).peek());`,
			set + `assertEquals("[a, b]", new ConcurrentSkipListSet<>(s).toString());`,
			set + `assertEquals("[a, b]", s.stream().collect(Collectors.toCollection(TreeSet::new)).toString());`,
			set + `var m = s.stream().collect(Collectors.groupingBy(String::length, TreeMap::new, counting())); assertEquals("{1=1, 2=1}", m.toString());`,
			`assertEquals("[a]", Set.of("a").toString());`,
			`assertEquals("1.5", NumberFormat.getInstance(Locale.US).format(1.5));`,
			`assertEquals("1.50", String.format(Locale.ROOT, "%.2f", 1.5));`,
			`assertEquals("5% full", String.format("%d%% full", 5));`,
			`assertEquals("Jan", DateTimeFormatter.ofPattern("MMM", Locale.US).format(day));`,
			`assertEquals("Jan", DateTimeFormatter.ofPattern("MMM").withLocale(Locale.US).format(day));`,
			`assertEquals(text, DateTimeFormatter.ofPattern("yyyy-MM-dd 'at' HH:mm").format(day));`,
			"Date d = new Date(); d.setTime(0); assertEquals(0, d.getTime());",
			`new RandomAccessFile("a.bin", "r").close();`,
		},
	} {
		for _, body := range bodies {
			if got := hazardsIn(t, features.Options{}, "T.java", testWith("", body)); got != want {
				t.Errorf("%s\n got %q, want %q", body, got, want)
			}
		}
	}
}

func TestAToleranceIsNotTakenForAMessage(t *testing.T) {
	t.Parallel()
	const (
		junit4 = "import org.junit.Test;"
		junit5 = "import org.junit.jupiter.api.Test;"
		testNG = "import org.testng.annotations.Test;"
		now    = "System.currentTimeMillis()"
	)
	for _, c := range []struct {
		imports, body string
		checksClock   bool
	}{
		{junit4, "assertEquals(" + now + ", actual, SLACK);", true},
		{junit4, "assertEquals(" + now + ", actual, slack);", true},
		{junit4, "assertEquals(" + now + " + 5, actual, Limits.SLACK * 2);", true},
		{junit4, "assertEquals(new Date().getTime(), saved.getTime(), slack());", true},
		{junit4, "assertEquals(expected, " + now + ", SLACK);", true},
		{junit4, "assertNotEquals(" + now + ", actual, SLACK);", true},
		{junit4, "assertArrayEquals(new double[] {" + now + "}, actual, SLACK);", true},
		{junit4, "assertEquals(why(), " + now + ", actual, SLACK);", true},
		{junit4, "assertEquals(why(), 5, " + now + ");", true},
		{"", "assertEquals(" + now + ", actual, SLACK);", true},
		{junit5, "assertEquals(" + now + ", actual, SLACK);", true},
		{junit5 + "import static org.junit.Assert.assertEquals;", "assertEquals(why(), 5, " + now + ");", true},
		{testNG, "assertEquals(actual, " + now + ", SLACK);", true},
		{junit4, `assertEquals("at " + ` + now + ", 1, count);", false},
		{junit4, "String why = explain(" + now + "); assertEquals(why, 1, count);", false},
		{junit4, "assertEquals(Instant.now().toString(), 1, count);", false},
		{junit4, "assertEquals(explain(" + now + `), "a", name);`, false},
		{junit4, "assertEquals(explain(" + now + "), 1.0, mean, SLACK);", false},
		{junit5, "assertEquals(1.0, mean, SLACK, explain(" + now + "));", false},
		{"", `assertEquals(1, count, "at " + ` + now + ");", false},
	} {
		if got := hazardsIn(t, features.Options{}, "T.java", testWith(c.imports, c.body)); (got == "clock-in-assertion") != c.checksClock {
			t.Errorf("%s %s: got %q", c.imports, c.body, got)
		}
	}
}

func TestANamesakeOfAJDKClassHasNoneOfItsEffects(t *testing.T) {
	t.Parallel()
	const (
		ownDate = "package shop; public class Date { public int day() { return 1; } public static Date now() { return EPOCH; } }"
		usesIt  = "assertEquals(1, new Date().day());"
	)
	usersRows, err := features.ParseLibrary("own.csv", []byte("class,method,effect\nshop.Date,day,clock\n"))
	if err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		imports, body, other string
		library              *features.Library
		want                 string
	}{
		"in the same package":      {"package shop;", usesIt, ownDate, nil, ""},
		"imported":                 {"import shop.Date;", usesIt, ownDate, nil, ""},
		"imported, but not given":  {"import shop.Date;", usesIt, "", nil, ""},
		"written in full":          {"", "assertEquals(1, new shop.Date().day());", "", nil, ""},
		"with a now of its own":    {"import shop.*;", "assertEquals(1, Date.now().day());", ownDate, nil, ""},
		"a static import":          {"import static shop.Math.random;", "assertEquals(4, random());", "", nil, ""},
		"a declared type":          {"import shop.HashSet;", `HashSet s = load(); assertEquals("[a, b]", s.toString());`, "", nil, "assumed-order"},
		"the JDK's, imported":      {"package shop; import java.util.Date;", usesIt, ownDate, nil, "clock-in-assertion"},
		"the JDK's, in full":       {"import shop.Date;", "assertEquals(1, new java.util.Date().getTime());", ownDate, nil, "clock-in-assertion"},
		"a subclass of the JDK's":  {"package shop;", usesIt, "package shop; class Date extends java.util.Date {}", nil, "clock-in-assertion"},
		"one that reads the clock": {"package shop;", "assertEquals(1, Date.now());", "package shop; class Date { static long now() { return System.nanoTime(); } }", nil, "clock-in-assertion"},
		"Joda-Time's":              {"import org.joda.time.LocalDate;", "assertEquals(day, new LocalDate());", "", nil, "clock-in-assertion"},
		"described by the user":    {"package shop;", usesIt, ownDate, usersRows, "clock-in-assertion"},
	} {
		if got := hazardsIn(t, features.Options{Library: c.library}, "T.java", testWith(c.imports, c.body), "src/main/java/shop/Date.java", c.other); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
