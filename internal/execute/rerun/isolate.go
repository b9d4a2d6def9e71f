package rerun

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/proc"
	"neuroflake/internal/execute/runner"
	"neuroflake/internal/track/testreport"
)

// hangFactor is how many times its slowest pass a test must have been given, for a hang to be its own failure. It is a judgement.
const hangFactor = 4

// isolate runs a test alone, once, and returns the runner's start-up time.
// If its module is not built yet it does only that, so that the scheduler can weigh the module again.
func (s *session) isolate(ctx context.Context, t *subject) (startUp time.Duration) {
	wasBuilt := t.module.built
	if !s.build(ctx, t) || !wasBuilt {
		return 0
	}
	s.spend(ctx, t, func(ctx context.Context) {
		s.announce(t, Alone)
		result, err := s.suiteOf(t).Execute(ctx, runner.Only(t.ID))
		if ctx.Err() != nil {
			return
		}
		switch {
		case err == nil:
			summary := result.Outcome(t.ID, 0)
			if result.Stopped && summary.Status == core.Passed {
				summary = runner.Summary{Status: core.Missing, Reason: result.Problem}
			}
			s.addIsolated(t, summary, result)
			startUp = max(result.Elapsed-summary.Duration, 0)
			if !result.Stopped {
				s.checkLauncher(ctx, t)
			}
		case t.isLaunched() && errors.As(err, new(runner.Unavailable)):
			t.leaveLauncher(err.Error())
		default:
			s.giveUp(t, err)
		}
	})
	return startUp
}

// addIsolated records an isolated run. One that does not count ends the runs: it may hide a failure.
func (s *session) addIsolated(t *subject, summary runner.Summary, result *runner.Result) {
	t.tried = true
	switch {
	case summary.Status == core.Passed:
		for _, aborted := range t.held {
			t.countIsolated(aborted)
		}
		t.held, t.slowest = nil, max(t.slowest, result.Elapsed)
		t.countIsolated(summary)
	case summary.Status == core.Failed || summary.Status == core.Aborted && t.isToBlame(result.Stopped, result.Elapsed):
		t.countIsolated(summary)
	case summary.Status == core.Aborted:
		t.held = append(t.held, summary)
		neverLoads := len(result.Entries) > 0 && result.Entries[0].Unloaded
		if result.Stopped || neverLoads || len(t.held)+t.isolated.runs() >= s.Runs {
			t.unusable = summary.Reason
		}
	default:
		t.unusable = summary.Reason
	}
}

// isToBlame reports whether an aborted run is a failure: the test has passed, and in far less time than it was given.
func (t *subject) isToBlame(stopped bool, given time.Duration) bool {
	return t.isolated.passes > 0 && (!stopped || given > hangFactor*t.slowest)
}

func (t *subject) countIsolated(summary runner.Summary) {
	attempt := testreport.Attempt{Outcome: core.Passed, Duration: summary.Duration}
	if summary.Status != core.Passed {
		summary.Status, attempt.Outcome, attempt.Failure = core.Failed, core.Failed, summary.Failure
	}
	t.isolated.add(summary.Status)
	t.attempts = append(t.attempts, attempt)
	t.observe("", Alone, summary, func() string { return t.Runner.Command(t.ID) })
}

// isLaunched reports whether a test runs under a launcher of ours, in place of its build tool.
func (t *subject) isLaunched() bool {
	_, launched := t.module.suite.(runner.Launched)
	return launched && !t.underTool
}

// checkLauncher asks the build tool about a test whose isolated runs have ended without a pass.
// If the tool says otherwise, those runs may be of our launcher's making, and the test starts again under the tool.
func (s *session) checkLauncher(ctx context.Context, t *subject) {
	if !t.isLaunched() || t.launcherChecked || t.overall.passes > 0 || t.unusable == "" && t.isolated.runs() < s.Runs {
		return
	}
	s.announce(t, "under "+t.module.Name())
	result, err := toolSuite{t.module.suite}.Execute(ctx, runner.Plan{Steps: runner.Only(t.ID).Steps, Limits: proc.Limits{Timeout: s.timeout(t.module)}})
	if err != nil {
		t.leaveLauncher(err.Error())
		return
	}
	ours := core.Missing
	if t.isolated.failures > 0 || len(t.held) > 0 {
		ours = core.Failed
	}
	theirs := result.Outcome(t.ID, 0)
	switch {
	case ctx.Err() != nil:
		t.leaveLauncher("its failures were not checked under " + t.module.Name())
	case ours == core.Failed && theirs.Failure != nil, ours == core.Missing && theirs.Failure == nil && theirs.Status != core.Passed:
		t.launcherChecked = true
	default:
		detail := t.unusable
		if len(t.failures) > 0 {
			detail = t.failures[0].Message
		}
		t.leaveLauncher(fmt.Sprintf("the test behaves otherwise outside %s (%s)", t.module.Name(), detail))
		s.addIsolated(t, theirs, result)
	}
}

// leaveLauncher forgets all that was seen of a test, and runs it under its build tool from now on.
func (t *subject) leaveLauncher(reason string) {
	t.evidence, t.underTool, t.whyUnderTool = evidence{}, true, reason
}

// suiteOf returns what runs a test, within the limit for one process.
func (s *session) suiteOf(t *subject) runner.Suite {
	suite := t.module.suite
	if t.underTool {
		suite = toolSuite{suite}
	}
	return limitedSuite{suite, s.timeout(t.module)}
}

// limitedSuite gives each process a time limit.
type limitedSuite struct {
	runner.Suite
	timeout time.Duration
}

func (l limitedSuite) Execute(ctx context.Context, plan runner.Plan) (*runner.Result, error) {
	plan.Timeout = cmp.Or(plan.Timeout, l.timeout)
	return l.Suite.Execute(ctx, plan)
}

// toolSuite runs a Launched suite's tests through its build tool, which can set no condition and no order.
type toolSuite struct{ runner.Suite }

func (toolSuite) Abilities() runner.Ability { return 0 }

func (t toolSuite) Execute(ctx context.Context, plan runner.Plan) (*runner.Result, error) {
	return t.Suite.(runner.Launched).UnderTool(ctx, plan.Tests(), proc.Limits{Timeout: plan.Timeout})
}
