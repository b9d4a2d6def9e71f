package flow

import (
	"cmp"
	"slices"

	"neuroflake/internal/base/parallel"
)

// maxPolluters is how many suspects a finding names.
const maxPolluters = 5

// writer is a test that leaves some state changed.
type writer struct {
	test     int
	strength float32
}

// writers holds the tests that leave one state changed.
type writers struct {
	inOrder   []writer // Tests of one class are neighbours.
	strongest []writer
}

func (a *Analysis) findPolluters() {
	changes := make([][]access, len(a.tests))
	parallel.For(len(a.tests), func(i int) {
		if a.tests[i].Disabled {
			return
		}
		m := a.machine(&a.tests[i], nil)
		defer a.machines.Put(m)
		m.runTest()
		changes[i], _ = m.leftChanged()
	})
	a.polluters = map[state]*writers{}
	for test, changed := range changes {
		for _, write := range changed {
			if write.state.name == unknownProperty {
				continue
			}
			if a.polluters[write.state] == nil {
				a.polluters[write.state] = &writers{}
			}
			a.polluters[write.state].add(writer{test, write.strength})
		}
	}
}

func (w *writers) add(next writer) {
	w.inOrder = append(w.inOrder, next)
	w.strongest = append(w.strongest, next)
	slices.SortStableFunc(w.strongest, func(a, b writer) int { return cmp.Compare(b.strength, a.strength) })
	w.strongest = w.strongest[:min(len(w.strongest), maxPolluters+1)]
}

func (w *writers) strongestBesides(test int) float32 {
	if w != nil {
		for _, other := range w.strongest {
			if other.test != test {
				return other.strength
			}
		}
	}
	return 0
}

// suspects returns the likeliest polluters of a test: those of its own class, then the surest.
func (a *Analysis) suspects(s state, victim int) []int {
	w := a.polluters[s]
	at, _ := slices.BinarySearchFunc(w.inOrder, victim, func(w writer, test int) int { return cmp.Compare(w.test, test) })
	var found []int
	add := func(other writer) {
		if other.test != victim && len(found) < maxPolluters && !slices.Contains(found, other.test) {
			found = append(found, other.test)
		}
	}
	for _, other := range w.inOrder[max(at-maxPolluters, 0):min(at+maxPolluters, len(w.inOrder))] {
		if a.tests[other.test].Class == a.tests[victim].Class {
			add(other)
		}
	}
	for _, other := range w.strongest {
		add(other)
	}
	return found
}
