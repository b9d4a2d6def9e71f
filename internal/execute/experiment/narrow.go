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
		round := batch{condition: v.condition}
		for _, a := range failed {
			if sites := candidates[a.id]; len(sites) > 1 {
				half := v.condition
				half.Sites = sites[len(sites)/2:]
				round.tests, round.own = append(round.tests, a.id), append(round.own, &half)
			}
		}
		if len(round.tests) == 0 {
			break
		}
		attempts := s.run(ctx, round)
		for i, id := range round.tests {
			failed := slices.ContainsFunc(attempts, func(a attempt) bool { return a.condition == round.own[i] && a.id == id && a.failed() })
			if sites := candidates[id]; failed {
				candidates[id] = round.own[i].Sites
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
	s.locked(func() { s.sites = distinct(s.sites, trial.Condition.Sites) })
	return trial, seen
}

// measureMargins finds how little delay fails each timing flake. Its line keeps the longer one, which fails more surely.
func (s *Study) measureMargins(ctx context.Context) {
	delayed := func(t *Subject) int {
		return slices.IndexFunc(t.Findings, func(f Finding) bool { return f.Cause == core.Timing && f.Margin > 0 })
	}
	var ladder batch
	for _, id := range s.pick(func(t *Subject) bool { return delayed(t) >= 0 && t.repeatsCleanly() }) {
		subject := s.snapshot(id)
		delay := subject.Findings[delayed(&subject)].Trial.Condition.Delay
		// The shortest comes first, so that no run meets the stragglers of a longer one.
		for _, each := range []time.Duration{5 * time.Millisecond, 20 * time.Millisecond, 60 * time.Millisecond, 200 * time.Millisecond, 400 * time.Millisecond} {
			if each < delay.Each {
				ladder.tests, ladder.own = append(ladder.tests, id), append(ladder.own, &runner.Condition{Delay: runner.Delay{Where: delay.Where, Each: each}})
			}
		}
	}
	attempts := s.run(ctx, ladder)
	s.locked(func() {
		for _, a := range attempts {
			if subject := s.subjects[a.id]; subject != nil && delayed(subject) >= 0 && a.failed() && a.delayed > 0 {
				finding := &subject.Findings[delayed(subject)]
				finding.Margin = min(finding.Margin, a.delayed)
			}
		}
	})
}
