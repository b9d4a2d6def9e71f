package experiment

import (
	"context"
	"slices"
	"time"

	"neuroflake/internal/base/distinct"
	"neuroflake/internal/core"
	"neuroflake/internal/execute/runner"
)

// hiddenGuesses is how many sites of other failures are tried first. Each wrong one costs a process, and a search about five.
const hiddenGuesses = 2

func keysOf(sites []runner.Site) []string {
	keys := make([]string, len(sites))
	for i, site := range sites {
		keys[i] = site.Key
	}
	return distinct.Of(keys) // One line may go through several tables.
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

// proveAtSites proves a trial that is limited to the fewest sites, or else the whole trial. Likely is what narrowTogether left.
// It also returns the attempt whose exposure holds those sites.
func (s *Study) proveAtSites(ctx context.Context, v variation, trial, control Trial, seen attempt, likely []string, needed standard) (*Proof, attempt) {
	limited := func(sites []string) Trial {
		narrowed := trial
		narrowed.Condition.Sites = sites
		return narrowed
	}
	var hidden []runner.Site
	s.locked(func() { hidden = s.hiddenSites[:min(len(s.hiddenSites), hiddenGuesses)] })
	for _, site := range hidden {
		if proof := s.prove(ctx, limited([]string{site.Key}), control, needed); proof != nil {
			seen.exposure = merged(&runner.Exposure{Orders: []runner.Site{site}}, seen.exposure)
			return proof, seen
		}
	}
	if likely != nil {
		if proof := s.prove(ctx, limited(likely), control, needed); proof != nil {
			return proof, seen
		}
	}
	alone := s.try(ctx, trial, true)
	if !alone.failed() {
		return nil, seen
	}
	if alone.exposure != nil && len(v.sites(alone.exposure)) > 0 {
		sites := minimal(ctx, keysOf(v.sites(alone.exposure)), func(sites []string) bool { return s.try(ctx, limited(sites), false).failed() })
		if proof := s.prove(ctx, limited(sites), control, needed); proof != nil {
			if !slices.Equal(sites, likely) {
				s.noteHidden(v.sites(alone.exposure), sites)
			}
			return proof, alone
		}
	}
	return s.prove(ctx, trial, control, needed), alone
}

// noteHidden remembers a site that only a test run alone would show, since others are likely to share its cache.
func (s *Study) noteHidden(sites []runner.Site, blamed []string) {
	if len(blamed) == 1 {
		at := slices.IndexFunc(sites, func(site runner.Site) bool { return site.Key == blamed[0] })
		s.locked(func() {
			s.hiddenSites = union(sites[at:at+1], s.hiddenSites, func(site runner.Site) string { return site.Key })
		})
	}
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
