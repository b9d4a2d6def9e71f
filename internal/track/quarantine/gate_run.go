package quarantine

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"neuroflake/internal/core"
	"neuroflake/internal/track/buildlog"
	"neuroflake/internal/track/testreport"
)

// This file asks whether the failed tests explain all that the runner says has failed.
// Whether those tests are excused is a separate question.

// shownFailures sums up the failures in the reports.
type shownFailures struct {
	// entries counts them as the runners do, and setups those of classes and files.
	entries, setups int
	// folders and dialects are those of the reports with a failure.
	folders  map[string]bool
	dialects map[testreport.Dialect]bool
	// lasting is true when some test did not pass on a retry.
	lasting bool
}

func (s *shownFailures) add(report *testreport.Report) {
	s.entries += report.FailureEntries
	for _, test := range report.Tests {
		if outcome := test.Outcome(); outcome == core.Passed || outcome == core.Skipped {
			continue
		}
		if s.folders == nil {
			s.folders, s.dialects = map[string]bool{}, map[testreport.Dialect]bool{}
		}
		s.folders["/"+filepath.ToSlash(filepath.Dir(report.Path))+"/"], s.dialects[report.Dialect] = true, true
		s.lasting = s.lasting || !test.PassedInTheEnd()
		if test.Setup {
			s.setups++
		}
	}
}

// explainsExit reports whether a runner of the failed tests exits with a code when only tests fail.
func (s *shownFailures) explainsExit(code int) bool {
	for dialect := range s.dialects {
		if dialect.MeansFailedTests(code) {
			return true
		}
	}
	return false
}

// selfExplaining reports whether the reports tell of every failure of their run, as those of Go do.
func (s *shownFailures) selfExplaining() bool {
	return len(s.dialects) == 1 && s.dialects[testreport.GoTest]
}

var moduleOutput = regexp.MustCompile(`./(?:target|build)/`)

// lacksModule reports whether every failure is known to lie in another module.
func (s *shownFailures) lacksModule(module string) bool {
	for folder := range s.folders {
		if !moduleOutput.MatchString(folder) || strings.Contains(folder, "/"+module+"/") {
			return false
		}
	}
	return module != ""
}

type namedLog struct {
	name string
	*buildlog.Account
}

// AddLog takes the output of the build that wrote the reports.
func (g *Gate) AddLog(name, log string) {
	g.logs = append(g.logs, namedLog{name, buildlog.Read(log)})
}

// addRun takes what a report says of its run as a whole.
func (g *Gate) addRun(ctx context.Context, report *testreport.Report) {
	for _, problem := range report.Problems {
		g.Block(report.Path, problem.String())
	}
	g.shown.add(report)
	g.judgeTeardowns(ctx, report)
}

func (g *Gate) noteUnverified(text string) {
	if !slices.Contains(g.decision.Unverified, text) {
		g.decision.Unverified = append(g.decision.Unverified, text)
	}
}

func (g *Gate) noteSetup(excused *testreport.Test) {
	if excused.Setup && !excused.PassedInTheEnd() {
		g.noteUnverified("the tests of " + core.ContainerOf(excused.ID) + " did not run, if it was their set-up that failed")
	}
}

func (g *Gate) judgeTeardowns(ctx context.Context, report *testreport.Report) {
	for _, teardown := range report.Teardowns {
		if i := slices.IndexFunc(teardown.Output, buildlog.SpeaksOfFailure); i >= 0 {
			g.Block(report.Path, fmt.Sprintf("%s failed after its tests too: %s", teardown.Package, teardown.Output[i]))
		}
	}
	if report.Dialect != testreport.GoTest {
		return
	}
	checked := map[string]bool{}
	for _, test := range report.Tests {
		// A retry that passed has run TestMain to its end.
		importPath := core.ContainerOf(test.ID)
		if test.Outcome().Unsuccessful() && !checked[importPath] {
			checked[importPath] = true
			if g.Project.MayHaveTestMain(ctx, test.ID) {
				g.noteUnverified(buildlog.UnverifiedTestMain(importPath))
			}
		}
	}
}

// judgeRun blocks on each failure of the run that the failed tests do not explain.
func (g *Gate) judgeRun() {
	var steps []buildlog.Step
	var setups []string
	counted := 0
	for _, log := range g.logs {
		g.judgeLog(log)
		steps, setups, counted = append(steps, log.Steps...), append(setups, log.FailedSetups...), counted+log.FailedTests
	}
	if len(setups) > g.shown.setups {
		g.Block("", "the log has test files that failed to run, and the reports lack some: "+strings.Join(setups, ", "))
	}
	if counted > g.shown.entries {
		g.Block("", fmt.Sprintf("the log counts %d failures, and the reports show %d: a report is missing or stale", counted, g.shown.entries))
	} else if counted == 0 {
		g.judgeUncountedSteps(steps)
	}
	g.judgeExit(len(steps) > 0, counted > 0)
}

func (g *Gate) judgeLog(log namedLog) {
	for _, fault := range log.Faults {
		g.Block(log.name, fault)
	}
	mayHaveFailed := g.ExitCode != 0 || g.shown.lasting && !g.ExitedCleanly
	// A fault often raises alarms of its own.
	if mayHaveFailed && len(log.Faults) == 0 {
		for _, alarm := range log.Alarms {
			g.Block(log.name, "no failed test explains this line: "+alarm)
		}
	}
	for _, text := range log.Unverified {
		g.noteUnverified(text)
	}
}

// judgeUncountedSteps is for a log without counts of tests: each failed step needs a folder of reports with a failure.
func (g *Gate) judgeUncountedSteps(steps []buildlog.Step) {
	for i, step := range steps {
		if i >= len(g.shown.folders) || g.shown.lacksModule(step.Module) {
			g.Block("", fmt.Sprintf("tests failed in %s, and no report shows them", step.Name))
		}
	}
}

func (g *Gate) judgeExit(logBlamesTests, logCountsTests bool) {
	code, shown := g.ExitCode, &g.shown
	switch {
	case code != 0 && len(shown.dialects) > 0 && !shown.explainsExit(code):
		g.Block("", fmt.Sprintf("the runner's exit code %d is not that of failed tests", code))
	case len(g.decision.Blocking) > 0:
	case code != 0 && len(shown.dialects) == 0:
		g.Block("", fmt.Sprintf("the runner exited with %d, but the reports show no failure", code))
	case logBlamesTests || shown.selfExplaining() || g.ExitedCleanly:
	case code != 0 && !shown.lasting:
		g.Block("", fmt.Sprintf("the runner exited with %d, though every failed test passed on a retry", code))
	case code != 0 && len(g.logs) > 0:
		g.Block("", fmt.Sprintf("the runner exited with %d, and the log does not show that failed tests were the reason; give all of its output, stderr too", code))
	case shown.lasting && !logCountsTests:
		g.noteUnverified("without the runner's output in --log, nothing shows whether the runner also failed for another reason, or stopped early")
	}
}
