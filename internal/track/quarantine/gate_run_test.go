package quarantine

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"neuroflake/internal/project/checkout"
	"neuroflake/internal/track/history"
	"neuroflake/internal/track/testreport"
)

// The files in testdata/runs are the output of Surefire 3.5.5, Gradle 9.3.1, pytest 9, Jest 30, Vitest 4, nextest and cargo.
func runFile(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", "runs", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// decideWithAllExcused quarantines each failed test, so that only the run's own failures can block.
func decideWithAllExcused(t *testing.T, gate Gate, reports []*testreport.Report, log string) *Decision {
	t.Helper()
	gate.List = &List{}
	if gate.Project == nil {
		gate.Project = &checkout.Checkout{Root: t.TempDir()}
	}
	for _, report := range reports {
		locator := report.Locator(gate.Project, "")
		for _, test := range report.Tests {
			key := history.KeyOf(test, locator.Place(t.Context(), test))
			entry := &Entry{Test: key.ID, Module: key.Module, Cases: []string{key.Case}, Deadline: "2030-01-31"}
			for _, failure := range test.Failures() {
				entry.Signatures = append(entry.Signatures, failure.Signature())
			}
			gate.List.Entries = append(gate.List.Entries, entry)
		}
	}
	for _, report := range reports {
		gate.Add(t.Context(), report)
	}
	if log != "" {
		gate.AddLog("build.log", log)
	}
	return gate.Decide()
}

func checkDecision(t *testing.T, d *Decision, blocks, unverified string) {
	t.Helper()
	if d.Passed != (blocks == "") || !strings.Contains(fmt.Sprint(d.Blocking), blocks) {
		t.Errorf("blocking %+v, want %q", d.Blocking, blocks)
	}
	if got := strings.Join(d.Unverified, "\n"); d.Passed && ((got == "") != (unverified == "") || !strings.Contains(got, unverified)) {
		t.Errorf("unverified %q, want %q", got, unverified)
	}
}

func TestFailedTestsMustExplainTheLog(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		reports, log string
		// more is appended to the log.
		more               string
		code               int
		blocks, unverified string
	}{
		{reports: "maven-a maven-b", log: "maven-two-modules", code: 1, unverified: "later goals"},
		{reports: "maven-a", log: "maven-two-modules", code: 1, blocks: "counts 3 failures, and the reports show 2"},
		{reports: "maven-b", log: "maven-crash", code: 1, blocks: "forked VM terminated"},
		{reports: "maven-a maven-b", log: "maven-two-modules", code: 1, more: "[ERROR] Plugin x:y:1 could not be resolved -> [Help 2]", blocks: "Plugin x:y:1"},
		{reports: "gradle-retried", log: "gradle-retried", code: 1, unverified: "--continue"},
		{reports: "gradle-retried", log: "gradle-many-failures", code: 1, blocks: ":b:test failed: There are test sources"},
		{reports: "gradle-retried", log: "gradle-many-failures", code: 1, blocks: ":c:test failed: Could not resolve"},
		{reports: "gradle-retried", log: "gradle-many-failures", code: 1, blocks: ":d:test failed: Test process"},
		{reports: "gradle-retried", log: "gradle-many-failures", code: 1, blocks: ":a:checkstyleTest failed"},
		{reports: "gradle-retried", log: "gradle-nothing-discovered", blocks: "did not discover"},
		{reports: "gradle-retried", log: "gradle-unresolved", blocks: "Checkstyle"},
		{reports: "pytest.xml", log: "pytest-plain", code: 1},
		{reports: "pytest.xml", log: "pytest-covered", code: 1},
		{reports: "pytest.xml", log: "pytest-plain", code: 1, more: "make: *** [Makefile:2: test] Error 1"},
		{reports: "pytest.xml", log: "pytest-plain", code: 1, more: "RuntimeError: 3 sockets are open", blocks: "3 sockets"},
		{reports: "pytest.xml", log: "pytest-plain", code: 100, blocks: "exit code 100"},
		{reports: "pytest.xml", log: "pytest-coverage", code: 1, blocks: "Required test coverage"},
		{reports: "pytest.xml", log: "pytest-quiet-coverage", code: 1, blocks: "Required test coverage"},
		{reports: "pytest.xml", log: "pytest-exit", code: 1, blocks: "db down"},
		{reports: "pytest.xml", log: "pytest-quiet-exit", code: 1, blocks: "db down"},
		{reports: "pytest.xml", code: 1, unverified: "--log"},
		{reports: "pytest.xml", code: 1, more: "collected 2 items", blocks: "does not show"},
		{reports: "jest.xml", log: "jest-plain", code: 1},
		{reports: "jest.xml", log: "jest-plain", code: 1, more: "npm error Lifecycle script `test` failed with error:"},
		{reports: "jest.xml", log: "jest-plain", code: 1, more: "Error: Jest: Got error running globalTeardown", blocks: "globalTeardown"},
		{reports: "jest.xml", log: "jest-bail", code: 1, blocks: "stopped early"},
		{reports: "jest.xml", log: "jest-coverage", code: 1, blocks: "threshold"},
		{reports: "jest.xml", log: "jest-not-loaded", code: 1, blocks: "./broken.test.js"},
		{reports: "jest.xml", log: "jest-teardown", code: 1, blocks: "./down.test.js"},
		{reports: "vitest.xml", log: "vitest-plain", code: 1},
		{reports: "vitest.xml", log: "vitest-coverage", code: 1, unverified: "reportOnFailure"},
		{reports: "vitest.xml", log: "vitest-threshold", code: 1, blocks: "threshold"},
		{reports: "vitest.xml", log: "vitest-bail", code: 1, blocks: "stopped early"},
		{reports: "vitest.xml", log: "vitest-unhandled", code: 1, blocks: "unhandled error"},
		{reports: "vitest.xml", log: "vitest-unhandled", code: 1, blocks: "counts 2 failures"},
		{reports: "nextest.xml", log: "nextest-plain", code: 100},
		{reports: "nextest.xml", code: 101, blocks: "exit code 101"},
		{reports: "nextest.xml", log: "nextest-failfast", code: 100, blocks: "1 of 4"},
		{reports: "nextest.xml", log: "cargo-plain"},
		{reports: "nextest.xml", log: "cargo-stop", unverified: "--no-fail-fast"},
	} {
		t.Run(c.reports+" "+c.log, func(t *testing.T) {
			t.Parallel()
			var reports []*testreport.Report
			for name := range strings.FieldsSeq(c.reports) {
				for report, err := range testreport.Find([]string{filepath.Join("testdata", "runs", name)}).Reports(nil) {
					if err != nil {
						t.Fatal(err)
					}
					reports = append(reports, report)
				}
			}
			log := c.more
			if c.log != "" {
				log = runFile(t, c.log+".log") + "\n" + c.more
			}
			checkDecision(t, decideWithAllExcused(t, Gate{ExitCode: c.code}, reports, log), c.blocks, c.unverified)
		})
	}
}

func TestRunsThatTheReportsAloneDecide(t *testing.T) {
	t.Parallel()
	const (
		failed  = `<testsuite><testcase classname="p.A" name="a"><failure message="late"/></testcase></testsuite>`
		retried = `<testsuite><testcase classname="p.A" name="a"><flakyFailure message="late"/></testcase></testsuite>`
		task    = "Execution failed for task ':%s:test'.\n> There were failing tests. See the report at: file:///x\n"
	)
	goRun := func(afterTests string) string {
		return strings.NewReplacer("A:", `{"Package":"m","Action":`, "T:", `,"Test":`, "O:", `,"Output":`, ";", "}\n").Replace(
			`A:"run"T:"TestGo";A:"output"T:"TestGo"O:"late\n";A:"fail"T:"TestGo";A:"output"O:"FAIL\n";A:"output"O:"` + afterTests + `\n";A:"output"O:"FAIL\tm\t0.1s\n";A:"fail";`)
	}
	for name, c := range map[string]struct {
		report, log, source string
		gate                Gate
		blocks, unverified  string
	}{
		"a retried test explains no exit code": {report: retried, gate: Gate{ExitCode: 1}, blocks: "passed on a retry"},
		"a clean exit needs no log":            {report: failed, gate: Gate{ExitedCleanly: true}},
		"the task of the excused test":         {report: failed, log: fmt.Sprintf(task, "a"), gate: Gate{ExitCode: 1}, unverified: "--continue"},
		"the task of another module":           {report: failed, log: fmt.Sprintf(task, "b"), gate: Gate{ExitCode: 1}, blocks: ":b:test"},
		"two tasks and one report":             {report: failed, log: fmt.Sprintf(task+task, "a", "a:b"), gate: Gate{ExitCode: 1}, blocks: ":a:b:test"},
		"a teardown that complains":            {report: goRun("leak check: a goroutine outlived the tests"), gate: Gate{ExitCode: 1}, blocks: "leak check"},
		"a teardown with its own exit code":    {report: goRun("exit status 3"), gate: Gate{ExitCode: 1}, blocks: "exit status 3"},
		"a package without sources":            {report: goRun("stopped the database"), gate: Gate{ExitCode: 1}, unverified: "TestMain"},
		"a package with a TestMain":            {report: goRun(""), source: "func TestGo() {}\nfunc TestMain() {}", gate: Gate{ExitCode: 1}, unverified: "TestMain"},
		"a package without one":                {report: goRun("coverage: 50% of statements"), source: "func TestGo() {}", gate: Gate{ExitCode: 1}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c.gate.Project = &checkout.Checkout{Root: t.TempDir()}
			for file, text := range map[string]string{"go.mod": "module m", "m_test.go": c.source} {
				if err := os.WriteFile(c.gate.Project.Abs(file), []byte(text), 0o666); err != nil {
					t.Fatal(err)
				}
			}
			report, err := testreport.Read("a/build/test-results/test/r.xml", strings.NewReader(c.report))
			if err != nil {
				t.Fatal(err)
			}
			checkDecision(t, decideWithAllExcused(t, c.gate, []*testreport.Report{report}, c.log), c.blocks, c.unverified)
		})
	}
}

func TestNoRetryExcusesTheseFailures(t *testing.T) {
	t.Parallel()
	race := `<testsuite><testcase classname="m" name="TestA"><failure>WARNING: DATA RACE</failure></testcase><testcase classname="m" name="TestA"/></testsuite>`
	for blocks, text := range map[string]string{
		"data race":     race,
		"torn down":     runFile(t, "maven-a/TEST-kiln.AfterAlwaysTest.xml"),
		"a name of its": runFile(t, "gradle-retried/TEST-loom.RowsTest.xml"),
	} {
		report, err := testreport.Read("r", strings.NewReader(text))
		if err != nil {
			t.Fatal(err)
		}
		gate := Gate{List: &List{}, Project: &checkout.Checkout{Root: t.TempDir()}, AllowRetried: true}
		gate.Add(t.Context(), report)
		checkDecision(t, gate.Decide(), blocks, "")
	}
}
