// Package quarantine keeps the list of flaky tests whose known failures do not
// fail a build, and holds their owners to their deadlines.
package quarantine

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"neuroflake/internal/track/history"
	"neuroflake/internal/track/testreport"

	"neuroflake/internal/core"
)

// Entry excuses some failures of one test.
type Entry struct {
	Test   string `yaml:"test" json:"id"`
	Module string `yaml:"module,omitempty" json:"module,omitempty"`
	// Cases limits the entry to these parameter rows or subtests; "" is the test itself. None means all.
	Cases    []string   `yaml:"cases,omitempty" json:"cases,omitempty"`
	File     string     `yaml:"file,omitempty" json:"file,omitempty"`
	Category core.Cause `yaml:"category" json:"category"`
	Owner    string     `yaml:"owner" json:"owner"`
	// Deadline is the last day, in UTC, on which the entry holds.
	Deadline string `yaml:"deadline" json:"deadline"`
	Added    string `yaml:"added,omitempty" json:"added,omitempty"`
	Reason   string `yaml:"reason,omitempty" json:"reason,omitempty"`
	Evidence string `yaml:"evidence,omitempty" json:"evidence,omitempty"`
	// AnyFailure excuses failures of every kind, and makes Signatures needless.
	AnyFailure bool     `yaml:"any_failure,omitempty" json:"any_failure,omitempty"`
	Signatures []string `yaml:"signatures,omitempty" json:"signatures"`
}

// Name is the entry's test, with its module.
func (e *Entry) Name() string { return history.Key{ID: e.Test, Module: e.Module}.Name() }

// Covers reports whether the entry is for a test.
func (e *Entry) Covers(key history.Key) bool {
	if key.Case != "" && e.Test == key.ID+key.Case { // As release 1.0.0 named a case of a method whose name has spaces.
		key.ID, key.Case = e.Test, ""
	}
	return e.Test == key.ID && e.Module == key.Module && (len(e.Cases) == 0 || slices.Contains(e.Cases, key.Case))
}

func (e *Entry) recordedAs() []string {
	id, _ := testreport.SplitID(e.Test)
	return slices.Compact([]string{e.Test, id})
}

// DaysLeft is negative for an overdue entry.
func (e *Entry) DaysLeft(now time.Time) int {
	const day = 24 * 60 * 60
	// An invalid deadline gives the year 1, which is overdue.
	deadline, _ := time.Parse(time.DateOnly, e.Deadline)
	return int(deadline.Unix()/day - now.Unix()/day)
}

func (e *Entry) validate() error {
	var problems []error
	if !core.IsID(e.Test) {
		problems = append(problems, fmt.Errorf("the test %q is no id like package.Class#method", e.Test))
	}
	if len(e.Signatures) == 0 && !e.AnyFailure || slices.Contains(e.Signatures, "") {
		problems = append(problems, errors.New("it needs the signatures of the failures to excuse, which `neuroflake quarantine add` takes from the history; or else `any_failure: true`, which its --any-failure writes"))
	}
	return errors.Join(append(problems, checkCategory(e.Category), checkOwner(e.Owner), checkDeadline(e.Deadline))...)
}

// Categories names the causes that an entry may have, for people.
func Categories() string {
	return fmt.Sprintf("%s, %s, %s, %s, %s, %s", core.Ordering, core.EnvLeak, core.DataRace, core.Timing, core.Clock, core.HashOrder)
}

func checkCategory(category core.Cause) error {
	if slices.Contains(core.Causes(), category) {
		return nil
	}
	if category == "" {
		return fmt.Errorf("it needs a category: one of %s", Categories())
	}
	return fmt.Errorf("the category %q is not one of %s", category, Categories())
}

func checkDeadline(deadline string) error {
	if deadline == "" {
		return errors.New("it needs a deadline: a date like 2027-01-31")
	}
	if _, err := time.Parse(time.DateOnly, deadline); err != nil {
		return fmt.Errorf("the deadline %q is not a date like 2027-01-31", deadline)
	}
	return nil
}
