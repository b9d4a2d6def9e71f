// Package schedule decides which test to run next: the one whose next run is
// likeliest to expose a flake, per second. It runs nothing itself.
package schedule

import (
	"container/heap"
	"math"
)

// Unless the user says otherwise, a verdict needs DefaultRuns, and no test gets more than DefaultMaxRuns.
const (
	DefaultRuns    = 5
	DefaultMaxRuns = 5 * DefaultRuns
)

// Test describes a candidate. A Scheduler refers to it by its position.
type Test struct {
	Risk          float64
	Module, Class string
	// Seconds is the test's own duration, without the runner's start-up, or 0 if unknown.
	Seconds float64
}

// Scheduler ranks tests by risk, cost and results so far.
type Scheduler struct {
	belief
	items   []*item
	modules []*module
	// A test is done after maxRuns passes, or maxFailures failures, with no result of the other kind.
	maxRuns, maxFailures int
}

type item struct {
	Test
	index, position  int
	class            *class
	module           *module
	passes, failures int
	value            float64
	// expected is the chance that this test would have been found flaky by now.
	expected float64
	found    bool
}

// class holds siblings, whose flakes tend to come together.
type class struct {
	items           []*item
	found, expected float64
}

type module struct {
	queue
	startUps, startUpSeconds float64
}

// New returns a Scheduler for tests.
func New(tests []Test, maxRuns, maxFailures int) *Scheduler {
	s := &Scheduler{maxRuns: maxRuns, maxFailures: maxFailures}
	modules, classes := map[string]*module{}, map[[2]string]*class{}
	for i, test := range tests {
		key := [2]string{test.Module, test.Class}
		if modules[test.Module] == nil {
			modules[test.Module] = &module{}
			s.modules = append(s.modules, modules[test.Module])
		}
		if classes[key] == nil {
			classes[key] = &class{}
		}
		test.Risk = min(max(test.Risk, minRisk), maxRisk)
		it := &item{Test: test, index: i, class: classes[key], module: modules[test.Module]}
		it.value = s.valueOf(it)
		it.class.items, s.items = append(it.class.items, it), append(s.items, it)
		heap.Push(it.module, it)
	}
	return s
}

// startUp returns the seconds that a run costs beyond the test itself. An untried module is assumed to be quick, so that it gets tried.
func (m *module) startUp(untried float64) float64 {
	if m.startUps == 0 {
		return untried
	}
	return max(m.startUpSeconds/m.startUps, 1e-3)
}

// valueOf returns a test's chance of a find per start-up's worth of time.
func (s *Scheduler) valueOf(it *item) float64 {
	siblings := (clustering + it.class.found) / (clustering + max(it.class.expected-it.expected, 0))
	return s.surprise(it.Risk/(1-it.Risk)*siblings, it.passes, it.failures) / (1 + it.Seconds/it.module.startUp(1))
}

// Next returns the best test, if any is left.
func (s *Scheduler) Next() (test int, found bool) {
	quickest := math.MaxFloat32
	for _, m := range s.modules {
		quickest = min(quickest, m.startUp(quickest))
	}
	var best *module
	for _, m := range s.modules {
		if m.Len() > 0 && (best == nil || m.queue[0].value/m.startUp(quickest) > best.queue[0].value/best.startUp(quickest)) {
			best = m
		}
	}
	if best == nil {
		return 0, false
	}
	return best.queue[0].index, true
}

// Record notes the result of a run, the test's own seconds, and its share of the runner's start-up.
func (s *Scheduler) Record(test int, passed bool, seconds, startUp float64) {
	it := s.items[test]
	if passed {
		it.passes++
	} else {
		it.failures++
	}
	it.Seconds = seconds
	it.module.startUps++
	it.module.startUpSeconds += startUp
	expected := it.Risk * s.exposure(it.passes+it.failures)
	it.class.expected += expected - it.expected
	it.expected = expected
	switch {
	case it.passes > 0 && it.failures > 0:
		s.Found(test)
		return
	case it.passes >= s.maxRuns || it.failures >= s.maxFailures:
		s.Retire(test)
	}
	s.revalue(it.class)
}

// Found notes that a test is flaky, which ends its runs and raises its siblings.
func (s *Scheduler) Found(test int) {
	if it := s.items[test]; !it.found {
		it.found = true
		it.class.found++
		s.Retire(test)
		s.revalue(it.class)
	}
}

// Clear halves a test's odds, after it passed the experiment for its predicted cause.
func (s *Scheduler) Clear(test int) {
	it := s.items[test]
	it.Risk /= 2 - it.Risk
	s.revalue(it.class)
}

// Suspect gives a test the highest risk, after it was seen to fail elsewhere.
func (s *Scheduler) Suspect(test int) {
	it := s.items[test]
	it.Risk = maxRisk
	s.revalue(it.class)
}

// Retire ends a test's runs.
func (s *Scheduler) Retire(test int) {
	if it := s.items[test]; it.position >= 0 {
		heap.Remove(it.module, it.position)
	}
}

func (s *Scheduler) revalue(c *class) {
	for _, it := range c.items {
		if it.position >= 0 {
			it.value = s.valueOf(it)
			heap.Fix(it.module, it.position)
		}
	}
}

// queue is a heap of the tests that may still run, the most valuable first.
type queue []*item

func (q *queue) Len() int { return len(*q) }

func (q *queue) Less(i, j int) bool {
	a, b := (*q)[i], (*q)[j]
	return a.value > b.value || a.value == b.value && a.index < b.index
}

func (q *queue) Swap(i, j int) {
	items := *q
	items[i], items[j] = items[j], items[i]
	items[i].position, items[j].position = i, j
}

func (q *queue) Push(x any) {
	it := x.(*item)
	it.position, *q = len(*q), append(*q, it)
}

func (q *queue) Pop() any {
	it := (*q)[len(*q)-1]
	it.position, *q = -1, (*q)[:len(*q)-1]
	return it
}
