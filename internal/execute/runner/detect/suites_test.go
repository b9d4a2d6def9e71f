//go:build unix

package detect

import (
	"context"
	"fmt"
	"os"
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
)

func tools(path string) string {
	path, _ = filepath.Abs(filepath.Join("../../../../.tools/runners", path))
	return path
}

// unpack returns a folder with a space in its name that holds a fixture.
func unpack(t *testing.T, fixture string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "my project")
	archive, err := txtar.ParseFile("testdata/" + fixture + ".txtar")
	if err != nil {
		t.Fatal(err)
	}
	if err := txtar.Write(archive, dir); err != nil {
		t.Fatal(err)
	}
	return dir
}

func suitesIn(t *testing.T, dir, path string, args ...string) ([]runner.Suite, error) {
	t.Helper()
	host, err := proc.NewHost()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { host.Close(t.Context()) })
	project, err := Open(host, Options{Dir: dir, Args: args})
	if err != nil {
		t.Fatal(err)
	}
	return project.Suites(t.Context(), []string{filepath.Join(dir, path)})
}

// checked is a suite whose ids all start with a prefix, which the tests leave out.
type checked struct {
	runner.Suite
	t      *testing.T
	prefix string
}

func onlySuite(t *testing.T, dir, path, prefix string, args ...string) checked {
	t.Helper()
	suites, err := suitesIn(t, dir, path, args...)
	if err != nil || len(suites) != 1 {
		t.Fatalf("%d suites, %v", len(suites), err)
	}
	return checked{suites[0], t, prefix}
}

// plan reads steps like "a, b; c".
func (c checked) plan(steps string, condition runner.Condition) runner.Plan {
	plan := runner.Plan{Condition: condition, Limits: proc.Limits{Timeout: 5 * time.Minute}}
	for step := range strings.FieldsFuncSeq(steps, func(r rune) bool { return r == ';' }) {
		var ids []string
		for name := range strings.SplitSeq(step, ",") {
			ids = append(ids, c.prefix+strings.TrimSpace(name))
		}
		plan.Steps = append(plan.Steps, runner.Step{Tests: ids})
	}
	return plan
}

// expect runs steps, and checks the entries as "round name status", and that each was heard as it ended.
func (c checked) expect(steps string, condition runner.Condition, want string) *runner.Result {
	c.t.Helper()
	plan, heard := c.plan(steps, condition), 0
	plan.OnEntry = func(runner.Entry) { heard++ }
	result, err := c.Execute(c.t.Context(), plan)
	if err != nil {
		c.t.Fatal(err)
	}
	if got := c.describe(result); got != want || heard != len(result.Entries) {
		c.t.Errorf("%s: heard %d of %d entries; %s\n got %s\nwant %s", steps, heard, len(result.Entries), result.Problem, got, want)
	}
	return result
}

func (c checked) describe(result *runner.Result) string {
	var entries []string
	for _, e := range result.Entries {
		if !core.IsSetupID(e.ID) || e.Status != core.Passed {
			entries = append(entries, fmt.Sprint(e.Round, " ", strings.TrimPrefix(e.ID, c.prefix), e.Case, " ", e.Status))
		}
	}
	if result.Stuck != "" {
		entries = append(entries, "stuck at "+strings.TrimPrefix(result.Stuck, c.prefix))
	}
	return strings.Join(entries, ", ")
}

// survivesHang checks that a test that never ends loses no earlier result. Its limit doubles until the machine gets that far.
func (c checked) survivesHang(fine, hangs string) {
	c.t.Helper()
	want, got := fmt.Sprintf("0 %s passed, 1 %s aborted, stuck at %[2]s", fine, hangs), ""
	plan := c.plan(fine+";"+hangs, runner.Condition{})
	for plan.Stall = time.Second; got != want && plan.Stall < 2*time.Minute; plan.Stall *= 2 {
		result, err := c.Execute(c.t.Context(), plan)
		if err != nil {
			c.t.Fatal(err)
		}
		got = c.describe(result)
	}
	if got != want {
		c.t.Errorf("got %s", got)
	}
	ctx, interrupt := context.WithCancel(c.t.Context())
	defer interrupt()
	plan.Stall, plan.OnEntry = 0, func(e runner.Entry) {
		if e.ID == c.prefix+fine {
			interrupt()
		}
	}
	if result, err := c.Execute(ctx, plan); err != nil || c.describe(result) != "0 "+fine+" passed" {
		c.t.Errorf("after an interrupt: %+v, %v", result, err)
	}
}

func (c checked) lists(want string) {
	c.t.Helper()
	ids, err := c.List(c.t.Context())
	if got := strings.ReplaceAll(strings.Join(ids, " "), c.prefix, ""); err != nil || got != want {
		c.t.Errorf("listed %s, %v; want %s", got, err, want)
	}
	for _, id := range ids {
		if _, err := os.Stat(c.File(id)); err != nil {
			c.t.Errorf("the file of %s: %v", id, err)
		}
	}
}

func says(t *testing.T, result *runner.Result, id string, round int, text string) {
	t.Helper()
	summary := result.Outcome(id, round)
	if said := summary.Reason; !strings.Contains(said, text) && (summary.Failure == nil || !strings.Contains(summary.Failure.Headline(), text)) {
		t.Errorf("%s: %+v, %+v; want %q", id, summary, summary.Failure, text)
	}
}

var (
	usual     runner.Condition
	elsewhere = runner.Condition{Zone: "Pacific/Kiritimati"}
)

func TestGoSuites(t *testing.T) {
	t.Parallel()
	dir := unpack(t, "go")
	suites, err := suitesIn(t, dir, ".")
	if len(suites) != 4 || err == nil || !strings.Contains(err.Error(), "shop/typo: not compiled") {
		t.Fatalf("%d suites, %v", len(suites), err)
	}
	in := func(name string) checked {
		i := slices.IndexFunc(suites, func(s runner.Suite) bool { return filepath.Base(s.Module()) == name })
		return checked{suites[i], t, "example.com/shop/" + name + "#"}
	}
	cart := in("cart")
	cart.lists("TestVictim TestPolluter TestLeaks TestPlace TestLeavesAChild Example")
	cart.expect("", usual, "0 TestVictim passed, 0 TestLeaks passed, 0 TestPlace passed, 0 TestLeavesAChild passed, 0 TestPolluter passed, 0 Example passed")
	awaitEnd(t, filepath.Join(dir, "cart/child.pid"))
	result := cart.expect("TestLeaks, TestVictim; TestPolluter; TestVictim, TestLeaks", usual,
		"0 TestLeaks passed, 0 TestVictim passed, 1 TestPolluter passed, 2 TestVictim failed, 2 TestLeaks failed")
	says(t, result, cart.prefix+"TestVictim", 2, "currency is USD")
	cart.expect("Example; TestPlace", elsewhere, "1 TestPlace failed, 0 Example failed")
	cart.expect("TestPlace", runner.Condition{CPUs: 37}, "0 TestPlace failed")

	cases := in("cases")
	cases.expect("TestRows/a+b_(sum); TestRows/absent", usual, "0 TestRows/a+b_(sum) passed, 0 TestRows passed, 1 TestRows/a+b_(sum) passed, 1 TestRows passed")
	cases.expect("TestRows, TestAllSkipped", usual, "0 TestRows/a+b_(sum) passed, 0 TestRows/wrong failed, 0 TestRows failed, 0 TestAllSkipped/a skipped, 0 TestAllSkipped skipped")
	cases.expect("TestCleanUp/a, TestSetUp/a", usual, "0 TestCleanUp/a missing, 0 TestCleanUp failed, 0 TestSetUp/a aborted, 0 TestSetUp failed")

	crash := in("crash")
	says(t, crash.expect("TestFine, TestBystander, TestPanics; TestFine", usual, "0 TestFine passed, 0 TestPanics failed, stuck at TestPanics"), crash.prefix+"TestPanics", 0, "panic: boom")
	says(t, crash.expect("TestGoroutinePanics", usual, "0 TestGoroutinePanics failed, stuck at TestGoroutinePanics"), crash.prefix+"TestGoroutinePanics", 0, "panic: aside")
	crash.expect("TestFine; TestExits", usual, "0 TestFine passed, 1 TestExits aborted, stuck at TestExits")
	crash.survivesHang("TestFine", "TestHangs")

	teardown := in("teardown")
	says(t, teardown.expect("TestFine", usual, "0 TestFine passed, 0  failed"), teardown.prefix+"TestFine", 0, "around it failed: found unexpected goroutines")
}

func awaitEnd(t *testing.T, pidFile string) {
	t.Helper()
	pid, err := os.ReadFile(pidFile)
	if err != nil {
		t.Fatal(err)
	}
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if stat, err := os.ReadFile("/proc/" + string(pid) + "/stat"); err != nil || strings.Contains(string(stat), ") Z ") {
			return
		}
	}
	t.Error("a test's child was left running")
}

func TestGoArguments(t *testing.T) {
	t.Parallel()
	dir := unpack(t, "go")
	onlySuite(t, dir, "cases/cases_test.go", "example.com/shop/cases#", "-run", "TestRows/absent", "-v").expect("TestRows", usual, "0 TestRows skipped")
	tagged := onlySuite(t, dir, "tagged", "example.com/shop/tagged#", "-tags", "slow", "-count=1", "-skip", "Other")
	tagged.lists("TestRace")
	tagged.expect("TestRace", usual, "0 TestRace passed")
}

func TestGoRaceDetector(t *testing.T) {
	t.Parallel()
	tier.Second(t)
	tagged := onlySuite(t, unpack(t, "go"), "tagged", "example.com/shop/tagged#", "-tags=slow")
	says(t, tagged.expect("TestRace", runner.Condition{Races: true}, "0 TestRace failed"), tagged.prefix+"TestRace", 0, "DATA RACE")
}

func TestPytestSuites(t *testing.T) {
	t.Parallel()
	tier.Second(t, tools("venv/bin/pytest"))
	dir := unpack(t, "pytest")
	if err := os.Symlink(tools("venv"), filepath.Join(dir, ".venv")); err != nil {
		t.Fatal(err)
	}
	cart := onlySuite(t, dir, ".", "tests.test_")
	cart.lists("cart.TestCart#test_shared_fixture cart.TestCart#test_cases cart#test_victim cart#test_polluter cart#test_orders cart#test_leaks typo#")
	says(t, cart.expect("cart#test_polluter, cart#test_victim; typo#; cart.TestCart#test_cases", usual,
		"1 typo# failed, 0 cart#test_polluter passed, 0 cart#test_victim failed, 2 cart.TestCart#test_cases[a b] passed, 2 cart.TestCart#test_cases[c::d] failed"),
		"tests.test_typo#test_any", 1, "not compiled: ModuleNotFoundError")
	const shared = "cart.TestCart#test_shared_fixture"
	cart.expect("cart#test_leaks; cart#test_leaks;"+shared+";"+shared+"; cart#test_orders;"+shared, usual,
		"0 cart#test_leaks passed, 1 cart#test_leaks failed, 2 "+shared+" passed, 3 "+shared+" passed, 4 cart#test_orders passed, 5 "+shared+" failed")
	if runner.Exists(dir, "report.xml") {
		t.Error("the build's report was written")
	}
	onlySuite(t, dir, ".", "tests.test_", "-k", "victim").expect("", usual, "0 typo# failed, 0 cart#test_victim passed")

	world := onlySuite(t, dir, "world", "world.test_world#test_")
	lastMoment := time.Date(2031, 1, 1, 0, 0, 0, 0, time.Local).Add(-time.Millisecond)
	world.expect("midnight, any_clock", runner.Condition{Clock: runner.Clock{At: lastMoment, Hold: 1, Step: time.Millisecond}}, "0 midnight failed, 0 any_clock passed")
	world.expect("ticks, any_clock", runner.Condition{Clock: runner.Clock{Hold: -1}}, "0 ticks failed, 0 any_clock passed")
	world.expect("place", elsewhere, "0 place failed")
	world.expect("place; exits", runner.Condition{HashSeed: 7}, "0 place failed, 1 exits aborted, stuck at exits")
	world.survivesHang("any_clock", "hangs")

	if _, err := suitesIn(t, dir, "broken"); err == nil || !strings.Contains(err.Error(), "no_such_module") {
		t.Errorf("with a broken conftest.py: %v", err)
	}
}

func TestScriptSuites(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ name, tool, modules, separator string }{
		{"jest", "jest", "node_modules", " "}, {"vitest", "vitest", "node_modules", " > "}, {"vitest 5", "vitest", "vitest5/node_modules", " > "},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			tier.Second(t, "node", tools(c.modules+"/.bin/"+c.tool))
			dir := unpack(t, "script")
			if err := os.Symlink(tools(c.modules), filepath.Join(dir, "node_modules")); err != nil {
				t.Fatal(err)
			}
			if err := os.WriteFile(filepath.Join(dir, "package.json"), []byte(`{"scripts": {"test": "lint && SHOP=open `+c.tool+` --coverage"}}`), 0o600); err != nil {
				t.Fatal(err)
			}
			all := onlySuite(t, dir, ".", "", "--maxWorkers", "2")
			all.lists("cart.test.js# old/cart.test.js# typo.test.js# world.test.js#")
			result, err := all.Execute(t.Context(), all.plan("old/cart.test.js#leaks; typo.test.js#typo; cart.test.js#; world.test.js#absent", usual))
			if err != nil {
				t.Fatal(err)
			}
			says(t, result, "old/cart.test.js#leaks", 0, "the code around it failed: Error: cannot close")
			says(t, result, "typo.test.js#typo", 1, "not compiled")
			says(t, result, "cart.test.js#cart"+c.separator+"prints", 2, "skipped")
			says(t, result, "cart.test.js#closed"+c.separator+"sells", 2, "no database")
			says(t, result, "world.test.js#absent", 3, "not found")
			if even := result.Outcome("cart.test.js#is even", 2); even.Status != core.Failed || even.Recovered {
				t.Errorf("two tests with one title, of which one always fails: %+v", even)
			}
			cart := checked{all.Suite, t, "cart.test.js#"}
			cart.expect("place, leaks, polluter; leaks, cart snapshot; cart > snapshot, cart victim", elsewhere,
				"0 place failed, 0 leaks passed, 0 polluter passed, 1 leaks failed, 1 cart snapshot passed, 2 cart > snapshot passed, 2 cart victim failed")
			checked{all.Suite, t, "world.test.js#"}.survivesHang("fine", "hangs")
		})
	}
}
