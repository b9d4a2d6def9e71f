package experiment

import (
	"context"
	"slices"

	"neuroflake/internal/execute/runner"
)

// This file serves a caller that compares the same runs before and after a change to the code, as fix does. It needs no survey.

// Together runs trials one after the other in one process, under the condition of the first.
// It returns each one's first failure, or else its last result. Their tests must differ.
func (s *Study) Together(ctx context.Context, trials []Trial) []runner.Summary {
	if len(trials) == 1 {
		return []runner.Summary{s.try(ctx, trials[0], false).Summary}
	}
	all := batch{condition: trials[0].Condition}
	for _, trial := range trials {
		all.tests = append(all.tests, trial.batch(false).tests...)
	}
	results := summaries(s.run(ctx, all))
	ordered := make([]runner.Summary, len(trials))
	for i, trial := range trials {
		ordered[i] = results.Of(trial.Test)
	}
	return ordered
}

// Outcomes runs tests in order with nothing changed, and shows that as an activity unless its name is empty.
func (s *Study) Outcomes(ctx context.Context, activity string, tests []string) Summaries {
	return summaries(s.run(ctx, batch{name: activity, tests: slices.Clone(tests)}))
}

// Summaries holds each test's first failure, or else its last result.
type Summaries map[string]runner.Summary

func summaries(attempts []attempt) Summaries {
	results := Summaries{}
	for _, a := range attempts {
		if !isFailure(results[a.id].Status) {
			results[a.id] = a.Summary
		}
	}
	return results
}

// Of returns a test's result, which is Missing if it has none.
func (s Summaries) Of(id string) runner.Summary {
	if summary, ran := s[id]; ran {
		return summary
	}
	return (&runner.Result{}).Outcome(id, 0)
}

// Has reports whether a test has a result.
func (s Summaries) Has(id string) bool {
	_, has := s[id]
	return has
}
