package rerun

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"neuroflake/features"
	"neuroflake/internal/base/interval"
	"neuroflake/internal/core"
	"neuroflake/internal/track/testreport"
)

// schema is the version of the JSON forms of Report and Plan.
const schema = 1

// Report is the result of a rerun.
type Report struct {
	Schema  int      `json:"schema"`
	Results []Result `json:"results"`
	// NotReached lists the tests that never ran, riskiest first.
	NotReached []Unreached `json:"not_reached"`
	// Stopped is "budget" or "interrupt" when one of those ended the work.
	Stopped string  `json:"stopped,omitempty"`
	Seed    int     `json:"seed"`
	Seconds float64 `json:"seconds"`
	// RunnerSeconds is the part of Seconds in which a runner or a compiler was at work.
	RunnerSeconds float64 `json:"runner_seconds"`
}

// Count returns the number of results with a verdict.
func (r *Report) Count(verdict core.Verdict) int {
	count := 0
	for i := range r.Results {
		if r.Results[i].Verdict == verdict {
			count++
		}
	}
	return count
}

// Check fails unless every verdict is STABLE, and the work was neither interrupted nor all out of reach.
func (r *Report) Check() error {
	unsound, open := r.Count(core.Flake)+r.Count(core.Broken), r.Count(core.Inconclusive)
	failed := slices.ContainsFunc(r.Results, func(result Result) bool { return len(result.Failures) > 0 })
	switch {
	case r.Stopped == "interrupt":
		return errors.New("interrupted")
	case unsound > 0 && open > 0:
		return fmt.Errorf("%d of %d tests are FLAKE or BROKEN, and %d more got no verdict", unsound, len(r.Results), open)
	case unsound > 0:
		return fmt.Errorf("%d of %d tests are FLAKE or BROKEN", unsound, len(r.Results))
	case open > 0 && !failed && r.Stopped == "budget":
		return fmt.Errorf("no test failed, but the budget ended before %d of %d had a verdict", open, len(r.Results))
	case open > 0:
		return fmt.Errorf("no test was shown to be flaky or broken, but %d of %d got no verdict", open, len(r.Results))
	case len(r.Results) == 0 && len(r.NotReached) > 0:
		return errors.New("the budget ran out before any test ran")
	}
	return nil
}

// Subject identifies a test, and says what was expected of it.
type Subject struct {
	ID     string `json:"id"`
	File   string `json:"file,omitempty"`
	Module string `json:"module,omitempty"`
	Runner string `json:"runner,omitempty"`
	// Risk includes what Earlier shows. It is absent without a prediction.
	Risk           float64        `json:"risk,omitempty"`
	PredictedCause features.Class `json:"predicted_cause,omitempty"`
	Earlier        *Earlier       `json:"earlier,omitempty"`
}

// Earlier is what the history held about a test before this rerun.
type Earlier struct {
	StaticRisk float64 `json:"static_risk,omitempty"`
	Runs       int     `json:"runs"`
	Failures   int     `json:"failures"`
	Flakes     int     `json:"flakes"`
	// Causes were confirmed by an earlier rerun.
	Causes []core.Cause `json:"causes,omitempty"`
	// Seconds is the mean duration of a run.
	Seconds float64 `json:"seconds"`
}

// Unreached is a test that never ran.
type Unreached struct {
	Subject
	Reason string `json:"reason"`
}

// Result is the evidence about one test.
type Result struct {
	Subject
	Verdict core.Verdict `json:"verdict"`
	Reason  string       `json:"reason"`
	// Passes and Runs count the isolated runs, and FailureRate bounds their rate of failure.
	Passes      int            `json:"passes"`
	Runs        int            `json:"runs"`
	FailureRate interval.Range `json:"failure_rate"`
	Causes      []core.Cause   `json:"causes"`
	// CauseIsGuess is true when no experiment showed a cause, and Causes holds only the default.
	CauseIsGuess bool           `json:"cause_is_guess"`
	Findings     []Finding      `json:"findings"`
	Conditions   []Condition    `json:"conditions"`
	Failures     []FailureGroup `json:"failures"`
	// Reproduce is the likeliest way to see the test fail, or else runs it alone.
	Reproduce string `json:"reproduce,omitempty"`
	// Attempts are the isolated runs, for the history.
	Attempts []testreport.Attempt `json:"-"`
}

// OnlyLacksRuns recognises the many tests of a search that passed until its budget ended.
func (r *Result) OnlyLacksRuns() bool {
	return r.Verdict == core.Inconclusive && r.Runs > 0 && len(r.Failures) == 0 && strings.Contains(r.Reason, ranOut+" after ")
}

// Strength grades the evidence for a cause.
type Strength string

// The strengths.
const (
	Strong   Strength = "strong"
	Moderate Strength = "moderate"
	Guess    Strength = "guess"
)

// Finding is the evidence for one cause.
type Finding struct {
	Cause    core.Cause `json:"cause"`
	Strength Strength   `json:"strength"`
	Evidence string     `json:"evidence"`
	// P is the chance of so clear a difference if the condition did not matter. A guess has none.
	P float64 `json:"p_value,omitempty"`
	// Polluters make the test fail when they run first, and Needs make it pass.
	Polluters []string `json:"polluters,omitempty"`
	Needs     []string `json:"needs,omitempty"`
	Reproduce string   `json:"reproduce,omitempty"`
}

// Condition counts the runs of a test under one condition.
type Condition struct {
	// Experiment is empty for runs alone.
	Experiment core.Cause `json:"experiment,omitempty"`
	Name       string     `json:"name"`
	Runs       int        `json:"runs"`
	Failures   int        `json:"failures"`
	// Note explains runs that did not count or could not be made.
	Note string `json:"note,omitempty"`
	// unproven counts the failures that our instruments may have caused.
	unproven int
}

// FailureGroup holds the failures that share a signature.
type FailureGroup struct {
	Signature string `json:"signature"`
	// Message and Text are those of the first failure.
	Message    string   `json:"message"`
	Text       string   `json:"text"`
	Count      int      `json:"count"`
	Conditions []string `json:"conditions"`
	Reproduce  string   `json:"reproduce"`

	first *testreport.Failure
}
