package features

import (
	"reflect"
	"slices"
	"strings"
	"testing"
)

func bareMethod(t *testing.T, body string) *Test {
	t.Helper()
	test, err := Method("", []byte("@Test void t() throws Exception {"+body+"}"), "", Options{})
	if err != nil {
		t.Fatal(err)
	}
	return test
}

func canonical(test *Test) string {
	return strings.Join(convert(test.Tokens[1:len(test.Tokens)-1], func(t *Token) string { return t.Text }), " ")
}

// withoutPlaces blanks what may differ between equivalent sources.
func withoutPlaces(test *Test) Test {
	bare := Test{Flow: test.Flow, BodyCalls: test.BodyCalls}
	bare.Tokens = convert(test.Tokens, func(t *Token) Token { return Token{Text: t.Text, Kind: t.Kind} })
	bare.Names = convert(test.Names, func(n *Name) Name { return Name{Text: n.Text, Owner: n.Owner, Strength: n.Strength} })
	bare.Facts = convert(test.Facts, func(f *Fact) Fact { return Fact{Rule: f.Rule, Strength: f.Strength, Amount: f.Amount} })
	return bare
}

func TestEquivalentBodiesShareOneForm(t *testing.T) {
	t.Parallel()
	for want, bodies := range map[string][]string{
		`Timer timer = make ( ) ; timer . stop ( ) ;`: {
			"Timer t = make(); t.stop();", "final java.util.Timer sleep = (make());\n/* wait */ (sleep).stop(); // done",
			"{ Timer x = this.make(); ; x.stop(); }"},
		`f ( a + b + c , ( a + b ) * c , ( ( T ) x ) . y ) ;`: {"f((a + b) + c, (a + b) * (c), ((T) (x)).y);", "f(a + b + c, (a + b) * c, ((T) x).y);"},
		`go ( ) ;`: {
			"go();", "if (false) { Thread.sleep(1); } go();", "while (1 > 2) Thread.sleep(1); go();", "if (2 + 2 == 4) go(); else Thread.sleep(1);",
			"boolean never = false; if (never && ready()) Thread.sleep(1); go();", "go(); if (true) return; Thread.sleep(1);",
			"try { int x = 0; } catch (Error e) { Thread.sleep(1); } go();", "for (int i = 0; i < 0; i++) Thread.sleep(1); go();",
			"switch (0) { case 1: Thread.sleep(1); } go();", `String s = "sleep"; System.out.println(s + "!"); go();`,
			`LOG.info("went {}", go());`, `if (log.isDebugEnabled()) { log.debug("x" + this.toString()); } go();`},
		`assertEquals ( 1000L , f ( SECONDS , "it's" ) ) ;`: {
			`assertEquals(1000L, f(SECONDS, "it's"));`, `Assert.assertEquals("timed out", 1_000l, f(TimeUnit.SECONDS, "it" + "\'s"));`,
			`org.junit.Assert.assertEquals(1000L, f(java.util.concurrent.TimeUnit.SECONDS, "it's"), "late");`},
		`int v = f ( ) ; int v = v ; g ( new int [ ] { v } ) ;`: {"int a = f(), b = a; g(new int[] {b,});", "int x = f(); int y = x; g(new int[] {y});"},
		`if ( a ) { f ( v -> v . g ( ) ) ; } else { if ( b ) { h ( ) ; } }`: {
			"if (a) f(x -> x.g()); else if (b) h();", "if (a) { f((y) -> { return y.g(); }); } else { if (b) { h(); } else {} }"},
		`f ( "a\n b\n" ) ;`: {`f("a\n b\n");`, "f(\"\"\"\n    a\n     b\n    \"\"\");"},
	} {
		first := withoutPlaces(bareMethod(t, bodies[0]))
		for _, body := range bodies {
			test := bareMethod(t, body)
			if got := canonical(test); got != want {
				t.Errorf("%s\n got %s\nwant %s", body, got, want)
			} else if !reflect.DeepEqual(withoutPlaces(test), first) {
				t.Errorf("%s\n got %+v\nwant %+v", body, withoutPlaces(test), first)
			}
		}
	}
}

func TestCodeThatCanRunStays(t *testing.T) {
	t.Parallel()
	for _, body := range []string{
		"boolean b = false; b = ready(); if (b) Thread.sleep(1);",
		"try { go(); } catch (Exception e) { Thread.sleep(1); }",
		"try { int x = 1 / n; } catch (Exception e) { Thread.sleep(1); }",
		"if (2147483647 + 1 < 0) Thread.sleep(1);",
		"switch (1) { case 1: Thread.sleep(1); }",
		"catalog.info(() -> Thread.sleep(1));",
	} {
		if got := canonical(bareMethod(t, body)); !strings.Contains(got, "sleep") {
			t.Errorf("%s became %s", body, got)
		}
	}
}

func TestOnlyCodeThatCannotRunIsLeftOut(t *testing.T) {
	t.Parallel()
	const nap = "Thread.sleep(1);"
	for template, want := range map[string]float32{
		"if (slow()) %":                                            0.8,
		`if (name().isEmpty()) %`:                                  0.8,
		`double d = 1; if (d / 2 > 0) %`:                           0.8,
		`if ("é".length() == 1) %`:                                 0.8,
		`switch (1) { case 1: go(); case 2: % }`:                   0.8,
		`switch (2) { case 1: go(); break; default: % break; }`:    1,
		"Task t = () -> { % }; go(t);":                             1,
		"class Nap { void run() { % } } go(new Nap());":            1,
		"for (int i : new int[2]) %":                               1,
		"List<T> l = new ArrayList<>(); l.add(x); for (T t : l) %": 1,
		"Task t = () -> { % };":                                    0,
		"Runnable r = new Runnable() { public void run() { % } };": 0,
		"class Nap { void run() { % } }":                           0,
		`if ("abc".startsWith("b") || Math.max(1, 2) < 2) %`:       0,
		`String s = "a"; if (s.equals("b")) %`:                     0,
		"if (!List.of().isEmpty()) %":                              0,
		"for (T t : Collections.emptyList()) %":                    0,
		"for (T t : new ArrayList<T>()) %":                         0,
		"for (int i : new int[] {}) %":                             0,
		`switch ("a") { case "b" -> { % } default -> go(); }`:      0,
	} {
		var got float32
		body := strings.Replace(template, "%", nap, 1)
		if fact := factOf(bareMethod(t, body), "fixed-sleep"); fact != nil {
			got = float32(fact.Strength)
		}
		if got != want {
			t.Errorf("%s: strength %v, want %v", body, got, want)
		}
	}
}

func TestAnObjectThatNothingReadsIsLeftOut(t *testing.T) {
	t.Parallel()
	const filled = `Map<String, Long> m = new HashMap<>(); m.put("a", System.nanoTime()); `
	for body, kept := range map[string]bool{
		filled: false,
		"long t; go(); t = System.currentTimeMillis();": false,
		"Thread t = new Thread(() -> go());":            false,
		filled + "go(m);":                               true,
		filled + `m.put("b", next());`:                  true,
		"Thread t = new Thread(this::go); t.start();":   true,
		"Socket s = new Socket(host, 80);":              true,
	} {
		if got := len(bareMethod(t, body).Facts) > 0; got != kept {
			t.Errorf("%s: has facts: %t", body, got)
		}
	}
}

func TestDataFlow(t *testing.T) {
	t.Parallel()
	// Tokens:  0{ 1int 2a 3= 4f 5( 6) 7; 8int 9b 10= 11a 12; 13if 14( 15c 16) 17{ 18b 19= 20g 21( 22) 23; 24} 25h 26( 27b
	test := bareMethod(t, "int a = f(); int b = a; if (c) { b = g(); } h(b);")
	if want := []Edge{{2, 11}, {11, 9}, {9, 27}, {18, 27}}; !slices.Equal(test.Flow, want) {
		t.Errorf("flow = %v, want %v", test.Flow, want)
	}
}

func TestRawKeepsWhatWasWritten(t *testing.T) {
	t.Parallel()
	test, err := Method("", []byte("void t() { int wait = (1); /* c */ }"), "", Options{Raw: true})
	if err != nil || canonical(test) != "int wait = ( 1 ) ; /* c */" || len(test.Facts)+len(test.Names) > 0 {
		t.Errorf("got %+v, %v", test, err)
	}
}
