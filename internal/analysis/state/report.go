package state

import (
	"neuroflake/internal/analysis/flow"
	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/core"
)

// Report is what one test shares with others.
type Report struct {
	Dependencies []Dependency
	// Races holds what the test reads or sets while a parallel test sets it.
	Races []Dependency
	// Leaks holds the changes that the test leaves behind, of state that can decide some test.
	Leaks []Access
	// Restored is the last change that the test undoes, or nil.
	Restored *Access
	// Reads holds those of static fields that can change.
	Reads     []Access
	Resources []Resource
	Wiring    Wiring
}

// Role is the part that a test plays in an order dependency.
type Role uint8

// The roles.
const (
	Victim       Role = iota // It fails after another test.
	Brittle                  // It fails unless another test has run.
	SelfPolluter             // It fails when it runs a second time.
)

// Dependency is a read that can fail a test, and that no reset shields from what tests leave behind.
type Dependency struct {
	// Access is the read. Its strength is that of the whole dependency.
	Access
	Role Role
	// Assertion is where the test would fail.
	Assertion *flow.Site
	// Root is the write that is to blame or, when there are several, the field.
	Root core.Span
	// Writer is the other test that is most surely to blame, and Writers holds the indices of the likeliest few.
	Writer  *ir.Test
	Writers []int
	// Sure is set when every step from the write to the failure was seen.
	Sure bool
	// Widespread is set when many tests come upon the state deep in the code under test. Their suite passes, so it seldom decides any.
	Widespread bool
}

// Report returns what the test at the given index shares.
func (a *Analysis) Report(test int) *Report {
	o, module := &a.outcomes[test], a.tests[test].Class.File.Module
	report := &Report{Races: a.racesOf(test), Restored: o.restored, Resources: o.resources, Wiring: o.wiring}
	for i := range o.leaks {
		w := &o.leaks[i]
		// Libraries read settings, and classes that were not given read their own state, unseen.
		isUnseen := w.root.kind == settingRoot || w.root.kind == foreignRoot || w.root.kind == mockRoot
		if w.change == latches && !w.chosen {
			continue
		}
		if isUnseen || a.observed[audience{State: State{root: w.root, part: w.part}, module: module}] && (w.Phase == flow.Body || !isTestField(w.State())) {
			leak := w.Access
			leak.Strength = w.weight()
			report.Leaks = append(report.Leaks, leak)
		}
	}
	for i := range o.reads {
		r := &o.reads[i]
		if r.root.kind == staticRoot && (r.key == variable || a.writers[audience{State: State{r.root, r.part, anyKey}, module: module}] != nil) {
			report.Reads = append(report.Reads, r.Access)
		}
		if r.reach != unused {
			report.Dependencies = a.appendDependencies(report.Dependencies, test, r)
		}
	}
	return report
}

func isTestField(s State) bool {
	return s.root.kind == instanceRoot || s.root.field != nil && s.root.field.Class.File.TestCode
}
