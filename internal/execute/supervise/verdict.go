package supervise

import (
	"fmt"
	"slices"

	"neuroflake/internal/core"
	"neuroflake/internal/track/history"
	"neuroflake/internal/track/triage"
)

// Ruling is what becomes of a test that failed.
type Ruling struct {
	// Excused says that the quarantine covers its failures. One that neither blocks nor is excused is an accepted flake.
	Blocks, Excused bool
	Reason          string
}

// Verdict is the answer to "may this build pass?".
type Verdict struct {
	Schema int  `json:"schema"`
	OK     bool `json:"ok"`
	// Reasons say why the build fails: the Faults, and then the tests that block it.
	Reasons []string `json:"reasons"`
	// Passed counts the tests that never failed.
	Passed  int `json:"passed"`
	Skipped int `json:"skipped"`
	// Each test that failed is in one list. Flaky has those that passed on a retry, and Excused those that the quarantine covers.
	Failed  []Failure `json:"failed"`
	Flaky   []Failure `json:"flaky"`
	Excused []Failure `json:"excused"`
	// Faults are the failures of the build outside its tests, and Errors is the triage of those that it can place.
	Faults     []string         `json:"faults"`
	Errors     []triage.Failure `json:"errors"`
	Notes      []string         `json:"notes"`
	Runner     string           `json:"runner"`
	Executions []Execution      `json:"executions"`
	// Tests has every test, for the formats that list them all.
	Tests []*Test `json:"-"`
}

// Failure is a test that failed at least once.
type Failure struct {
	history.Key
	Blocks bool   `json:"blocks"`
	Reason string `json:"reason"`
	// Attempts leaves out skips.
	Attempts      int  `json:"attempts"`
	PassedOnRetry bool `json:"passed_on_retry"`
	// The rest is of its first failure.
	File      string `json:"file,omitempty"`
	Line      int    `json:"line,omitempty"`
	Message   string `json:"message"`
	Signature string `json:"signature"`
	// Label and Evidence are from triage.
	Label    triage.Label `json:"label,omitempty"`
	Evidence []string     `json:"evidence"`
}

// Failed returns the tests that failed at least once.
func (b *Build) Failed() []*Test { return (&ledger{tests: b.Tests}).failed() }

// RanByModule counts the tests that ran.
func (b *Build) RanByModule() map[string]int {
	counts := map[string]int{}
	for _, test := range b.Tests {
		if !test.Setup && test.Outcome() != core.Skipped {
			counts[test.Key.Module]++
		}
	}
	return counts
}

// Verdict applies a rule to each test that failed.
func (b *Build) Verdict(runner string, rule func(*Test) Ruling, triaged []triage.Failure) *Verdict {
	v := &Verdict{Schema: 1, Reasons: append([]string{}, b.Faults...), Failed: []Failure{}, Flaky: []Failure{}, Excused: []Failure{}, Errors: []triage.Failure{},
		Faults: append([]string{}, b.Faults...), Notes: append([]string{}, b.Notes...), Runner: runner, Executions: append([]Execution{}, b.Executions...), Tests: b.Tests}
	labels := map[history.Key]triage.Failure{}
	for _, f := range slices.Backward(triaged) {
		labels[history.Key{ID: f.ID, Case: f.Case, Module: f.Module}] = f
	}
	for _, f := range triaged {
		if !core.IsID(f.ID) && f.File != "" {
			v.Errors = append(v.Errors, f)
		}
	}
	for _, test := range b.Tests {
		switch outcome := test.Outcome(); {
		case outcome == core.Skipped:
			v.Skipped++
		case outcome == core.Passed:
			v.Passed++
		case len(test.Failures()) > 0:
			v.add(test, rule(test), labels[history.Key{ID: test.ID, Case: test.Case, Module: test.Key.Module}])
		}
	}
	v.OK = len(v.Reasons) == 0
	return v
}

func (v *Verdict) add(test *Test, ruling Ruling, label triage.Failure) {
	first := test.Failures()[0]
	f := Failure{Key: test.Key, Blocks: ruling.Blocks, Reason: ruling.Reason, PassedOnRetry: !test.IsFailing(), File: test.Place.File,
		Message: first.Headline(), Signature: first.Signature(), Label: label.Label, Evidence: append([]string{}, label.Reasons...)}
	if label.File != "" {
		f.File, f.Line = label.File, label.Line
	}
	for _, attempt := range test.Attempts {
		if attempt.Outcome != core.Skipped {
			f.Attempts++
		}
	}
	list, verb := &v.Failed, "failed"
	if ruling.Excused {
		list = &v.Excused
	} else if f.PassedOnRetry {
		list, verb = &v.Flaky, "is flaky"
	}
	if *list = append(*list, f); f.Blocks {
		v.Reasons = append(v.Reasons, fmt.Sprintf("%s %s: %s", f.Name(), verb, f.Reason))
	}
}
