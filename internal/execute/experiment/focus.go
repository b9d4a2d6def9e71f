package experiment

import (
	"context"
	"slices"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/runner"
)

// This file serves a caller that weighs the evidence about a few tests itself, as rerun does.

// Run is one result of a judged test.
type Run struct {
	Test string
	runner.Summary
	// Before lists what its process ran earlier.
	Before    []string
	Condition runner.Condition
	// Variation names the condition, if it is one of an experiment's own. A control has none.
	Variation string
	// Disturbed is true when tracing, or tests that the build keeps in other processes, may be behind the result.
	Disturbed bool
	Hung      bool
}

// tell passes the attempts of a batch to OnRun.
func (s *Study) tell(b batch, attempts []attempt) {
	if s.OnRun == nil {
		return
	}
	for _, a := range attempts {
		if s.Judged == nil || s.Judged(a.id) {
			strangers := slices.ContainsFunc(a.before, func(id string) bool { return !s.shareProcess(id, a.id) })
			s.OnRun(Run{a.id, a.Summary, a.before, *a.condition, s.nameOf(*a.condition), strangers || b.trace && s.can(runner.Traces), a.hung})
		}
	}
}

func (s *Study) nameOf(condition runner.Condition) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	condition.Sites = nil
	for _, cause := range core.Causes() {
		for _, v := range s.catalogue[cause] {
			if text := FormatCondition(condition); text != "" && text == FormatCondition(v.condition) {
				return v.name
			}
		}
	}
	return ""
}

// Recall tells a surveyed study what a test did alone before: whether it passed, and its failure if it had one.
// It then looks for the company that explains any difference from what the study has seen.
func (s *Study) Recall(ctx context.Context, id string, passed bool, failed *runner.Summary) {
	subject := s.subjects[id]
	if subject == nil || !subject.Ran() {
		return
	}
	if passed {
		s.notePasses([]attempt{{id: id, Summary: runner.Summary{Status: core.Passed}}})
		subject.Broken = ""
	}
	subject.erratic = subject.erratic || failed != nil
	if failed != nil && !passed && subject.passed != nil {
		s.explainOrders(ctx, "a run alone", []attempt{{id: id, Summary: *failed}})
	}
}

// Sweep runs a test after each of the others, all in one process. A shuffle rarely
// shows a polluter whose damage most of its neighbours undo; this does.
func (s *Study) Sweep(ctx context.Context, id string) {
	if s.subjects[id] == nil || !s.can(runner.ExactOrder) || !s.can(runner.Repeats) {
		return
	}
	order := batch{name: "after each other test"}
	for _, other := range s.pick(func(t *Subject) bool { return t.ID != id }) {
		if s.shareProcess(other, id) {
			order.tests = append(order.tests, other, id)
		}
	}
	s.runOrders(ctx, core.Ordering, []batch{order})
}

// Evidence returns what is known about a test, or nil if the survey did not meet it.
func (s *Study) Evidence(id string) *Subject {
	if s.subjects[id] == nil {
		return nil
	}
	return new(s.snapshot(id))
}

// DeclaresOrder reports whether tracing saw that a test's container fixes the order of its tests.
func (s *Study) DeclaresOrder(id string) bool { return s.hasFixedOrder(id) }

// Plan returns the process that runs a trial once.
func (s *Study) Plan(trial Trial) runner.Plan {
	return runner.Plan{Steps: s.steps(trial.batch(false)), Condition: trial.Condition}
}
