package state

import (
	"cmp"
	"slices"

	"neuroflake/internal/analysis/flow"
	"neuroflake/internal/analysis/ir"
)

// maxSuspects is how many polluters a finding names: a judgement of what a reader will look through.
const maxSuspects = 5

// audience is some state, as the tests of one module see it, or with a class, as only that class's tests do.
type audience struct {
	State
	module string
	class  *ir.Class
}

// writer is a test that leaves some state changed.
type writer struct {
	test int
	*write
}

// writers holds those of one audience.
type writers struct {
	// surest has one more than maxSuspects, since the victim may be among them.
	surest []writer
	// several is set when they make the change at more than one place in test code.
	several bool
}

func (a *Analysis) indexOutcomes() {
	a.writers, a.observed, a.swayed = map[audience]*writers{}, map[audience]bool{}, map[audience]int{}
	a.readers, a.passersBy = map[audience]int{}, map[audience]int{}
	for i := range a.outcomes {
		test, o := &a.tests[i], &a.outcomes[i]
		if test.Disabled {
			continue
		}
		for j := range o.leaks {
			a.addWriter(test, writer{i, &o.leaks[j]})
		}
		var passed []audience
		for j := range o.reads {
			if r := &o.reads[j]; r.reach != unused {
				a.observed[audience{State: State{root: r.root, part: r.part}, module: test.Class.File.Module}] = true
				a.readers[audience{State: r.State(), module: test.Class.File.Module}]++
				if near := r.neighbourhood(test); r.isIndirect() && !slices.Contains(passed, near) {
					passed = append(passed, near)
					a.passersBy[near]++
				}
				if r.onlySwayedBySetting() {
					a.swayed[audience{State: r.State(), module: test.Class.File.Module}]++
				}
			}
		}
	}
}

// headings returns the states under which a read looks for the write.
func (w *write) headings() []State {
	states := append(make([]State, 0, 3), w.State())
	if w.key != variable {
		states = append(states, State{w.root, w.part, anyKey})
	}
	if w.part != nil && w.root.kind == staticRoot && w.chosen {
		states = append(states, State{w.root, nil, anyField})
	}
	return states
}

func (a *Analysis) addWriter(test *ir.Test, w writer) {
	for _, s := range w.headings() {
		if w.undone == never {
			a.writersOf(audience{State: s, module: test.Class.File.Module}).add(w)
		}
		if w.Phase != flow.ClassSetUp {
			a.writersOf(audience{State: s, class: test.Class}).add(w)
		}
	}
}

func (a *Analysis) writersOf(who audience) *writers {
	if a.writers[who] == nil {
		a.writers[who] = &writers{}
	}
	return a.writers[who]
}

func (all *writers) add(w writer) {
	if len(all.surest) > 0 && all.surest[0].At.Op() != w.At.Op() {
		all.several = true
	}
	if slices.ContainsFunc(all.surest, func(old writer) bool { return old.test == w.test && old.weight() >= w.weight() }) {
		return
	}
	all.surest = append(all.surest, w)
	slices.SortStableFunc(all.surest, func(a, b writer) int { return cmp.Compare(b.weight(), a.weight()) })
	all.surest = all.surest[:min(len(all.surest), maxSuspects+1)]
}

// weight says how likely the write is to leave a value that others do not expect.
func (w *write) weight() float32 {
	weight := w.Strength
	if !w.chosen {
		weight *= sideEffect
	}
	if w.root.inSessions {
		weight *= perhapsUncommitted
	}
	if w.inEntry {
		weight *= perhapsAnotherEntry
	}
	return weight
}
