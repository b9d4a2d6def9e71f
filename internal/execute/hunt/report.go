package hunt

import (
	"errors"
	"fmt"

	"neuroflake/internal/core"
	"neuroflake/internal/track/testreport"
)

// schema is the version of a Report's JSON.
const schema = 1

// Stop is what ended a hunt early.
type Stop string

// The stops.
const (
	ByBudget    Stop = "budget"
	ByInterrupt Stop = "interrupt"
)

// Report is the result of a hunt. Paths are reached from the working folder.
type Report struct {
	Schema int `json:"schema"`
	// Tests counts the tests that ran, and Skipped those that their own framework skipped.
	Tests   int `json:"tests"`
	Skipped int `json:"skipped"`
	// Results has the flaky tests, and then the broken ones.
	Results []Result `json:"results"`
	// RootCauses has the one with the most tests first.
	RootCauses []RootCause `json:"root_causes"`
	// Unconfirmed lists the failures that have no proof.
	Unconfirmed []Unconfirmed `json:"unconfirmed"`
	// NotReached lists the tests that missed some or all of what was asked for.
	NotReached []Unreached `json:"not_reached"`
	Coverage   []Coverage  `json:"coverage"`
	Stopped    Stop        `json:"stopped,omitempty"`
	Seed       int         `json:"seed"`
	Seconds    float64     `json:"seconds"`

	// Survivors are the tests that went through every experiment and never failed. That does not make them stable.
	Survivors []Survivor `json:"-"`
}

// Test identifies a test.
type Test struct {
	ID     string `json:"id"`
	File   string `json:"file,omitempty"`
	Module string `json:"module"`
	Runner string `json:"runner"`
}

// Result is a test that is proven flaky or broken.
type Result struct {
	Test
	Verdict core.Verdict `json:"verdict"`
	Reason  string       `json:"reason"`
	Causes  []core.Cause `json:"causes"`
	// CauseIsGuess is true when the test fails by chance, and no experiment showed why.
	CauseIsGuess bool `json:"cause_is_guess"`
	// AlwaysFailsHere marks a flake that passed only in another hash order or with other timing, and never with nothing changed.
	AlwaysFailsHere bool      `json:"always_fails_here,omitempty"`
	Findings        []Finding `json:"findings"`
	Failures        []Failure `json:"failures"`
	// Reproduce is the first finding's line, or for a broken test one that runs it alone.
	Reproduce string `json:"reproduce"`

	// Attempt is its run in the survey, the only one under the build's own conditions.
	Attempt testreport.Attempt `json:"-"`
}

// Finding is the proof of one cause.
type Finding struct {
	Cause    core.Cause `json:"cause"`
	Evidence string     `json:"evidence"`
	// Polluters make the test fail when they run first, and Needs make it pass.
	Polluters []string `json:"polluters"`
	Needs     []string `json:"needs"`
	// Condition is what Reproduce changes, as its --under flag spells it.
	Condition string `json:"condition,omitempty"`
	// DelaySeconds is the least delay that was seen to fail the test.
	DelaySeconds float64 `json:"delay_seconds,omitempty"`
	// Failures of Runs fresh processes failed under the line, and ControlPasses passed without its condition.
	Failures      int    `json:"failures"`
	Runs          int    `json:"runs"`
	ControlPasses int    `json:"control_passes"`
	Reproduce     string `json:"reproduce"`
	// RootKey is the Key of its root cause.
	RootKey string `json:"-"`
}

// Failure is what a failing run said.
type Failure struct {
	Signature string `json:"signature"`
	Message   string `json:"message"`
	Text      string `json:"text"`
}

// Place is a line of source. Line is 0 when only the file is known.
type Place struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

// Where spells the place as editors read it.
func (p Place) Where() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d", p.File, p.Line)
}

// RootCause is one thing to mend, with the tests that it makes flaky.
type RootCause struct {
	Cause core.Cause `json:"cause"`
	Place
	Message string `json:"message"`
	// State names the field, property or file that carries an order dependency.
	State string `json:"state,omitempty"`
	// Origin is where the data that Place uses was made.
	Origin *Place   `json:"origin,omitempty"`
	Tests  []string `json:"tests"`
	// Evidence, Failure and Reproduce are those of its first test.
	Evidence  string `json:"evidence"`
	Failure   string `json:"failure"`
	Reproduce string `json:"reproduce"`
	// Key stays the same from one hunt to the next.
	Key string `json:"-"`
}

// Unconfirmed is a failure that did not come again, or whose proof the time did not allow.
type Unconfirmed struct {
	Test
	Condition string `json:"condition"`
	Message   string `json:"message"`
}

// Unreached is a test with the reason why it missed experiments.
type Unreached struct {
	Test
	Reason string `json:"reason"`
	// Experiments are the ones that it missed. They are absent for a test that never ran.
	Experiments []core.Cause `json:"experiments,omitempty"`
}

// Coverage says how far the experiments for one cause got.
type Coverage struct {
	Cause core.Cause `json:"cause"`
	// Exposed counts the tests that they can affect, and Covered those that went through them.
	Exposed int `json:"exposed"`
	Covered int `json:"covered"`
	// Conditions names what was tried.
	Conditions []string `json:"conditions"`
	// NotPossible names the runners that have no such experiment.
	NotPossible []string `json:"not_possible"`
}

// Survivor is a test that no experiment failed.
type Survivor struct {
	Test
	// Conditions names each that it passed under.
	Conditions []string
	Attempt    testreport.Attempt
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

// Check fails when a test is flaky or broken, or the hunt was interrupted.
func (r *Report) Check() error {
	switch {
	case len(r.Results) > 0:
		return fmt.Errorf("%d flaky and %d broken, of %d that ran", r.Count(core.Flake), r.Count(core.Broken), r.Tests)
	case r.Stopped == ByInterrupt:
		return errors.New("interrupted")
	}
	return nil
}
