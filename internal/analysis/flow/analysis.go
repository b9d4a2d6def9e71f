package flow

import (
	"sync"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
)

// Analysis holds what is known about a whole program. It is safe for concurrent use.
type Analysis struct {
	table       *library.Table
	tests       []ir.Test
	initial     map[*ir.Field]Value
	makings     map[*ir.Field]*making
	summaries   []*summary                 // By method ID; nil for a method that does nothing of note.
	largeSetUps map[*ir.Method]*largeSetUp // Nil for a fixture that is not one.
	machines    sync.Pool

	followsCalls bool
}

// New prepares the analysis of a program's tests. Without followCalls it sees only test code.
func New(p *ir.Program, tests []ir.Test, table *library.Table, followCalls bool) *Analysis {
	a := &Analysis{followsCalls: followCalls, table: table, tests: tests, summaries: make([]*summary, len(p.Methods))}
	a.surveyAssignments(p)
	a.splitLargeSetUps()
	if followCalls {
		a.summarise(p)
	}
	return a
}

// machine returns a machine that is ready to run a test, or with nil, to summarise a method.
func (a *Analysis) machine(test *ir.Test) *machine {
	m, ok := a.machines.Get().(*machine)
	if !ok {
		m = &machine{Analysis: a, fields: map[*ir.Field]Value{}, unbound: map[string]Value{}}
	}
	m.reset(test)
	return m
}

// Run runs the test at the given index, and passes what it did to read. The Trace
// and its slices are reused once read returns; a Site stays valid.
func (a *Analysis) Run(test int, read func(*Trace)) {
	m := a.machine(&a.tests[test])
	defer a.machines.Put(m)
	m.runTest()
	m.inventory.addBases(m.test.Class)
	trace := Trace{Test: m.test, Inventory: &m.inventory.Inventory, Assertions: m.assertions, Tasks: m.tasks, run: m}
	read(&trace)
}
