package features

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

var shop = []string{
	"core/src/main/java/shop/Cart.java", `package shop; import java.util.*;
public class Cart {
  private final Map<String, Integer> items = new HashMap<>();
  private Printer printer;
  public String receipt() { return printer.print(names()); }
  public List<String> names() { return new ArrayList<>(items.keySet()); }
  public List<String> sortedNames() { List<String> all = names(); Collections.sort(all); return all; }
  public int count() { return items.size(); }
}`,
	"core/src/main/java/shop/Store.java", `package shop; public interface Store { long stamp(); }`,
	"db/src/main/java/shop/db/DiskStore.java", `package shop.db; import shop.Store;
public class DiskStore implements Store {
  public long stamp() { return System.currentTimeMillis(); }
}`,
	"core/src/main/java/shop/Prices.java", `package shop;
public class Prices {
  private static final Prices INSTANCE = new Prices();
  private int discount;
  public static Prices get() { return INSTANCE; }
  public void discount(int d) { discount = d; }
  public static int of(int base) { return base - INSTANCE.discount; }
}`,
	"app/src/test/java/app/ShopTest.java", `package app; import shop.*;
class ShopTest {
  Store store;
  @Mock Store mocked;
  @Test void names() { assertEquals(List.of("a", "b"), new Cart().names()); }
  @Test void sorted() { assertEquals(List.of("a", "b"), new Cart().sortedNames()); }
  @Test void count() { assertEquals(2, new Cart().count()); }
  @Test void stamp() { assertEquals(1, store.stamp()); }
  @Test void mock() { assertEquals(1, mocked.stamp()); }
  @Test void polluter() { Prices.get().discount(5); }
  @Test void victim() { assertEquals(10, Prices.of(10)); }
}`}

func TestHazardsInTheCodeUnderTest(t *testing.T) {
	t.Parallel()
	tests := project(t, Options{}, shop...)
	for method, want := range map[string]string{
		"names": "hash-order Cart.java:3 via [Cart.names()]", "stamp": "clock-in-assertion DiskStore.java:3 via [Store.stamp()]",
		"polluter": "static-state Prices.java:6 via [Prices.discount()]", "victim": "polluted-state Prices.java:7 via [Prices.of()]",
		"sorted": "", "count": "", "mock": "",
	} {
		var got []string
		for _, fact := range tests["app.ShopTest#"+method].Facts {
			if rule, _ := RuleByID(fact.Rule); rule.Kind == Hazard {
				file := fact.Span.File[strings.LastIndex(fact.Span.File, "/")+1:]
				got = append(got, fmt.Sprintf("%s %s:%d via %v", fact.Rule, file, fact.Span.Line, convert(fact.Path, func(s *Step) string { return s.Call })))
			}
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("%s: got %q, want %q", method, got, want)
		}
	}
	victim := factOf(tests["app.ShopTest#victim"], "polluted-state")
	if victim == nil || victim.State != "Prices.INSTANCE.discount" || !slices.Equal(victim.Polluters, []string{"app.ShopTest#polluter"}) {
		t.Errorf("victim: %+v", victim)
	}
	if blind := project(t, Options{SkipCallees: true}, shop...); factOf(blind["app.ShopTest#names"], "hash-order") != nil {
		t.Error("SkipCallees followed a call")
	}
}

func TestAnInjectedClockIsRealOnlyIfTheTestSaysSo(t *testing.T) {
	t.Parallel()
	tests := project(t, Options{}, "V.java", "class V { static LocalDate due(Clock clock) { return LocalDate.now(clock); } }",
		"T.java", `class T { @Test void fixed() { assertEquals(DAY, V.due(Clock.fixed(AT, UTC))); } @Test void real() { assertEquals(DAY, V.due(Clock.systemUTC())); } }`)
	if factOf(tests["T#fixed"], "clock-in-assertion") != nil || factOf(tests["T#real"], "clock-in-assertion") == nil {
		t.Errorf("fixed: %+v\nreal: %+v", tests["T#fixed"].Facts, tests["T#real"].Facts)
	}
}

func TestEnumSingletonsAreSharedState(t *testing.T) {
	t.Parallel()
	tests := project(t, Options{}, "R.java", `enum R { IT; final List<String> all = new ArrayList<>(); void add(String s) { all.add(s); } int size() { return all.size(); } }
		enum Colour { RED(1); final int code; Colour(int c) { code = c; } }`,
		"T.java", `class T { @Test void adds() { R.IT.add("a"); } @Test void counts() { assertEquals(0, R.IT.size()); } @Test void constant() { assertEquals(1, Colour.RED.code); } }`)
	if factOf(tests["T#counts"], "polluted-state") == nil || factOf(tests["T#constant"], "uses-static-state") != nil {
		t.Errorf("counts: %+v\nconstant: %+v", tests["T#counts"].Facts, tests["T#constant"].Facts)
	}
}

func TestEffectsFadeWithDistanceAndSurviveRecursion(t *testing.T) {
	t.Parallel()
	var chain strings.Builder
	for i := range 12 {
		fmt.Fprintf(&chain, "static void m%d() { m%d(); m0(); }\n", i, i+1)
	}
	tests := project(t, Options{}, "C.java", "class C {"+chain.String()+"static void m12() { Thread.sleep(1); } }",
		"T.java", "class T { @Test void near() { C.m12(); } @Test void far() { C.m9(); } @Test void beyond() { C.m0(); } }")
	near, far := factOf(tests["T#near"], "uses-sleep"), factOf(tests["T#far"], "uses-sleep")
	if near == nil || far == nil || near.Strength <= far.Strength || len(far.Path) != 4 || factOf(tests["T#beyond"], "uses-sleep") != nil {
		t.Errorf("near %+v, far %+v", near, far)
	}
}

func TestUsersExtendTheLibrary(t *testing.T) {
	t.Parallel()
	library, err := ParseLibrary("ours.csv", []byte("class;method;effect\r\ncom.acme.Pacer;rest*;sleeps\r\n"))
	if err != nil {
		t.Fatal(err)
	}
	source := "class T { @Test void t() { Pacer.restBriefly(); assertTrue(done()); } }"
	if factOf(project(t, Options{Library: library}, "T.java", source)["T#t"], "sleep-before-assertion") == nil {
		t.Error("the user's row was not applied")
	}
	if factOf(project(t, Options{}, "T.java", source)["T#t"], "sleep-before-assertion") != nil {
		t.Error("the user's row changed the built-in table")
	}
	if _, err := ParseLibrary("ours.csv", []byte("class,method,effect\nA,b,naps\n")); err == nil || !strings.HasPrefix(err.Error(), `ours.csv:2: unknown effect "naps"`) {
		t.Errorf("error = %v", err)
	}
}
