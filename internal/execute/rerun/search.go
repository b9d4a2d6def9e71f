package rerun

import (
	"context"
	"fmt"
	"time"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/rerun/schedule"
)

// searcher lets the scheduler choose the runs.
type searcher struct {
	*session
	scheduler *schedule.Scheduler
	runnable  []*subject
	positions map[*subject]int
	// waiting holds the tests whose causes are still to be found.
	waiting []*subject
}

func (s *session) newSearcher() *searcher {
	search := &searcher{session: s, positions: map[*subject]int{}}
	var tests []schedule.Test
	for _, t := range s.subjects {
		if t.module == nil {
			continue
		}
		test := schedule.Test{Risk: t.Risk, Module: fmt.Sprintf("%p", t.module), Class: core.ContainerOf(t.ID)}
		if t.Earlier != nil {
			test.Seconds = t.Earlier.Seconds
		}
		search.positions[t] = len(tests)
		tests, search.runnable = append(tests, test), append(search.runnable, t)
	}
	search.scheduler = schedule.New(tests, max(s.MaxRuns, s.Runs), s.Runs)
	return search
}

func (s *session) search(ctx context.Context) {
	search := s.newSearcher()
	for s.wallet.exhausted(ctx) == "" {
		test, found := search.scheduler.Next()
		search.explain(ctx, !found)
		if !found {
			return
		}
		search.run(ctx, test)
	}
}

// explain diagnoses flakes in the last third of a budget, so that explaining one does not crowd out finding the others.
func (s *searcher) explain(ctx context.Context, finished bool) {
	late := func(w *wallet) bool { return w.limit > 0 && w.left() < w.limit/3 }
	var later []*subject
	for _, t := range s.waiting {
		if finished || late(s.wallet) || late(t.module.wallet) {
			s.diagnose(ctx, t)
		} else {
			later = append(later, t)
		}
	}
	s.waiting = later
}

func (s *searcher) run(ctx context.Context, test int) {
	t := s.runnable[test]
	known, wasUnderTool := len(t.attempts), t.underTool
	startUp := s.isolate(ctx, t)
	if t.underTool != wasUnderTool {
		known = 0 // It has started afresh.
	}
	s.update(ctx, test, known, startUp)
	if t.unusable != "" || t.cutShort != "" {
		s.scheduler.Retire(test)
	}
	// A test that failed in another's class or suite is a flake as soon as it passes alone.
	m := t.module
	for _, t := range m.sighted {
		s.scheduler.Suspect(s.positions[t])
	}
	m.sighted = nil
}

// update tells the scheduler about a test's new runs. The experiment for the predicted
// cause follows the first pass, since it exposes more flakes than further isolated runs.
func (s *searcher) update(ctx context.Context, test, known int, startUp time.Duration) {
	t := s.runnable[test]
	if len(t.attempts) == known {
		return
	}
	for _, attempt := range t.attempts[known:] {
		s.scheduler.Record(test, attempt.Failure == nil, attempt.Duration.Seconds(), startUp.Seconds())
	}
	if !t.probed && !s.diagnosesAll() && (t.isolated.passes > 0 || t.isolated.runs() >= s.Runs) {
		s.probe(ctx, t)
		s.scheduler.Clear(test)
	}
	if t.isFlaky() {
		s.scheduler.Found(test)
	}
	reachedVerdict := known < s.Runs && (t.isFlaky() || t.isolated.runs() >= s.Runs)
	if reachedVerdict {
		s.open--
	}
	if t.isFlaky() || reachedVerdict && s.diagnosesAll() {
		s.waiting = append(s.waiting, t)
	}
}
