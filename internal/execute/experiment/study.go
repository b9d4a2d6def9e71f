package experiment

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"neuroflake/internal/base/parallel"
	"neuroflake/internal/core"
	"neuroflake/internal/execute/runner"
)

// Options shape a Study. The callbacks may be nil, and are called from several goroutines.
type Options struct {
	// Judged picks the tests to experiment on. The others only keep them company. Nil picks all.
	Judged func(id string) bool
	// Risk puts the likeliest tests first wherever the order is free.
	Risk func(id string) float64
	// Repeats is how often each judged test is also run with nothing changed.
	Repeats int
	// Thorough tries more seeds, zones and locales, and orders that put each class straight after each other.
	Thorough bool
	// Seed picks other shuffles.
	Seed int
	// Shuffles, unless 0, is the number of shuffled orders to try.
	Shuffles int
	// Silence is how long a test that has never run may go without a result.
	Silence time.Duration
	// Now is the moment from which the clock's experiments pick their dates.
	Now time.Time

	OnProgress func(activity string, done, total int)
	OnFinding  func(Finding)
	OnRun      func(Run)
}

// Study is the experiments on one suite, and what they have shown.
type Study struct {
	lab   *Lab
	suite runner.Suite
	Options

	// The survey fills these; afterwards only the subjects' evidence changes.
	order    []string
	subjects map[string]*Subject
	// members lists each container's tests in the build's order.
	members map[string][]string
	setups  map[string]time.Duration
	longest time.Duration

	mu        sync.Mutex
	finished  map[core.Cause]bool
	catalogue map[core.Cause][]variation
	// culprits and hiddenSites explained earlier failures, so they are tried first on later ones.
	culprits    []string
	hiddenSites []runner.Site
	err         error
}

// Study starts the study of a suite. Survey comes first.
func (l *Lab) Study(suite runner.Suite, options Options) *Study {
	return &Study{lab: l, suite: suite, Options: options, subjects: map[string]*Subject{},
		members: map[string][]string{}, setups: map[string]time.Duration{}, finished: map[core.Cause]bool{},
		catalogue: map[core.Cause][]variation{}}
}

// Conduct runs the experiments for one cause, and proves what they turn up. When ctx ends, what was proven stays.
func (s *Study) Conduct(ctx context.Context, cause core.Cause) {
	if !s.Possible(cause) || ctx.Err() != nil {
		return
	}
	switch cause {
	case core.Ordering:
		s.reorder(ctx)
	case core.EnvLeak:
		s.runTwice(ctx)
	default:
		s.vary(ctx, cause)
	}
	s.locked(func() { s.finished[cause] = ctx.Err() == nil })
}

// Possible reports whether the runner can do any experiment for a cause.
func (s *Study) Possible(cause core.Cause) bool {
	return s.can(map[core.Cause]runner.Ability{
		core.EnvLeak:   runner.Repeats,
		core.Ordering:  runner.ExactOrder,
		core.HashOrder: runner.HashSeeds,
		core.Clock:     runner.Clocks | runner.Zones | runner.Locales,
		core.Timing:    runner.Delays | runner.CPUCounts,
		core.DataRace:  runner.Delays | runner.RaceDetector,
	}[cause])
}

// Subjects returns the judged tests in the build's order. Call it while no experiment runs.
func (s *Study) Subjects() []*Subject {
	var judged []*Subject
	for _, id := range s.order {
		if s.subjects[id].judged {
			judged = append(judged, s.subjects[id])
		}
	}
	return judged
}

// Exposed reports whether the experiments for a cause can affect a test.
func (s *Study) Exposed(subject *Subject, cause core.Cause) bool {
	if !subject.Ran() || !s.Possible(cause) {
		return false
	}
	if cause == core.Ordering || cause == core.EnvLeak {
		return true
	}
	if s.finished[cause] { // Later traces may have added to its exposure.
		return slices.Contains(subject.due, cause)
	}
	return slices.ContainsFunc(s.variations(cause), func(v variation) bool { return v.affects(subject) })
}

// Covered reports whether a test went through the experiments for a cause.
func (s *Study) Covered(subject *Subject, cause core.Cause) bool {
	return s.finished[cause] && len(subject.Tried[cause]) > 0
}

// Err returns the first failure to start a process.
func (s *Study) Err() error { return s.err }

func (s *Study) can(ability runner.Ability) bool { return s.suite.Abilities().Has(ability) }

func (s *Study) locked(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
}

// each does independent steps side by side. The Lab, not this, bounds the processes.
func (s *Study) each(ctx context.Context, n int, step func(i int)) {
	_ = parallel.TryOn(ctx, s.lab.jobs, n, func(i int) error { // It fails only as ctx does, which callers see.
		step(i)
		return nil
	})
}

// pick lists the tests that ran and that keep accepts, in the build's order.
func (s *Study) pick(keep func(*Subject) bool) []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	var ids []string
	for _, id := range s.order {
		if subject := s.subjects[id]; subject.Ran() && !subject.crashes && keep(subject) {
			ids = append(ids, id)
		}
	}
	return ids
}

// riskiestFirst moves whole containers, so that each is still set up once.
func (s *Study) riskiestFirst(ids []string) []string {
	if s.Risk == nil {
		return ids
	}
	highest := map[string]float64{}
	for _, id := range ids {
		highest[core.ContainerOf(id)] = max(highest[core.ContainerOf(id)], s.Risk(id))
	}
	return slices.SortedStableFunc(slices.Values(ids), func(a, b string) int {
		return cmp.Compare(highest[core.ContainerOf(b)], highest[core.ContainerOf(a)])
	})
}
