package scan

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"neuroflake/features"
)

const (
	cart = `import java.util.*;
public class Cart {
	private final Set<String> items = new HashSet<>();
	public void add(String item) { items.add(item); }
	public List<String> list() { return new ArrayList<>(items); }
}`
	cartTests = `import java.util.*;
abstract class CartContract {
	@Test void lists() { Cart c = new Cart(); c.add("tea"); c.add("milk"); assertEquals(Arrays.asList("tea", "milk"), c.list()); }
}
class OneTest extends CartContract {}
class TwoTest extends CartContract {}
class OtherTest {
	@Test void startsWithTea() { Cart c = new Cart(); c.add("tea"); c.add("milk"); assertEquals(List.of("tea", "milk"), c.list()); }
	@Test void listens() throws Exception { new java.net.ServerSocket(8080).close(); }
	@Test void adds() { assertEquals(2, 1 + 1); }
}`
)

func shop(t *testing.T, cart string) *Document {
	return scanned(t, symbolic(t), sources("src/main/java/Cart.java", cart, "src/test/java/CartTest.java", cartTests))
}

func summarise(d *Document) (lines []string) {
	for _, f := range d.Findings {
		lines = append(lines, fmt.Sprint(f.Rule, " ", f.File, ":", f.Line, " ", slices.Sorted(slices.Values(f.Tests))))
	}
	slices.Sort(lines)
	return lines
}

const (
	portFinding = "fixed-port src/test/java/CartTest.java:9 [OtherTest#listens]"
	hashFinding = "hash-order src/main/java/Cart.java:3 [OneTest#lists OtherTest#startsWithTea TwoTest#lists]"
)

func TestOneRootCauseIsOneFinding(t *testing.T) {
	d := shop(t, cart)
	if got := summarise(d); !slices.Equal(got, []string{portFinding, hashFinding}) {
		t.Fatalf("got %q", got)
	}
	for i, f := range d.Findings {
		if f.Fix == "" || f.Message == "" || i > 0 && f.Risk > d.Findings[i-1].Risk {
			t.Errorf("finding %d is %+v", i, f)
		}
		for _, exposed := range f.Exposed {
			if test := exposed.Test; test.Class != f.Cause || test.Language != "java" || test.Risk > f.Risk {
				t.Errorf("%s has the test %+v", f.Rule, test)
			}
		}
	}
	saved, err := Read(strings.NewReader(asJSON(t, d)))
	check(t, err)
	if asJSON(t, saved) != asJSON(t, d) || len(saved.Findings[0].Exposed) == 0 {
		t.Errorf("saved and read again, the scan is\n%s", asJSON(t, saved))
	}
}

func TestAFindingDecidesTheClassWhateverAnOldModelSays(t *testing.T) {
	findings := []Exposure{{Cause: features.Time}, {Cause: features.AsyncWait}}
	for predicted, want := range map[features.Class]features.Class{
		features.NonFlaky: features.Time, features.Concurrency: features.Time, features.AsyncWait: features.AsyncWait,
	} {
		test := Test{Class: predicted, Cause: predicted}
		if test.expose(findings); test.Class != want || test.Cause != want {
			t.Errorf("%s became %s, with the cause %s", predicted, test.Class, test.Cause)
		}
	}
}

func TestACommentAtTheRootCauseSuppressesItsTests(t *testing.T) {
	d := shop(t, strings.Replace(cart, "new HashSet<>();", "new HashSet<>(); // neuroflake:ignore by design", 1))
	if got := summarise(d); !slices.Equal(got, []string{portFinding}) || d.Summary.Suppressed != 3 || len(d.Stale()) != 0 {
		t.Errorf("findings %q, summary %+v, stale %v", got, d.Summary, d.Stale())
	}
	d = shop(t, strings.Replace(cart, "items.add(item); }", "items.add(item); } // neuroflake:ignore elsewhere", 1))
	if len(d.Findings) != 2 || len(d.Stale()) != 1 {
		t.Errorf("a comment on another line left the findings %q, and stale %v", summarise(d), d.Stale())
	}
}

func TestPassingRunsDoNotRemoveAFinding(t *testing.T) {
	d := shop(t, cart)
	d.Observe(func(*Test) (*Observed, float64) { return &Observed{Runs: 500}, 0.001 })
	if len(d.Findings) != 2 || d.Findings[0].Risk != 0.001 || d.Summary.AtRisk != 4 {
		t.Errorf("findings %+v, summary %+v", d.Findings, d.Summary)
	}
}

func TestGatesOnFindings(t *testing.T) {
	d := shop(t, cart)
	for word, want := range map[string]string{"finding": "findings: 2", "Hash-Order": "findings of hash-order: 1", "directory-order": "", "fixed-sleep": ""} {
		gate, err := ParseGate([]string{word})
		check(t, err)
		if err := gate.Check(d); (err == nil) != (want == "") || err != nil && !strings.HasSuffix(err.Error(), want) {
			t.Errorf("%s gave %v, want %q", word, err, want)
		}
	}
	gate, err := ParseGate([]string{"hash-order"})
	check(t, err)
	if err := gate.Check(sample(t)); err == nil || !strings.Contains(err.Error(), "lists no findings") {
		t.Errorf("a saved scan without findings gave %v", err)
	}
	if _, err := ParseGate([]string{"uses-threads"}); err == nil {
		t.Error("accepted a rule that is no hazard")
	}
}

func TestAGateOnARuleThatOnlyRanksCountsTests(t *testing.T) {
	rules := features.Rules()
	id := rules[slices.IndexFunc(rules, func(r features.Rule) bool { return r.Kind == features.Hazard && !r.Definite })].ID
	gate, err := ParseGate([]string{id})
	check(t, err)
	d := &Document{Tests: []Test{{Hazards: []string{id}}, {Hazards: []string{id}, Baselined: true}, {}}}
	if err := gate.Check(d); err == nil || !strings.HasSuffix(err.Error(), id+": 1") {
		t.Errorf("got %v", err)
	}
}

func TestGained(t *testing.T) {
	sleep, edited, moved := Mark{"sleep", "A", "1"}, Mark{"sleep", "A", "2"}, Mark{"sleep", "B", "1"}
	for name, c := range map[string]struct {
		today []Mark
		want  []bool
	}{
		"the same":         {[]Mark{sleep}, []bool{false}},
		"edited":           {[]Mark{edited}, []bool{false}},
		"moved":            {[]Mark{moved}, []bool{false}},
		"one more":         {[]Mark{edited, sleep}, []bool{true, false}},
		"a copy elsewhere": {[]Mark{moved, sleep}, []bool{true, false}},
		"an equal line":    {[]Mark{sleep, sleep}, []bool{true, true}},
		"another rule":     {[]Mark{{"port", "A", "1"}}, []bool{true}},
		"another place":    {[]Mark{{"sleep", "B", "2"}}, []bool{true}},
	} {
		if got := Gained(c.today, []Mark{sleep}); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
