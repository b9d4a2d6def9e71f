package flow

import (
	"slices"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/base/parallel"
)

const (
	// maxCallDepth is how many calls away from a test anything is noticed. By then callDecay
	// alone leaves a sixth of a strength, so deeper rounds would add little.
	maxCallDepth = 8
)

// summary is what calling a method does, whoever calls it.
type summary struct {
	result, thrown Value
	fillings       []filling
	events         []Event // The strongest of each effect.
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
		if p.StartsCalls(method) {
			visit(method, false)
		}
	}
	for i := 0; i < len(methods); i++ {
		visit(methods[i], true)
	}
	return methods, callers
}

func (a *Analysis) summariseOne(method *ir.Method) *summary {
	m := a.machine(nil)
	defer a.machines.Put(m)
	s := summary{result: m.run(frame{method: method}).merge(m.deciding, allKinds, 1).only(returnedKinds)}
	s.events, s.thrown, s.fillings = m.travellingEvents(), m.thrown, m.fillings
	if len(s.result)+len(s.events)+len(s.thrown)+len(s.fillings) == 0 {
		return nil
	}
	kept := s
	return &kept
}

func (s *summary) equal(other *summary) bool {
	if s == nil || other == nil {
		return s == other
	}
	return s.result.isAsStrongAs(other.result) && s.thrown.isAsStrongAs(other.thrown) &&
		slices.EqualFunc(s.fillings, other.fillings, func(a, b filling) bool { return a.parameter == b.parameter && a.order.isAsStrongAs(b.order) }) &&
		slices.EqualFunc(s.events, other.events, func(a, b Event) bool { return a.Effect == b.Effect && a.Strength == b.Strength })
}

func (v Value) isAsStrongAs(other Value) bool {
	return slices.EqualFunc(v, other, func(a, b Mark) bool { return a.Kind == b.Kind && a.Strength == b.Strength })
}

// applySummary adds what a callee does to the current run, and what it returns to result.
func (f *frame) applySummary(callee ir.Callee, result Value) Value {
	s := f.summaries[callee.Method.ID]
	if s == nil {
		return result
	}
	trust := callDecay * callee.Certainty
	f.inheritEvents(s, trust)
	f.inheritOutputs(s, callee.Certainty)
	return f.inheritResult(s, callee.Certainty, result)
}
