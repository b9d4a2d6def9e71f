package flow

import (
	"cmp"
	"slices"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
	"neuroflake/internal/base/parallel"
)

const (
	// maxCallDepth is how many calls away from a test anything is noticed.
	maxCallDepth = 8
	// maxSummaryAccesses bounds the reads, and apart from them the writes, that a summary keeps.
	maxSummaryAccesses = 8
)

// summary is what calling a method does, whoever calls it.
type summary struct {
	result          value
	events          []event // The strongest of each effect.
	accesses        []access
	changesReceiver bool
}

// travels lists the effects that a caller inherits from the methods that it calls.
var travels = [numEvents]bool{
	library.Sleeps: true, library.Waits: true, library.WaitsBounded: true, library.Spawns: true, library.MakesThread: true, library.Locks: true,
	library.ReadsClock: true, library.UsesDefaultZone: true, library.ExposesOrder: true, library.ReflectsOrder: true, library.ListsDirectory: true,
	library.Serializes: true, library.Connects: true, library.Binds: true, library.WritesFile: true, library.DeletesFile: true,
	library.UsesDatabase: true, library.RunsProcess: true, library.Randomizes: true,
}

// summarise works in rounds, each of which sees one call further. A method is
// visited again only when a callee's summary has changed, and no result
// depends on the order of methods, even among those that call each other.
func (a *Analysis) summarise(p *ir.Program) {
	due, callers := a.reachable(p)
	for round := 0; round < maxCallDepth && len(due) > 0; round++ {
		fresh := make([]*summary, len(due))
		parallel.For(len(due), func(i int) { fresh[i] = a.summariseOne(due[i]) })
		var next []*ir.Method
		queued := make([]bool, len(p.Methods))
		for i, method := range due {
			if fresh[i].equal(a.summaries[method.ID]) {
				continue
			}
			a.summaries[method.ID] = fresh[i]
			for _, caller := range callers[method.ID] {
				if !queued[caller.ID] {
					queued[caller.ID], next = true, append(next, caller)
				}
			}
		}
		due = next
	}
}

// reachable returns the methods that tests may call, and who among them calls each.
func (a *Analysis) reachable(p *ir.Program) (methods []*ir.Method, callers [][]*ir.Method) {
	callers = make([][]*ir.Method, len(p.Methods))
	seen := make([]bool, len(p.Methods))
	visit := func(caller *ir.Method, summarised bool) {
		for i := range caller.Ops {
			for _, callee := range caller.Link(&caller.Ops[i]).Callees {
				id := callee.Method.ID
				if known := callers[id]; summarised && (len(known) == 0 || known[len(known)-1] != caller) {
					callers[id] = append(known, caller)
				}
				if !seen[id] {
					seen[id], methods = true, append(methods, callee.Method)
				}
			}
		}
	}
	for _, method := range p.Methods {
		if method.Class.File.TestCode {
			visit(method, false)
		}
	}
	for i := 0; i < len(methods); i++ {
		visit(methods[i], true)
	}
	return methods, callers
}

func (a *Analysis) summariseOne(method *ir.Method) *summary {
	m := a.machine(nil, nil)
	defer a.machines.Put(m)
	const returnedKinds = orderKinds&^(1<<composite|1<<objectText) | dataKinds&^(1<<fixedPath|1<<portNumber|1<<remoteAddress) | partKinds | 1<<ordered | 1<<pending
	s := summary{result: m.run(frame{method: method}).only(returnedKinds), changesReceiver: m.changesReceiver && method.Name != ir.Constructor}
	for _, e := range m.events {
		if !travels[e.effect] {
			continue
		}
		e.input = nil
		if i := slices.IndexFunc(s.events, func(old event) bool { return old.effect == e.effect }); i < 0 {
			s.events = append(s.events, e)
		} else if s.events[i].strength < e.strength {
			s.events[i] = e
		}
	}
	s.accesses = strongestAccesses(m)
	if len(s.result) == 0 && len(s.events) == 0 && len(s.accesses) == 0 && !s.changesReceiver {
		return nil
	}
	kept := s
	return &kept
}

func strongestAccesses(m *machine) []access {
	if len(m.accesses) == 0 {
		return nil
	}
	changed, _ := m.leftChanged()
	read := slices.DeleteFunc(m.accesses, func(a access) bool { return a.kind != reads })
	for _, list := range []*[]access{&read, &changed} {
		slices.SortStableFunc(*list, func(a, b access) int { return cmp.Compare(b.strength, a.strength) })
		*list = (*list)[:min(len(*list), maxSummaryAccesses)]
	}
	return slices.Concat(read, changed)
}

func (s *summary) equal(other *summary) bool {
	if s == nil || other == nil {
		return s == other
	}
	return s.changesReceiver == other.changesReceiver &&
		slices.EqualFunc(s.result, other.result, func(a, b mark) bool { return a.kind == b.kind && a.strength == b.strength }) &&
		slices.EqualFunc(s.events, other.events, func(a, b event) bool { return a.effect == b.effect && a.strength == b.strength }) &&
		slices.EqualFunc(s.accesses, other.accesses, func(a, b access) bool { return a.state == b.state && a.kind == b.kind && a.strength == b.strength })
}

// applySummary adds what a callee does to the current run, and what it returns to result.
func (f *frame) applySummary(callee ir.Callee, receiver, result value) value {
	s := f.summaries[callee.Method.ID]
	if s == nil {
		return result
	}
	trust := callDecay * callee.Certainty
	through := func(inner *site) *site {
		at := f.here()
		if at.inner = inner; inner != nil {
			at.state = inner.state
		}
		return at
	}
	for _, e := range s.events {
		if strength := e.strength * trust * f.certainty(); strength >= faintest && f.wants(e.effect, strength) {
			f.events = append(f.events, event{at: through(e.at), strength: strength, effect: e.effect, flags: f.allFlags(), phase: f.phase, inCallee: true})
		}
	}
	for _, a := range s.accesses {
		if strength := a.strength * trust; strength >= faintest {
			f.access(a.kind, a.state, through(a.at), strength)
		}
	}
	if s.changesReceiver {
		f.changeThrough(receiver, trust)
	}
	for _, m := range s.result {
		if m.kind == own {
			result = result.merge(receiver, partKinds, trust)
		} else if m.strength *= trust; m.strength >= faintest {
			m.origin = through(m.origin)
			result = result.with(m)
		}
	}
	if s.result.has(ordered) && !s.result.has(hashed) {
		return result.only(^kinds(1 << hashed))
	}
	return result
}

// wants keeps only a callee's effects that are stronger than any seen so far in this phase.
func (f *frame) wants(effect library.Effect, strength float32) bool {
	if f.test != nil && f.report == nil || f.strongest[f.phase][effect] >= strength {
		return false
	}
	f.strongest[f.phase][effect] = strength
	return true
}

func (f *frame) changeThrough(receiver value, trust float32) {
	if f.op.Kind == ir.Call && f.op.Target == ir.None {
		f.changesReceiver = true
		return
	}
	kind := writes
	if f.link().Effect == library.Resets {
		kind = resets
	}
	f.mutate(value(nil).merge(receiver, partKinds, trust), kind)
}
