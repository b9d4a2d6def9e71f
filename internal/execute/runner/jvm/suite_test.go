package jvm

import (
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/proc"
	"neuroflake/internal/execute/runner"
	"neuroflake/internal/testutil/tier"
	"neuroflake/internal/track/testreport"
)

// built is a fixture, with its suites by module and name.
type built struct {
	dir    string
	finder *Finder
	suites map[string]runner.Suite
}

func newFinder(t *testing.T, dir string) *Finder {
	t.Helper()
	host, err := proc.NewHost()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { host.Close(t.Context()) })
	return NewFinder(runner.Setup{Host: host, Dir: dir}, "", "")
}

func buildFixture(t *testing.T, name string) *built {
	t.Helper()
	archive, err := txtar.ParseFile(filepath.Join("testdata", name+".txtar"))
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	for _, file := range archive.Files {
		files["a project/"+file.Name] = string(file.Data)
	}
	b := &built{dir: filepath.Join(tree(t, files), "a project"), suites: map[string]runner.Suite{}}
	b.finder = newFinder(t, b.dir)
	suites, err := b.finder.Suites(t.Context(), []string{b.dir})
	if err != nil {
		t.Fatal(err)
	}
	for _, suite := range suites {
		b.suites[filepath.Base(suite.Module())+strings.TrimPrefix(suite.Name(), name)] = suite
	}
	return b
}

func (b *built) execute(t *testing.T, suite string, plan runner.Plan) *runner.Result {
	t.Helper()
	result, err := b.suites[suite].Execute(t.Context(), plan)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// planOf takes steps like "A#x y", for the package p.
func planOf(steps ...string) runner.Plan {
	var plan runner.Plan
	for _, step := range steps {
		class, methods := core.SplitID(step)
		var ids []string
		for method := range strings.SplitSeq(methods, " ") {
			ids = append(ids, core.JoinID("p."+class, method))
		}
		plan.Steps = append(plan.Steps, runner.Step{Tests: ids})
	}
	return plan
}

// story writes entries like "0:A#x", followed by any outcome but a pass and by a star for a declared order.
func story(entries []runner.Entry) string {
	var words []string
	for _, entry := range entries {
		word := string(rune('0'+entry.Round)) + ":" + strings.TrimPrefix(entry.ID, "p.")
		if entry.Status != core.Passed {
			word += "=" + string(entry.Status)
		}
		if entry.Exposure != nil && entry.Exposure.FixedOrder {
			word += "*"
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

// outcomes lists the entries in no order, since reports do not keep it.
func outcomes(entries []runner.Entry) []string {
	var list []string
	for _, entry := range entries {
		list = append(list, entry.ID+" "+string(entry.Status))
	}
	slices.Sort(list)
	return list
}

// matchesTheTool compares each module's whole run and listing with the reports of a plain build.
func (b *built) matchesTheTool(t *testing.T, reports string, command ...string) {
	t.Helper()
	if left, _ := filepath.Glob(filepath.Join(b.dir, "*", reports, "*")); len(left) > 0 {
		t.Errorf("recording wrote reports: %q", left)
	}
	ours := map[string][]runner.Entry{}
	for name, suite := range b.suites {
		entries := b.execute(t, name, runner.Plan{}).Entries
		ours[suite.Module()] = append(ours[suite.Module()], entries...)
		listed, err := suite.List(t.Context())
		for _, entry := range entries {
			if !core.IsSetupID(entry.ID) && !slices.Contains(listed, entry.ID) {
				t.Errorf("%s ran, and is not in %q: %v", entry.ID, listed, err)
			}
		}
		for _, id := range listed {
			if summary := (&runner.Result{Entries: entries}).Outcome(id, 0); summary.Status == core.Missing {
				t.Errorf("%s is listed, and did not run", id)
			}
		}
	}
	cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
	cmd.Dir, cmd.Env = b.dir, append(os.Environ(), quickMaven()...)
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	for module, entries := range ours {
		paths, _ := filepath.Glob(filepath.Join(module, reports, "TEST-*.xml"))
		theirs := &runner.Result{}
		for _, path := range paths {
			report, err := testreport.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			theirs.AddReport(report)
		}
		if got, want := outcomes(entries), outcomes(theirs.Entries); len(got) == 0 || !slices.Equal(got, want) {
			t.Errorf("%s:\n got %q\nwant %q", module, got, want)
		}
	}
}

type stepCase struct {
	suite string
	steps []string
	want  string
}

func (b *built) followsSteps(t *testing.T, cases []stepCase) {
	t.Helper()
	for _, c := range cases {
		var heard []runner.Entry
		plan := planOf(c.steps...)
		plan.OnEntry = func(entry runner.Entry) { heard = append(heard, entry) }
		result := b.execute(t, c.suite, plan)
		if got := story(result.Entries); got != c.want || story(heard) != got || result.Problem != "" {
			t.Errorf("%s %q:\n  got %s\nheard %s\n want %s\n%s", c.suite, c.steps, got, story(heard), c.want, result.Problem)
		}
	}
}

// tracesIntoASibling checks the agent's wiring with a test of five that uses a hash set of four.
func (b *built) tracesIntoASibling(t *testing.T) {
	t.Helper()
	if !b.suites["five"].Abilities().Has(runner.Traces) {
		t.Fatal("the suite cannot trace")
	}
	plan := planOf("CartTest#listsInOrder", "CartTest#listsInOrder")
	plan.Trace, plan.Steps[1].Condition = true, &runner.Condition{HashSeed: 1}
	entries := b.execute(t, "five", plan).Entries
	if got, want := story(entries), "0:CartTest#listsInOrder 0:CartTest# 1:CartTest#listsInOrder=failed 1:CartTest#"; got != want {
		t.Fatalf("%s, want %s", got, want)
	}
	stock := filepath.Join(b.dir, "four/src/main/java/p/Stock.java")
	if sites := entries[0].Exposure.Orders; !slices.ContainsFunc(sites, func(site runner.Site) bool { return site.File == stock && site.Line == 5 }) {
		t.Errorf("no site in %s: %+v", stock, sites)
	}
}

func (b *built) setsZoneAndLocale(t *testing.T, class string) {
	t.Helper()
	plan := planOf(class + "#zone locale")
	plan.Condition = runner.Condition{Zone: "Asia/Kathmandu", Locale: "tr_TR"}
	if got, want := story(b.execute(t, "four", plan).Entries), "0:"+class+"#zone=failed 0:"+class+"#locale=failed"; got != want {
		t.Errorf("%s, want %s", got, want)
	}
}

func TestMavenSuites(t *testing.T) {
	t.Parallel()
	tier.Second(t, "mvn", "javac")
	b := buildFixture(t, "maven")
	if got, want := slices.Sorted(maps.Keys(b.suites)), []string{"apart", "apart:in-maven", "five", "four", "ng", "three"}; !slices.Equal(got, want) {
		t.Fatalf("%q, want %q", got, want)
	}
	if b.suites["apart"].Abilities().Has(runner.SharedProcess) || b.suites["five"].Abilities().Has(runner.Zones) ||
		!b.suites["four"].Abilities().Has(runner.SharedProcess) {
		t.Error("the abilities do not follow the build's settings")
	}
	if got, want := b.suites["five"].File("p.CartTest$WhenEmpty#a"), filepath.Join(b.dir, "five/src/test/java/p/CartTest.java"); got != want {
		t.Errorf("%s, want %s", got, want)
	}

	t.Run("a second call needs no build", func(t *testing.T) {
		again := newFinder(t, b.dir)
		suites, err := again.Suites(t.Context(), []string{filepath.Join(b.dir, "five/src/test/java/p/CartTest.java")})
		if err != nil || len(suites) != 1 || filepath.Base(suites[0].Module()) != "five" || again.setup.Host.Busy() != 0 {
			t.Errorf("%v, %v, after running programs for %s", suites, err, again.setup.Host.Busy())
		}
	})
	t.Run("steps", func(t *testing.T) {
		b.followsSteps(t, []stepCase{
			{"four", []string{"SetUpTest#zone listener assertions", "OldTest#testB testA", "FixedTest#b a", "RowsTest#inherited fails", "Member#needsItsSuite", "SetUpTest#gone", "OldTest#"},
				"0:SetUpTest#zone 0:SetUpTest#listener 0:SetUpTest#assertions 1:OldTest#testB 1:OldTest#testA 2:FixedTest#a* 2:FixedTest#b* " +
					"3:RowsTest#inherited 3:RowsTest#fails 3:RowsTest#inherited 3:RowsTest#fails=failed 4:Member#needsItsSuite* 5:SetUpTest#gone=missing 6:OldTest#testA 6:OldTest#testB"},
			{"five", []string{"FixedTest#b a", "CartTest#named made listsInOrder", "CartTest$WhenEmpty#b a", "VintageTest#b a", "CartTest#listsInOrder named", "FixedTest#inherited"},
				"0:FixedTest#a* 0:FixedTest#b* 1:CartTest#named 1:CartTest#made 1:CartTest#listsInOrder 2:CartTest$WhenEmpty#b 2:CartTest$WhenEmpty#a " +
					"3:VintageTest#b 3:VintageTest#a 4:CartTest#listsInOrder 4:CartTest#named 5:FixedTest#inherited*"},
			{"ng", []string{"Plain#parameter needsTheSuite fails", "Chain#b", "Plain#needsTheSuite"},
				"0:Plain#parameter 0:Plain#needsTheSuite 0:Plain#fails 0:Plain#fails=failed 1:Chain#a* 1:Chain#b* 2:Plain#needsTheSuite"},
			{"three", []string{"OldTest#testAssertions testProperty"}, "0:OldTest#testAssertions 0:OldTest#testProperty"},
			{"apart", []string{"FirstTest#alone", "SecondTest#alone", "SecondTest#alone"}, "0:FirstTest#alone 1:SecondTest#alone 2:SecondTest#alone=failed"},
		})
	})
	t.Run("a test ends the JVM", func(t *testing.T) {
		for _, method := range []string{"exits", "hangs"} {
			plan := planOf("Trouble#passes " + method)
			// The limit must outlast the start of a JVM on a busy machine.
			plan.Stall = 8 * time.Second
			result := b.execute(t, "four", plan)
			if got, want := story(result.Entries), "0:Trouble#passes 0:Trouble#"+method+"=aborted"; got != want || result.Stuck != "p.Trouble#"+method {
				t.Errorf("%s, stuck at %s; want %s", got, result.Stuck, want)
			}
		}
	})
	t.Run("zone and locale", func(t *testing.T) { b.setsZoneAndLocale(t, "SetUpTest") })
	t.Run("agent", b.tracesIntoASibling)
	t.Run("an inherited runner under the tool", func(t *testing.T) {
		result, err := b.suites["four"].(runner.Launched).UnderTool(t.Context(), []string{"p.RowsTest#fails", "p.OldTest#testA"}, proc.Limits{})
		want := []string{"p.OldTest#testA passed", "p.RowsTest#fails failed", "p.RowsTest#fails passed"}
		if err != nil || !slices.Equal(outcomes(result.Entries), want) {
			t.Errorf("%+v, %v", result, err)
		}
	})
	t.Run("the same as Surefire", func(t *testing.T) {
		b.matchesTheTool(t, "target/surefire-reports", "mvn", "-B", "test", "-Dmaven.test.failure.ignore")
	})
	t.Run("an edit that breaks the build", func(t *testing.T) {
		if err := os.WriteFile(filepath.Join(b.dir, "four/src/main/java/p/Stock.java"), []byte("class {"), 0o600); err != nil {
			t.Fatal(err)
		}
		suites, err := b.finder.Suites(t.Context(), []string{filepath.Join(b.dir, "five")})
		if len(suites) > 0 || err == nil || !strings.Contains(err.Error(), "Stock.java") {
			t.Errorf("%v, %v", suites, err)
		}
	})
}

func TestGradleSuites(t *testing.T) {
	t.Parallel()
	tier.Second(t, "gradle", "javac")
	b := buildFixture(t, "gradle")
	if len(b.suites) != 3 || b.suites["ng"].Abilities().Has(runner.Zones|runner.Locales) {
		t.Fatalf("%v, of which ng must pin its zone and locale", b.suites)
	}
	t.Run("steps", func(t *testing.T) {
		b.followsSteps(t, []stepCase{
			{"five", []string{"CartTest$WhenEmpty#b a", "CartTest#listsInOrder"}, "0:CartTest$WhenEmpty#b 0:CartTest$WhenEmpty#a 1:CartTest#listsInOrder"},
			{"ng", []string{"PlainTest#b a", "OtherTest#a", "PlainTest#a b"}, "0:PlainTest#b 0:PlainTest#a 1:OtherTest#a 2:PlainTest#a 2:PlainTest#b"},
		})
	})
	t.Run("zone and locale", func(t *testing.T) { b.setsZoneAndLocale(t, "SetUpCheck") })
	t.Run("agent", b.tracesIntoASibling)
	t.Run("under the tool", func(t *testing.T) {
		result, err := b.suites["five"].(runner.Launched).UnderTool(t.Context(), []string{"p.CartTest#fails", "p.CartTest$WhenEmpty#a"}, proc.Limits{})
		if err != nil || !slices.Equal(outcomes(result.Entries), []string{"p.CartTest#fails failed", "p.CartTest$WhenEmpty#a passed"}) {
			t.Errorf("%+v, %v", result, err)
		}
	})
	// This also shows that Gradle does not take the recording for a run that is up to date.
	t.Run("the same as Gradle", func(t *testing.T) { b.matchesTheTool(t, "build/test-results/test", "gradle", "test") })
}

func TestBrokenWrapper(t *testing.T) {
	t.Parallel()
	tier.Second(t, "javac")
	dir := tree(t, map[string]string{"pom.xml": "<project/>", "mvnw": "echo 'Error: Could not find or load main class MavenWrapperMain'; exit 1"})
	_, err := newFinder(t, dir).Suites(t.Context(), []string{dir})
	var unavailable runner.Unavailable
	if err == nil || errors.As(err, &unavailable) || !strings.Contains(err.Error(), "MavenWrapperMain") || !strings.Contains(err.Error(), noWrapperVariable) {
		t.Errorf("%v", err)
	}
}
