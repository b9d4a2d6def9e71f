package experiment

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/runner"
)

// verdictOf sums up a subject in a line.
func verdictOf(s *Subject) string {
	var parts []string
	for _, f := range s.Findings {
		part := fmt.Sprintf("%s at %s:%d", f.Cause, f.Root.Site.File, f.Root.Site.Line)
		switch {
		case f.Guess:
			part = "chance, as " + string(f.Cause)
		case f.Polluters != nil:
			part += " after " + strings.Join(f.Polluters, " ")
		case f.Needs != nil:
			part += " needs " + strings.Join(f.Needs, " ")
		case f.Margin > 0:
			part += " by " + f.Margin.String()
		}
		parts = append(parts, part)
	}
	for word, applies := range map[string]bool{"broken": s.Broken != "", "doubt": s.Doubt != nil, "unfit": s.Unfit != ""} {
		if applies {
			parts = append(parts, word)
		}
	}
	return strings.Join(parts, ", ")
}

func bystanders(class string, n int) (tests []simulatedTest) {
	for i := range n {
		tests = append(tests, simulatedTest{fmt.Sprintf("%s%d#t%d", class, i/4, i), func(w *world) bool { w.shuffled("harmless"); return true }})
	}
	return tests
}

func TestVerdicts(t *testing.T) {
	t.Parallel()
	polluter := simulatedTest{"P#pollutes", func(w *world) bool { return w.set("x", 1) }}
	victim := simulatedTest{"V#victim", func(w *world) bool { return w.get("x") == 0 }}
	ordered := func(w *world) bool { w.exposure.FixedOrder = true; return true }
	usesRows := func(w *world) bool {
		if w.state["ready"] == 0 {
			w.state["ready"], w.state["rows"] = 1, 1
		}
		return w.state["rows"] == 1
	}
	for name, test := range map[string]struct {
		tests []simulatedTest
		// want has every test about which there is anything to say.
		want map[string]string
	}{
		"a polluter that runs later":   {[]simulatedTest{victim, polluter}, map[string]string{"V#victim": "ORDERING at x.java:7 after P#pollutes"}},
		"a polluter that runs earlier": {[]simulatedTest{polluter, victim}, map[string]string{"V#victim": "ORDERING at x.java:7 after P#pollutes"}},
		"cleaners on both sides": {
			[]simulatedTest{{"V#a", func(w *world) bool { return w.set("x", 0) }}, victim, {"V#z", func(w *world) bool { return w.set("x", 0) }},
				{"P#a", func(w *world) bool { return w.set("x", 0) }}, polluter, {"P#z", func(w *world) bool { return w.set("x", 0) }}},
			map[string]string{"V#victim": "ORDERING at x.java:7 after P#pollutes"}},
		"state that tracing cannot see": {
			[]simulatedTest{{"V#victim", func(w *world) bool { return w.state["x"] == 0 }}, {"P#pollutes", func(w *world) bool { w.state["x"] = 1; return true }}},
			map[string]string{"V#victim": "ORDERING at P.java:0 after P#pollutes"}},
		"two polluters together": {
			[]simulatedTest{{"V#victim", func(w *world) bool { return w.get("x")+w.get("y") < 2 }}, polluter, {"Q#too", func(w *world) bool { return w.set("y", 1) }}},
			map[string]string{"V#victim": "ORDERING at x.java:7 after Q#too P#pollutes"}},
		"a second victim that cleaners hide from every order": {
			[]simulatedTest{{"H#a", func(w *world) bool { w.state["x"] = 0; return true }}, {"H#hidden", func(w *world) bool { return w.state["x"] == 0 }},
				{"H#b", func(w *world) bool { w.state["x"] = 0; return true }}, {"H#c", func(w *world) bool { w.state["x"] = 0; return true }}, victim, polluter},
			map[string]string{"V#victim": "ORDERING at x.java:7 after P#pollutes", "H#hidden": "ORDERING at x.java:7 after P#pollutes"}},
		"state that is set up once, and spoilt between two of its users": {
			[]simulatedTest{{"P#spoils", func(w *world) bool { w.state["rows"] = 0; return true }}, {"U#a", usesRows}, {"U#b", usesRows}, {"V#a", usesRows}, {"V#b", usesRows}},
			map[string]string{"U#a": "ORDERING at P.java:0 after V#a P#spoils", "U#b": "ORDERING at P.java:0 after V#a P#spoils",
				"V#a": "ORDERING at P.java:0 after U#a P#spoils", "V#b": "ORDERING at P.java:0 after U#a P#spoils"}},
		"a polluter that must run between two tests of one class": {
			[]simulatedTest{{"P#spoils", func(w *world) bool { w.state["rows"] = 0; return true }}, {"U#a", usesRows}, {"U#b", usesRows}, {"U#c", usesRows}}, nil},
		"a test that fails by chance just when a polluter is tried on it": {
			[]simulatedTest{{"V#victim", func(w *world) bool {
				if w.traced && w.state["x"] == 1 { // The second time, its root cause is being named.
					w.disk["traces"]++
				}
				return victim.passes(w)
			}}, polluter, {"R#unlucky", func(w *world) bool {
				if w.inTime(time.Hour); w.state["x"] == 1 && w.disk["traces"] == 2 && w.disk["unlucky"] < 2 {
					w.disk["unlucky"]++
					return false
				}
				return true
			}}}, map[string]string{"V#victim": "ORDERING at x.java:7 after P#pollutes"}},
		"one polluter of two things": {
			[]simulatedTest{victim, {"W#too", func(w *world) bool { return w.get("y") == 0 }}, {"P#both", func(w *world) bool { return w.set("x", 1) && w.set("y", 1) }}},
			map[string]string{"V#victim": "ORDERING at x.java:7 after P#both", "W#too": "ORDERING at y.java:7 after P#both"}},
		"work that is split by the number of CPUs": {
			[]simulatedTest{{"S#sums", func(w *world) bool {
				w.exposure.Tasks = []runner.Site{{Key: "fork", File: "Sum.java", Line: 2, What: "ForkJoinTask.fork()"}}
				return w.CPUs == 1
			}}}, map[string]string{"S#sums": "TIMING at Sum.java:2"}},
		"a polluter that must run twice": {
			[]simulatedTest{{"V#victim", func(w *world) bool { return w.get("n") < 2 }}, {"V#too", func(w *world) bool { return w.get("n") < 2 }},
				{"P#counts", func(w *world) bool { return w.set("n", w.state["n"]+1) }}}, nil},
		"a test that needs another": {
			[]simulatedTest{polluter, {"B#brittle", func(w *world) bool { return w.get("x") == 1 }}},
			map[string]string{"B#brittle": "ORDERING at x.java:7 needs P#pollutes"}},
		"one that needs a later test": {
			[]simulatedTest{{"B#brittle", func(w *world) bool { return w.get("x") == 1 }}, polluter},
			map[string]string{"B#brittle": "ORDERING at x.java:7 needs P#pollutes"}},
		"a declared order": {
			[]simulatedTest{{"O#first", func(w *world) bool { return ordered(w) && w.set("x", 1) }}, {"O#second", func(w *world) bool { return ordered(w) && w.get("x") == 1 }}}, nil},
		"hash order within a declared order": {
			[]simulatedTest{{"O#first", func(w *world) bool { return ordered(w) && w.set("x", 1) }},
				{"O#second", func(w *world) bool { return ordered(w) && w.get("x") == 1 && !w.shuffled("map") }}},
			map[string]string{"O#second": "HASH_ORDER at map.java:3"}},
		"a leak": {
			[]simulatedTest{{"L#counts", func(w *world) bool { return w.set("n", w.get("n")+1) && w.state["n"] == 1 }}},
			map[string]string{"L#counts": "ENV_LEAK at n.java:7"}},
		"a leak on disk": {
			[]simulatedTest{{"L#creates", func(w *world) bool { w.exposure.Files = []string{"f"}; w.disk["f"]++; return w.disk["f"] == 1 }}},
			map[string]string{"L#creates": "ENV_LEAK at L.java:0"}},
		"one of many hash tables": {
			[]simulatedTest{{"H#walks", func(w *world) bool {
				return slices.Index([]bool{w.shuffled("a"), w.shuffled("b"), w.shuffled("c"), w.shuffled("d")}[1:2], true) < 0
			}}}, map[string]string{"H#walks": "HASH_ORDER at b.java:3"}},
		"an order that the runtime picks at random": {
			[]simulatedTest{{"H#salted", func(w *world) bool {
				if w.shuffled("set") {
					return w.HashSeed%2 == 0
				}
				w.disk["salt"]++
				return w.disk["salt"]%3 == 0
			}}}, map[string]string{"H#salted": "HASH_ORDER at set.java:3"}},
		"the same beside a polluter": {
			[]simulatedTest{victim, {"V#salted", func(w *world) bool {
				if w.shuffled("set") {
					return w.HashSeed%2 == 0
				}
				w.disk["salt"]++
				return w.state["x"] == 0 && w.disk["salt"]%3 == 0
			}}, polluter}, map[string]string{"V#salted": "HASH_ORDER at set.java:3", "V#victim": "ORDERING at x.java:7 after P#pollutes"}},
		"a short sleep": {
			[]simulatedTest{{"T#sleeps", func(w *world) bool { return w.inTime(50 * time.Millisecond) }}, {"T#waits", func(w *world) bool { return w.inTime(time.Second) }}},
			map[string]string{"T#sleeps": "TIMING at Sleep.java:9 by 60ms"}},
		"a port that a library opens": {
			[]simulatedTest{{"S#serves", func(w *world) bool {
				w.exposure.Ports = []runner.Port{{Site: runner.Site{Key: "library", Line: 321}, Number: 8080}}
				return !slices.Contains(w.BusyPorts, 8080)
			}}}, map[string]string{"S#serves": "TIMING at S.java:0"}},
		"a leap day": {
			[]simulatedTest{{"C#leaps", func(w *world) bool { return w.now().Format("01-02") != "02-29" }}}, map[string]string{"C#leaps": "CLOCK at Now.java:5"}},
		"midnight between two reads": {
			[]simulatedTest{{"C#twice", func(w *world) bool { w.nowAt("Library"); return w.nowAt("Sign").Day() == w.nowAt("Verify").Day() }}},
			map[string]string{"C#twice": "CLOCK at Verify.java:5"}},
		"a certificate that expires": {
			[]simulatedTest{{"C#expires", func(w *world) bool { return w.now().Before(today.AddDate(0, 1, 0)) }}}, map[string]string{"C#expires": "doubt"}},
		"chance": {
			[]simulatedTest{{"R#tosses", func(w *world) bool { w.shuffled("a"); return w.random.IntN(2) == 0 }}}, map[string]string{"R#tosses": "chance, as TIMING"}},
		"chance that only changes an order": {
			[]simulatedTest{{"R#lists", func(w *world) bool { w.message = "got [b a], want [a b]"; return w.random.IntN(2) == 0 }}},
			map[string]string{"R#lists": "chance, as HASH_ORDER"}},
		"a broken test": {[]simulatedTest{{"B#fails", func(*world) bool { return false }}}, map[string]string{"B#fails": "broken"}},
		"one that only another order mends": {
			[]simulatedTest{{"B#fails", func(w *world) bool { return w.shuffled("a") && w.HashSeed == 2 }}}, map[string]string{"B#fails": "HASH_ORDER at a.java:3"}},
		"one that only another date mends": {
			[]simulatedTest{{"B#fails", func(w *world) bool { return w.now().Month() == time.February }}}, map[string]string{"B#fails": "broken"}},
		"a failure that tracing causes": {
			[]simulatedTest{{"X#shy", func(w *world) bool { return !w.traced }}}, map[string]string{"X#shy": "doubt"}},
		"an exit in the middle": {
			[]simulatedTest{victim, {"E#exits", func(w *world) bool { w.exits = true; return true }}, {"F#exits", func(w *world) bool { w.exits = true; return true }}, polluter},
			map[string]string{"E#exits": "broken", "F#exits": "broken", "V#victim": "ORDERING at x.java:7 after P#pollutes"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			suite := &simulatedSuite{abilities: jvmLike, tests: slices.Concat(bystanders("A", 20), test.tests, bystanders("Z", 20))}
			subjects := studied(t, suite)
			for _, simulated := range suite.tests {
				if subject := subjects[simulated.id]; verdictOf(subject) != test.want[simulated.id] || !subject.Ran() {
					t.Errorf("%s (%s): got %q, want %q", simulated.id, subject.Baseline.Status, verdictOf(subject), test.want[simulated.id])
				}
			}
		})
	}
}

func TestAFailureOfTheLauncherIsNoVerdict(t *testing.T) {
	t.Parallel()
	suite := &simulatedSuite{abilities: jvmLike, toolPasses: true, tests: []simulatedTest{{"B#fails", func(*world) bool { return false }}}}
	if got := verdictOf(studied(t, suite)["B#fails"]); got != "unfit" {
		t.Errorf("got %q", got)
	}
}

func TestClassesThatNeverShareAProcessCannotPollute(t *testing.T) {
	t.Parallel()
	suite := &simulatedSuite{abilities: jvmLike &^ runner.SharedProcess, tests: []simulatedTest{
		{"P#pollutes", func(w *world) bool { return w.set("x", 1) }}, {"V#victim", func(w *world) bool { return w.get("x") == 0 }}}}
	if got := verdictOf(studied(t, suite)["V#victim"]); got != "" {
		t.Errorf("got %q", got)
	}
}

func TestManyVictimsCostAboutOneProcessEach(t *testing.T) {
	t.Parallel()
	const victims = 100
	suite := &simulatedSuite{abilities: jvmLike}
	for i := range victims {
		suite.tests = append(suite.tests, simulatedTest{fmt.Sprint("V#t", i), func(w *world) bool { return w.get("x") == 0 }})
	}
	suite.tests = append(suite.tests, simulatedTest{"P#pollutes", func(w *world) bool { return w.set("x", 1) }})
	roots := map[string]int{}
	for _, subject := range studied(t, suite) {
		for _, finding := range subject.Findings {
			roots[finding.Root.Key]++
		}
	}
	// The check of each line takes one process too.
	if len(roots) != 1 || roots["pollutes x"] != victims || suite.processes > 2*victims+25 {
		t.Errorf("got the roots %v in %d processes", roots, suite.processes)
	}
}

func TestTestsThatShareACachedOrderCostAboutOneProcessEach(t *testing.T) {
	t.Parallel()
	const users = 20
	suite := &simulatedSuite{abilities: jvmLike}
	for i := range users {
		suite.tests = append(suite.tests, simulatedTest{fmt.Sprint("H#t", i), func(w *world) bool {
			if w.shuffled(fmt.Sprint("own", i)); w.get("cache") == 0 {
				w.state["cache"] = map[bool]int{false: 1, true: 2}[w.shuffled("fields")]
			}
			return w.state["cache"] == 1
		}})
	}
	for id, subject := range studied(t, suite) {
		if got := verdictOf(subject); got != "HASH_ORDER at fields.java:3" {
			t.Errorf("%s: got %q", id, got)
		}
	}
	// The check of each line takes one process too.
	if suite.processes > 2*users+25 {
		t.Errorf("it took %d processes", suite.processes)
	}
}

func TestAStoppedStudyCoversNothingAndKeepsItsSuspicions(t *testing.T) {
	t.Parallel()
	ctx, stop := context.WithCancel(t.Context())
	suite := &simulatedSuite{abilities: jvmLike, tests: []simulatedTest{{"H#walks", func(w *world) bool {
		if w.shuffled("a") {
			stop()
		}
		return ctx.Err() == nil
	}}}}
	study := NewLab(1).Study(suite, Options{})
	study.Survey(ctx, []string{"H#walks"})
	study.Conduct(ctx, core.HashOrder)
	if subject := study.Subjects()[0]; verdictOf(subject) != "doubt" || study.Covered(subject, core.HashOrder) {
		t.Errorf("got %q, covered: %v", verdictOf(subject), study.Covered(subject, core.HashOrder))
	}
}

func TestSquarePutsEachStraightAfterEachOther(t *testing.T) {
	t.Parallel()
	for n := 1; n <= 12; n++ {
		pairs := map[[2]int]bool{}
		for row := range n + n%2 {
			items := squareRow(n, row)
			for i := 1; i < len(items); i++ {
				pairs[[2]int{items[i-1], items[i]}] = true
			}
			if len(slices.Compact(slices.Sorted(slices.Values(items)))) != n {
				t.Fatalf("row %d of %d is %v", row, n, items)
			}
		}
		if len(pairs) != n*(n-1) {
			t.Errorf("%d items: %d pairs, want %d", n, len(pairs), n*(n-1))
		}
	}
}

func TestMinimalKeepsExactlyWhatIsNeeded(t *testing.T) {
	t.Parallel()
	items := []int{0, 1, 2, 3, 4, 5, 6, 7, 8}
	for set := 1; set < 1<<len(items); set++ {
		needed := slices.DeleteFunc(slices.Clone(items), func(i int) bool { return set>>i&1 == 0 })
		got := minimal(t.Context(), items, func(part []int) bool {
			return !slices.ContainsFunc(needed, func(i int) bool { return !slices.Contains(part, i) })
		})
		if !slices.Equal(got, needed) {
			t.Fatalf("got %v, want %v", got, needed)
		}
	}
}

func TestLabKeepsOneFileToOneProcess(t *testing.T) {
	t.Parallel()
	lab := NewLab(3)
	release, _ := lab.acquire(t.Context(), map[string]bool{"file a": true})
	if _, err := lab.acquire(t.Context(), map[string]bool{"file b": true}); err != nil {
		t.Fatal(err)
	}
	brief, stop := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer stop()
	if _, err := lab.acquire(brief, map[string]bool{"file a": true}); err == nil {
		t.Fatal("two processes hold one file")
	}
	release()
	if _, err := lab.acquire(t.Context(), map[string]bool{"file a": true}); err != nil {
		t.Fatal(err)
	}
}

func FuzzConditionSurvivesItsText(f *testing.F) {
	for _, text := range []string{"hash=1,site=a.B:3,site=c", "clock=2027-01-01T00:00:00.5+01:00,hold=-1,tick=1ms", "delay=shared,pause=5ms,delay-seed=2", "busy-port=80,busy-port=81,race=true"} {
		if condition, err := ParseCondition(text); err != nil || FormatCondition(condition) != text {
			f.Errorf("%s became %s: %v", text, FormatCondition(condition), err)
		}
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		condition, err := ParseCondition(text)
		if err != nil {
			return
		}
		written := FormatCondition(condition)
		if again, err := ParseCondition(written); err != nil || FormatCondition(again) != written {
			t.Errorf("%q became %q: %v", written, FormatCondition(again), err)
		}
	})
}
