package state

import (
	"maps"
	"slices"
	"sync"

	"neuroflake/internal/analysis/flow"
	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
	"neuroflake/internal/base/parallel"
)

// Analysis holds what is known about the shared state of a whole program. It is safe for concurrent use.
type Analysis struct {
	program       *ir.Program
	table         *library.Table
	tests         []ir.Test
	followsCalls  bool
	changesFolder bool // Some code changes the working folder.

	survey      map[*ir.Field]fieldFacts
	keyFields   map[key]*ir.Field
	intercepted map[string]bool // The classes that some test mocks statically, and the members that one patches.
	patched     map[string]bool // The simple names of those members.
	summaries   []*summary      // By method ID; nil for one that is not known.
	outcomes    []outcome       // By test.
	writers     map[audience]*writers
	swayed      map[audience]int // How many tests a setting sways.
	readers     map[audience]int // How many tests some state can decide.
	passersBy   map[audience]int // How many come upon it indirectly.
	observed    map[audience]bool
	racers      map[audience][]writer

	roots    sync.Map
	machines sync.Pool
}

// outcome is what one test needs from others, and leaves for them.
type outcome struct {
	reads     []read
	leaks     []write
	racing    []write // What a parallel test sets, even if it sets that back.
	restored  *Access
	resources []Resource
	wiring    Wiring
}

// New analyses a program's tests. Without followCalls it sees only test code.
func New(p *ir.Program, tests []ir.Test, table *library.Table, followCalls bool) *Analysis {
	a := &Analysis{program: p, table: table, tests: tests, followsCalls: followCalls,
		summaries: make([]*summary, len(p.Methods)), outcomes: make([]outcome, len(tests))}
	a.surveyProgram(p)
	if followCalls {
		a.summariseAll(p)
	}
	byClass := map[*ir.Fixtures][]int{}
	for i := range tests {
		byClass[tests[i].Fixtures] = append(byClass[tests[i].Fixtures], i)
	}
	classes := slices.Collect(maps.Values(byClass))
	parallel.For(len(classes), func(i int) { a.runClass(classes[i]) })
	a.indexOutcomes()
	a.indexRacers()
	a.program, a.summaries = nil, nil // The reports need neither.
	return a
}

// machine returns one that is ready to run a test, or with nil, to summarise a method.
func (a *Analysis) machine(test *ir.Test) *machine {
	m, ok := a.machines.Get().(*machine)
	if !ok {
		m = &machine{fields: map[*ir.Field]value{}}
	}
	clear(m.fields)
	*m = machine{Analysis: a, test: test, phase: flow.Body, fields: m.fields, stack: m.stack[:0], reads: m.reads[:0], writes: m.writes[:0], resources: m.resources[:0]}
	return m
}

// runClass runs the set-up once, and each test from a copy of where that left off.
func (a *Analysis) runClass(tests []int) {
	first := &a.tests[tests[0]]
	setUp := a.machine(first)
	defer a.machines.Put(setUp)
	setUp.runSetUp()
	for _, i := range tests {
		m := a.machine(&a.tests[i])
		m.setUp, m.counters, m.wiring = setUp.fields, setUp.counters, setUp.wiring
		m.reads, m.writes, m.resources = append(m.reads, setUp.reads...), append(m.writes, setUp.writes...), append(m.resources, setUp.resources...)
		m.runPhase(flow.Body, m.test.Method)
		for _, method := range m.test.Cases {
			m.runPhase(flow.Body, method)
		}
		m.runPhase(flow.TearDown, first.Fixtures.AfterEach...)
		m.endOfClass = true
		m.runPhase(flow.TearDown, first.Fixtures.AfterAll...)
		a.outcomes[i] = m.outcome()
		a.machines.Put(m)
	}
}

func (m *machine) runSetUp() {
	m.wiring.addMockFields(m.test.Class)
	fixtures := m.test.Fixtures
	once, each := []*ir.Method(nil), fixtures.BeforeEach
	for m.test.Isolation.SharedInstance && len(each) > 0 && each[0].Name == ir.Constructor {
		once, each = append(once, each[0]), each[1:]
	}
	m.runPhase(flow.ClassSetUp, slices.Concat(once, fixtures.BeforeAll)...)
	m.runPhase(flow.SetUp, each...)
}

func (m *machine) runPhase(phase flow.Phase, methods ...*ir.Method) {
	m.phase, m.inlined = phase, 0
	for _, method := range methods {
		f := frame{method: method}
		if m.test.Isolation.SharedInstance && slices.Contains(m.test.Class.Lineage, method.Class) {
			f.receiver.root = m.root(root{kind: instanceRoot, class: m.test.Class})
		}
		m.run(&f)
	}
}

// outcome applies what the framework sets up and back by itself, and keeps what is left.
func (m *machine) outcome() (o outcome) {
	isolation := m.test.Isolation
	o.wiring, o.racing = m.wiring, m.racingWrites()
	for i := range m.reads {
		r := &m.reads[i]
		if isolation.BeforeEach&r.root.stores() == 0 && r.Phase != flow.TearDown && (r.reach != unused || r.root.kind == staticRoot && r.key == variable) && !m.wiring.shields(&r.Access) {
			o.reads = append(o.reads, *r)
		}
	}
	for i := range m.writes {
		w := &m.writes[i]
		if w.isSecond && (w.checks == m.checks || w.given.text() == "false") {
			w.change = restores // Nothing checks the second value, or it switches off again, so it is there to tidy up.
		}
		switch stores := w.root.stores(); {
		case isolation.AfterEach&stores != 0 || m.wiring.shields(&w.Access):
			w.undone = afterTest
		case isolation.AfterClass&stores != 0 || w.root.kind == instanceRoot:
			w.undone = max(w.undone, afterClass)
		}
		switch {
		case w.change >= fills || w.cleanup:
		case w.undone == never || w.undone == afterClass && w.Phase != flow.ClassSetUp:
			o.leaks = append(o.leaks, *w)
		case m.wasRestored(w):
			restored := w.Access
			o.restored = &restored
		}
	}
	o.resources = slices.DeleteFunc(slices.Clone(m.resources), func(r Resource) bool {
		return r.Act == readsFile || m.wiring.cutsOff(r.At) || r.Act >= WritesFile && m.wiring.shields(&Access{place: place{root: files}, key: key(r.name.text())})
	})
	return o
}

// wasRestored tells a write that was set back from one that was only overwritten.
func (m *machine) wasRestored(w *write) bool {
	return !slices.ContainsFunc(m.writes, func(last write) bool {
		return last.undone == never && last.change < fills && !last.cleanup && last.State() == w.State()
	})
}

// summariseAll visits callees before their callers. Calls within a cycle see the summaries of the round
// before, so no result depends on the order of methods.
func (a *Analysis) summariseAll(p *ir.Program) {
	for _, level := range p.CallLevels() {
		for round, due := 0, level.Methods; round < maxRounds && len(due) > 0; round++ {
			fresh := make([]*summary, len(due))
			parallel.For(len(due), func(i int) { fresh[i] = a.summarise(due[i]) })
			var changed []*ir.Method
			for i, method := range due {
				if !fresh[i].equal(a.summaries[method.ID]) {
					a.summaries[method.ID], changed = fresh[i], append(changed, method)
				}
			}
			due = level.Callers(changed)
		}
	}
}

// maxRounds is how many calls are followed within a cycle.
const maxRounds = 4
