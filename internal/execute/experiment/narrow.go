package experiment

import (
	"context"
	"slices"
	"time"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/runner"
)

func keysOf(sites []runner.Site) []string {
	keys := make([]string, len(sites))
	for i, site := range sites {
		keys[i] = site.Key
	}
	return keys
}

// narrowTogether bisects the sites of many failing tests at once: each process tries another half for each test.
// What one test leaves in a cache can mislead it about another, so its answers are only what to try first.
func (s *Study) narrowTogether(ctx context.Context, v variation, failed []attempt) map[string][]string {
	if !v.narrows || !s.can(runner.StepConditions) {
		return nil
	}
	candidates := map[string][]string{}
	for _, a := range failed {
		if a.exposure != nil && len(v.sites(a.exposure)) > 0 {
			candidates[a.id] = keysOf(v.sites(a.exposure))
		}
	}
	for ctx.Err() == nil {
		round := batch{condition: v.condition, sites: map[string][]string{}}
		for _, a := range failed {
			if sites := candidates[a.id]; len(sites) > 1 {
				round.tests, round.sites[a.id] = append(round.tests, a.id), sites[len(sites)/2:]
			}
		}
		if len(round.tests) == 0 {
			break
		}
		results := lastByID(s.run(ctx, round))
		for id, half := range round.sites {
			if sites := candidates[id]; results[id].failed() {
				candidates[id] = half
			} else {
				candidates[id] = sites[:len(sites)/2]
			}
		}
	}
	return candidates
}

// narrowAlone limits a trial to the fewest sites that still fail it, and returns a traced attempt at the whole trial.
func (s *Study) narrowAlone(ctx context.Context, v variation, trial Trial) (Trial, attempt) {
	seen := s.try(ctx, trial, true)
	if !seen.failed() || seen.exposure == nil {
		return trial, seen
	}
	fails := func(sites []string) bool {
		narrowed := trial
		narrowed.Condition.Sites = sites
		return s.try(ctx, narrowed, false).failed()
	}
	sites := keysOf(v.sites(seen.exposure))
	var known []string
	s.locked(func() {
		known = slices.DeleteFunc(slices.Clone(s.sites), func(site string) bool { return !slices.Contains(sites, site) })
	})
	switch {
	case len(known) > 0 && fails(known):
		trial.Condition.Sites = minimal(ctx, known, fails)
	case len(sites) > 0 && fails(sites):
		trial.Condition.Sites = minimal(ctx, sites, fails)
	}
	s.locked(func() { s.sites = union(s.sites, trial.Condition.Sites, func(site string) string { return site }) })
	return trial, seen
}

// measureMargins finds how little delay fails each timing flake. Its line keeps the longer one, which fails more surely.
func (s *Study) measureMargins(ctx context.Context) {
	for _, where := range []runner.DelayPoint{runner.InBackground, runner.InTest} {
		for _, each := range []time.Duration{300 * time.Millisecond, 80 * time.Millisecond, 20 * time.Millisecond, 5 * time.Millisecond} {
			index := func(t *Subject) int {
				return slices.IndexFunc(t.Findings, func(f Finding) bool { return f.Cause == core.Timing && f.Trial.Condition.Delay.Where == where })
			}
			// A test that survived a longer pause is not tried with a shorter one.
			tests := s.pick(func(t *Subject) bool {
				return index(t) >= 0 && !t.hasMargin && !t.erratic && t.Findings[index(t)].Trial.Condition.Delay.Each > each
			})
			results := lastByID(s.run(ctx, batch{tests: s.withNeeds(tests), condition: runner.Condition{Delay: runner.Delay{Where: where, Each: each}}}))
			s.locked(func() {
				for _, id := range tests {
					subject, a := s.subjects[id], results[id]
					if subject.hasMargin = !a.failed(); a.failed() && a.delayed > 0 {
						finding := &subject.Findings[index(subject)]
						finding.Margin = min(finding.Margin, a.delayed)
					}
				}
			})
		}
	}
}
