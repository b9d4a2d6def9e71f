// Package flow finds, in a linked program, the patterns that make tests flaky.
//
// It runs each test abstractly: set-up, body, the helpers that they call, and
// teardown. Values carry marks, such as "read from a clock", and rules fire when
// a mark reaches an assertion or when effects come in a risky order. The code
// under test is not run but summarised, and its summaries fade with distance.
package flow

import (
	"sync"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
)

// Analysis holds what is known about a whole program. It is safe for concurrent use.
type Analysis struct {
	table     *library.Table
	tests     []ir.Test
	initial   map[*ir.Field]value
	mutable   map[*ir.Field]bool
	summaries []*summary // By method ID; nil for a method that does nothing of note.
	polluters map[state]*writers
	machines  sync.Pool

	followsCalls bool
}

// New prepares the analysis of a program's tests. Without followCalls it sees only test code.
func New(p *ir.Program, tests []ir.Test, table *library.Table, followCalls bool) *Analysis {
	a := &Analysis{followsCalls: followCalls, table: table, tests: tests, summaries: make([]*summary, len(p.Methods))}
	a.surveyFields(p)
	if followCalls {
		a.summarise(p)
	}
	if len(tests) > 1 {
		a.findPolluters()
	}
	return a
}

func (a *Analysis) machine(test *ir.Test, report *reporter) *machine {
	m, ok := a.machines.Get().(*machine)
	if !ok {
		m = &machine{Analysis: a, fields: map[*ir.Field]value{}, unbound: map[string]value{}}
	}
	m.reset(test, report)
	return m
}

// Report analyses the test at the given index.
func (a *Analysis) Report(test int) Report {
	r := newReporter()
	m := a.machine(&a.tests[test], r)
	defer a.machines.Put(m)
	m.runTest()
	m.checkSequence()
	m.checkState(test)
	r.nameBases(m.test.Class)
	report := r.finish()
	report.Findings = append(report.Findings, m.findings...)
	for i := range report.Findings {
		if finding := &report.Findings[i]; finding.Rule == pollutedState {
			finding.Polluters = a.suspects(finding.state, test)
		}
	}
	return report
}
