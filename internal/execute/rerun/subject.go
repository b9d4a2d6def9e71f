package rerun

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"neuroflake/internal/base/interval"
	"neuroflake/internal/core"
	"neuroflake/internal/execute/runner"
	"neuroflake/internal/track/testreport"
)

const (
	// Alone is the name of the condition of isolated runs.
	Alone       = "alone"
	controlName = "alone, as a control"
)

// tally counts results.
type tally struct{ passes, failures int }

func (t tally) runs() int { return t.passes + t.failures }

func (t tally) of(status core.Outcome) int {
	if status == core.Passed {
		return t.passes
	}
	return t.failures
}

func (t *tally) add(status core.Outcome) {
	switch status {
	case core.Passed:
		t.passes++
	case core.Failed:
		t.failures++
	}
}

// subject is a test under investigation, with all that was seen of it.
type subject struct {
	Candidate
	module *module

	isolated, overall tally
	attempts          []testreport.Attempt
	// alone lists the results of the isolated runs and the controls, in order.
	alone []core.Outcome
	// held has the aborted runs so far. They count as failures once the test has shown that it can pass.
	held []runner.Summary
	// slowest is the longest process in which it passed alone.
	slowest time.Duration
	// firstDifferedIn is the experiment in which it first contradicted its earlier results.
	firstDifferedIn *core.Cause

	// unusable says why it cannot be run or judged, and cutShort why work on it ended early.
	unusable, cutShort               string
	tried, unbatched                 bool
	probed, diagnosed, replayChecked bool
	// failedIn is the first run of a class or suite in which it failed.
	failedIn *companyRun
	// unfaithful is set when the test behaves otherwise in a replayed JVM.
	unfaithful error

	conditions []Condition
	failures   []FailureGroup
	findings   []Finding
}

func (t *subject) isFlaky() bool { return t.overall.passes > 0 && t.overall.failures > 0 }

func (t *subject) row(experiment core.Cause, name string) *Condition {
	i := slices.IndexFunc(t.conditions, func(c Condition) bool { return c.Name == name })
	if i < 0 {
		i, t.conditions = len(t.conditions), append(t.conditions, Condition{Experiment: experiment, Name: name})
	}
	return &t.conditions[i]
}

// observe records a pass or a failure under a condition.
func (t *subject) observe(c condition, outcome runner.Summary, reproduce func() string) {
	row := t.row(c.experiment, c.name)
	row.Runs++
	t.overall.add(outcome.Status)
	if outcome.Recovered {
		t.overall.passes++
		row.Note = "failed, then passed when the runner itself retried it"
	}
	if c.experiment == "" {
		t.alone = append(t.alone, outcome.Status)
	}
	if t.isFlaky() && t.firstDifferedIn == nil {
		t.firstDifferedIn = &c.experiment
	}
	if outcome.Status == core.Failed {
		row.Failures++
		t.groupFailure(c, outcome.Failure, reproduce)
	}
}

func (t *subject) groupFailure(c condition, failure *testreport.Failure, reproduce func() string) {
	signature := failure.Signature()
	i := slices.IndexFunc(t.failures, func(group FailureGroup) bool { return group.Signature == signature })
	if i < 0 {
		i = len(t.failures)
		t.failures = append(t.failures, FailureGroup{Signature: signature, Message: failure.Headline(), Text: failure.Text, Reproduce: reproduce(), first: failure})
	}
	group := &t.failures[i]
	group.Count++
	if !slices.Contains(group.Conditions, c.name) {
		group.Conditions = append(group.Conditions, c.name)
	}
}

// addFinding also gives the finding's command, which is the narrowest known, to the failures that needed its condition.
func (t *subject) addFinding(finding Finding, conditionName string) {
	t.findings = append(t.findings, finding)
	for i, group := range t.failures {
		if slices.Contains(group.Conditions, conditionName) && !slices.Contains(group.Conditions, Alone) {
			t.failures[i].Reproduce = finding.Reproduce
		}
	}
}

func (t *subject) hasFinding(cause core.Cause) bool {
	return slices.ContainsFunc(t.findings, func(f Finding) bool { return f.Cause == cause })
}

// verdict needs runs isolated runs and a finished probe for anything but FLAKE.
func (t *subject) verdict(runs int) (core.Verdict, string) {
	switch {
	case t.isFlaky():
		return core.Flake, t.flakeReason()
	case t.unusable != "":
		return core.Inconclusive, t.unusable
	case t.isolated.runs() < runs:
		return core.Inconclusive, fmt.Sprintf("%s after %d of %d runs", cmp.Or(t.cutShort, "stopped"), t.isolated.runs(), runs)
	case !t.probed:
		return core.Inconclusive, cmp.Or(t.cutShort, "stopped") + " before the experiments that a verdict needs"
	case t.isolated.passes == 0:
		return core.Broken, "failed in every run"
	}
	return core.Stable, "passed in every run"
}

func (t *subject) flakeReason() string {
	reason := "both passed and failed alone"
	if cause := *t.firstDifferedIn; cause != "" && t.isolated.failures == 0 {
		reason = "passed alone, but failed in the " + string(cause) + " experiment"
	} else if cause != "" && t.isolated.passes == 0 {
		reason = "failed alone, but passed in the " + string(cause) + " experiment"
	}
	if !t.diagnosed && t.cutShort != "" {
		reason += "; " + t.cutShort + " before all causes were tried"
	}
	return reason
}

func (t *subject) result(runs int) Result {
	r := Result{Subject: t.subject(), Passes: t.isolated.passes, Runs: t.isolated.runs(), Attempts: t.attempts,
		FailureRate: interval.Wilson(t.isolated.failures, t.isolated.runs()), Causes: []core.Cause{},
		Findings: append([]Finding{}, t.findings...), Conditions: append([]Condition{}, t.conditions...), Failures: append([]FailureGroup{}, t.failures...)}
	r.Verdict, r.Reason = t.verdict(runs)
	slices.SortStableFunc(r.Failures, func(a, b FailureGroup) int { return b.Count - a.Count })
	for _, finding := range r.Findings {
		r.Causes = append(r.Causes, finding.Cause)
		r.CauseIsGuess = finding.Strength == Guess
		if r.Passes > 0 {
			r.Reproduce = cmp.Or(r.Reproduce, finding.Reproduce)
		}
	}
	for _, group := range r.Failures {
		r.Reproduce = cmp.Or(r.Reproduce, group.Reproduce)
	}
	if r.Reproduce == "" && t.Runner != nil {
		r.Reproduce = t.Runner.Command(runner.Request{ID: t.ID})
	}
	return r
}
