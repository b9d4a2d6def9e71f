package rerun

import (
	"slices"

	"neuroflake/internal/core"
)

// Plan is what a rerun would do, in the order of each test's first run.
type Plan struct {
	Schema int  `json:"schema"`
	DryRun bool `json:"dry_run"`
	// Runs is the number of isolated runs for a verdict, and MaxRuns the most that a test may get.
	Runs          int       `json:"runs"`
	MaxRuns       int       `json:"max_runs"`
	BudgetSeconds float64   `json:"budget_seconds,omitempty"`
	Tests         []Planned `json:"plan"`
}

// Planned is one test of a Plan.
type Planned struct {
	Subject
	Selector string `json:"selector,omitempty"`
	Command  string `json:"command,omitempty"`
	// Experiments are run even if the test passes alone.
	Experiments []core.Cause `json:"experiments"`
	Suspects    []string     `json:"suspects,omitempty"`
	// BudgetSeconds is the budget that its module draws on.
	BudgetSeconds float64 `json:"module_budget_seconds,omitempty"`
	// Problem says why it cannot be run.
	Problem string `json:"problem,omitempty"`
}

// NewPlan builds and runs nothing.
func NewPlan(candidates []Candidate, options Options) *Plan {
	plan := &Plan{Schema: schema, DryRun: true, Runs: options.Runs, MaxRuns: options.Runs, BudgetSeconds: options.Total.Seconds(), Tests: []Planned{}}
	s := newSession(candidates, options)
	order := s.subjects
	if options.Search {
		plan.MaxRuns, order = max(options.MaxRuns, options.Runs), s.firstRuns()
	}
	for _, t := range order {
		planned := Planned{Subject: t.subject(), Problem: t.NotFound, Suspects: t.Suspects, Experiments: []core.Cause{}}
		if t.Runner != nil {
			planned.Selector, planned.Command = t.Runner.Selector(t.ID), t.Runner.Command(t.ID)
			planned.Experiments, planned.BudgetSeconds = s.planned(t), t.module.wallet.limit.Seconds()
		}
		plan.Tests = append(plan.Tests, planned)
	}
	return plan
}

// firstRuns asks the scheduler for its order before any result is in.
func (s *session) firstRuns() []*subject {
	search := s.newSearcher()
	var order []*subject
	for range search.runnable {
		next, _ := search.scheduler.Next()
		search.scheduler.Retire(next)
		order = append(order, search.runnable[next])
	}
	return append(order, slices.DeleteFunc(slices.Clone(s.subjects), func(t *subject) bool { return t.module != nil })...)
}
