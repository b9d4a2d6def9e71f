package experiment

import (
	"context"
	"slices"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/runner"
)

// outcome is the attempts under one variation.
type outcome struct {
	variation
	tests    []string
	attempts []attempt
}

// screen runs the wanted tests under each variation that can affect them, to find suspects.
func (s *Study) screen(ctx context.Context, cause core.Cause, variations []variation, wanted func(*Subject) bool) []outcome {
	outcomes := make([]outcome, len(variations))
	for i, v := range variations {
		tests := s.pick(func(t *Subject) bool {
			picked := t.judged && wanted(t) && v.affects(t)
			if picked && !slices.Contains(t.due, cause) {
				t.due = append(t.due, cause)
			}
			return picked
		})
		outcomes[i] = outcome{variation: v, tests: s.riskiestFirst(tests)}
	}
	groups := s.sharingProcesses(outcomes)
	s.each(ctx, len(groups), func(i int) { s.screenTogether(ctx, groups[i]) })
	for _, o := range outcomes {
		s.tried(cause, o.name, o.attempts)
		for _, a := range o.attempts {
			if a.failed() {
				s.suspect(a, o.name)
			}
		}
	}
	return outcomes
}

// sharingProcesses deals the variations that can change between tests to one process for each job, since a start
// costs more than most tests. A zone or a locale is fixed at the start, and caches would keep a hash order.
func (s *Study) sharingProcesses(outcomes []outcome) (groups [][]*outcome) {
	shared, dealt := make([][]*outcome, s.lab.jobs), 0
	for i := range outcomes {
		o := &outcomes[i]
		rest := o.condition
		rest.Clock, rest.Delay, rest.BusyPorts = runner.Clock{}, runner.Delay{}, nil
		leavesTraces := slices.ContainsFunc(o.tests, func(id string) bool {
			subject := s.snapshot(id)
			return !subject.repeatsCleanly()
		})
		switch {
		case len(o.tests) == 0:
		case !isPlain(rest) || leavesTraces || !s.can(runner.StepConditions):
			groups = append(groups, []*outcome{o})
		default:
			shared[dealt%len(shared)], dealt = append(shared[dealt%len(shared)], o), dealt+1
		}
	}
	return append(shared[:min(dealt, len(shared))], groups...)
}

func (s *Study) screenTogether(ctx context.Context, group []*outcome) {
	b := batch{name: group[0].name, tests: s.withNeeds(group[0].tests), condition: group[0].condition}
	if len(group) > 1 {
		b = batch{name: group[0].name + ", and more"}
		for _, o := range group {
			tests := s.withNeeds(o.tests)
			b.tests, b.own = append(b.tests, tests...), append(b.own, slices.Repeat([]*runner.Condition{&o.condition}, len(tests))...)
		}
	}
	attempts := s.run(ctx, b)
	for _, o := range group {
		unseen := setOf(o.tests)
		for _, a := range attempts {
			if unseen[a.id] && (len(group) == 1 || a.condition == &o.condition) {
				a.crowded = o != group[0]
				o.attempts, unseen[a.id] = append(o.attempts, a), false
			}
		}
	}
}
