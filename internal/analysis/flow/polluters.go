package flow

import (
	"cmp"
	"slices"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/base/parallel"
)

// maxSuspects is how many polluters a finding names: a judgement of what a reader will look through.
const maxSuspects = 5

// Polluter is a test that leaves some state changed.
type Polluter struct {
	Test     int   // Its index.
	Write    *Site // Where it makes the change.
	Strength float32
}

// polluters holds the tests that leave one state changed.
type polluters struct {
	inOrder   []Polluter // Tests of one class are neighbours.
	strongest []Polluter // One more than maxSuspects, since the victim may be among them.
}

func (a *Analysis) findPolluters() {
	leaks := make([][]Access, len(a.tests))
	parallel.For(len(a.tests), func(i int) {
		if a.tests[i].Disabled {
			return
		}
		m := a.machine(&a.tests[i], false)
		defer a.machines.Put(m)
		m.runTest()
		leaks[i], _ = m.leftChanged()
	})
	a.polluters = map[State]*polluters{}
	for test, writes := range leaks {
		for _, write := range writes {
			if write.State.setting == ir.UnknownSetting {
				continue
			}
			if a.polluters[write.State] == nil {
				a.polluters[write.State] = &polluters{}
			}
			a.polluters[write.State].add(Polluter{test, write.At, write.Strength})
		}
	}
}

func (p *polluters) add(next Polluter) {
	p.inOrder = append(p.inOrder, next)
	p.strongest = append(p.strongest, next)
	slices.SortStableFunc(p.strongest, func(a, b Polluter) int { return cmp.Compare(b.Strength, a.Strength) })
	p.strongest = p.strongest[:min(len(p.strongest), maxSuspects+1)]
}

// SurestPolluter returns the other test that most surely leaves a state changed, if any does.
func (t *Trace) SurestPolluter(s State) (Polluter, bool) {
	if p := t.run.polluters[s]; p != nil {
		for _, other := range p.strongest {
			if other.Test != t.index {
				return other, true
			}
		}
	}
	return Polluter{}, false
}

// Suspects returns the indices of the likeliest polluters of a state: those of the test's own class, then the surest.
func (t *Trace) Suspects(s State) (tests []int) {
	p := t.run.polluters[s]
	if p == nil {
		return nil
	}
	add := func(other Polluter) {
		if other.Test != t.index && len(tests) < maxSuspects && !slices.Contains(tests, other.Test) {
			tests = append(tests, other.Test)
		}
	}
	at, _ := slices.BinarySearchFunc(p.inOrder, t.index, func(p Polluter, test int) int { return cmp.Compare(p.Test, test) })
	for _, other := range p.inOrder[max(at-maxSuspects, 0):min(at+maxSuspects, len(p.inOrder))] {
		if t.run.tests[other.Test].Class == t.Test.Class {
			add(other)
		}
	}
	for _, other := range p.strongest {
		add(other)
	}
	return tests
}
