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

// subject is a test under investigation.
type subject struct {
	Candidate
	module *module
	evidence

	// cutShort says why work on it ended early.
	cutShort                 string
	tried, probed, diagnosed bool
	// underTool makes its build tool run it in place of our launcher, and whyUnderTool says what forced that.
	underTool       bool
	whyUnderTool    string
	launcherChecked bool
}

// evidence is all that was seen of a test.
type evidence struct {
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

	// unusable says why it cannot be run or judged, and doubt describes a failure that was not proven.
	unusable, doubt    string
	needsDeclaredOrder bool

	conditions []Condition
	failures   []FailureGroup
	findings   []Finding
	// weighed names the engine's findings that were compared with a control. likely is the first that fell short there.
	weighed []string
	likely  *Finding
}

func (t *subject) isFlaky() bool {
	return t.overall.passes > 0 && t.overall.failures > 0 && !t.needsDeclaredOrder
}

func (t *subject) contradictsItselfAlone() bool {
	return slices.Contains(t.alone, core.Passed) && slices.Contains(t.alone, core.Failed)
}

func (t *subject) row(experiment core.Cause, name string) *Condition {
	i := slices.IndexFunc(t.conditions, func(c Condition) bool { return c.Name == name })
	if i < 0 {
		i, t.conditions = len(t.conditions), append(t.conditions, Condition{Experiment: experiment, Name: name})
	}
	return &t.conditions[i]
}

// count records a result under a condition, and returns Passed, Failed, or Missing for one that does not count.
func (t *subject) count(cause core.Cause, name string, summary runner.Summary, reproduce func() string) core.Outcome {
	if summary.Status != core.Passed && summary.Status != core.Failed {
		t.row(cause, name).Note = notCounted + summary.Reason
		return core.Missing
	}
	t.observe(cause, name, summary, reproduce)
	return summary.Status
}

// observe records a pass or a failure under a condition. The cause is empty for a run alone.
func (t *subject) observe(cause core.Cause, name string, summary runner.Summary, reproduce func() string) {
	row := t.row(cause, name)
	row.Runs++
	t.overall.add(summary.Status)
	if summary.Recovered {
		t.overall.passes++
		row.Note = "failed, then passed when the runner itself retried it"
	}
	if cause == "" {
		t.alone = append(t.alone, summary.Status)
	}
	if t.isFlaky() && t.firstDifferedIn == nil {
		t.firstDifferedIn = &cause
	}
	if summary.Status == core.Failed {
		row.Failures++
		t.groupFailure(name, summary.Failure, reproduce)
	}
}

func (t *subject) groupFailure(conditionName string, failure *testreport.Failure, reproduce func() string) {
	signature := failure.Signature()
	i := slices.IndexFunc(t.failures, func(group FailureGroup) bool { return group.Signature == signature })
	if i < 0 {
		i = len(t.failures)
		t.failures = append(t.failures, FailureGroup{Signature: signature, Message: failure.Headline(), Text: failure.Text, Reproduce: reproduce(), first: failure})
	}
	group := &t.failures[i]
	group.Count++
	if !slices.Contains(group.Conditions, conditionName) {
		group.Conditions = append(group.Conditions, conditionName)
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

// guess returns the likeliest cause of a flake for which no experiment gave clear evidence.
func (t *subject) guess() Finding {
	switch {
	case t.likely != nil:
		return *t.likely
	case t.diagnosed:
		return Finding{Cause: core.Timing, Strength: Guess, Evidence: "only the default guess: no condition made a clear difference"}
	case *t.firstDifferedIn != "":
		return Finding{Cause: *t.firstDifferedIn, Strength: Guess, Evidence: "only the experiment in which it first did otherwise: there was no time to compare"}
	case len(t.expected()) > 0:
		return Finding{Cause: t.expected()[0], Strength: Guess, Evidence: "only the prediction: there was no time for its experiments"}
	}
	return Finding{Cause: core.Timing, Strength: Guess, Evidence: "only the default guess: there was no time for the experiments"}
}

func (t *subject) hasFinding(cause core.Cause) bool {
	return slices.ContainsFunc(t.findings, func(f Finding) bool { return f.Cause == cause })
}

// verdict needs runs isolated runs and a finished probe for anything but FLAKE.
func (t *subject) verdict(runs int) (core.Verdict, string) {
	switch {
	case t.isFlaky():
		return core.Flake, t.flakeReason()
	case t.needsDeclaredOrder:
		return core.Inconclusive, "it fails alone, and passes after the tests that its class declares to run before it"
	case t.unusable != "" || t.doubt != "":
		return core.Inconclusive, cmp.Or(t.unusable, t.doubt)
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
	for i, row := range r.Conditions {
		if row.unproven > 0 && row.Failures == 0 {
			r.Conditions[i].Note = fmt.Sprintf("%sfailures that no control bore out: %d", notCounted, row.unproven)
		}
	}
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
		r.Reproduce = t.Runner.Command(t.ID)
	}
	return r
}
