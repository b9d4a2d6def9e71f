package experiment

import (
	"context"
	"slices"

	"neuroflake/internal/base/distinct"
)

// singleSuspects are tried one by one before any bisection.
const singleSuspects = 3

// legalCompany returns those of an attempt's predecessors that a build could run before it:
// each other test that may share its process, once, where it ran last.
func (s *Study) legalCompany(a attempt) []string {
	company := slices.DeleteFunc(slices.Clone(a.before), func(id string) bool { return id == a.id || !s.shareProcess(id, a.id) })
	slices.Reverse(company)
	company = distinct.Of(company)
	slices.Reverse(company)
	return company
}

// isUnlikeABuild reports whether we repeated tests before an attempt, mixed classes, or ran some together that the build keeps apart.
func (s *Study) isUnlikeABuild(a attempt) bool {
	return len(s.legalCompany(a)) < len(a.before) || splitsAContainer(a.before, a.id)
}

// narrowCompany returns the fewest of an attempt's predecessors that give it the same result, or nil if not even all do.
func (s *Study) narrowCompany(ctx context.Context, seen attempt, same func(attempt) bool) *Trial {
	company := s.legalCompany(seen)
	if len(company) == 0 {
		return nil
	}
	trial := Trial{Test: seen.id}
	holds := func(before []string) bool {
		candidate := trial
		candidate.Before = before
		return same(s.try(ctx, candidate, false))
	}
	parts := s.likelyCulprits(seen.id, company)
	// A test that ran twice may have mattered the first time, by setting up what a later one then spoils.
	inCompany := setOf(company)
	if early := distinct.Of(slices.DeleteFunc(slices.Clone(seen.before), func(id string) bool { return !inCompany[id] })); !slices.Equal(early, company) {
		parts = append(parts, early)
	}
	for _, candidates := range parts {
		if len(candidates) == 0 || !holds(candidates) {
			continue
		}
		if trial.Before = s.likeABuild(seen.id, minimal(ctx, candidates, holds), company, holds); trial.Before == nil {
			return nil
		}
		s.locked(func() { s.culprits = distinct.Of(slices.Concat(trial.Before, s.culprits)) })
		return &trial
	}
	return nil
}

// likeABuild returns predecessors that hold as the given ones do and split no container, or nil if it finds none.
// A test that only sets something up may have a stand-in in another container.
func (s *Study) likeABuild(id string, before, company []string, holds func([]string) bool) []string {
	if !splitsAContainer(before, id) {
		return before
	}
	if together := regrouped(before, id); holds(together) {
		return together
	}
	last := before[len(before)-1]
	tried := 0
	for _, other := range s.likeliestAlike(id, company) {
		if standIn := []string{other, last}; other != last && !splitsAContainer(standIn, id) {
			if tried++; tried > singleSuspects {
				break
			}
			if holds(standIn) {
				return standIn
			}
		}
	}
	return nil
}

// likeliestAlike sorts other tests by how much of a test's state they read too.
func (s *Study) likeliestAlike(id string, others []string) []string {
	read := func(id string) (names []string) {
		if exposure := s.snapshot(id).exposure; exposure != nil {
			for _, state := range exposure.Reads {
				names = append(names, state.Name)
			}
		}
		return names
	}
	own, common := setOf(read(id)), map[string]int{}
	for _, other := range others {
		common[other] = len(slices.DeleteFunc(read(other), func(name string) bool { return !own[name] }))
	}
	return slices.SortedStableFunc(slices.Values(others), func(a, b string) int { return common[b] - common[a] })
}

// likelyCulprits returns ever larger parts of a test's company, ending with all of it.
func (s *Study) likelyCulprits(id string, company []string) [][]string {
	inCompany := setOf(company)
	outside := func(other string) bool { return !inCompany[other] }
	known := slices.DeleteFunc(s.knownCulprits(), outside)
	writers := slices.DeleteFunc(s.indexState().writersFor(id), outside)
	singles := distinct.Of(slices.Concat(known[:min(len(known), 1)], writers))
	var parts [][]string
	for _, single := range singles[:min(len(singles), singleSuspects)] {
		parts = append(parts, []string{single})
	}
	if suspects := setOf(slices.Concat(known, writers)); len(suspects) > singleSuspects && len(suspects) < len(company) {
		parts = append(parts, slices.DeleteFunc(slices.Clone(company), func(other string) bool { return !suspects[other] }))
	}
	return append(parts, company)
}

func (s *Study) knownCulprits() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.culprits)
}

func setOf(ids []string) map[string]bool {
	set := map[string]bool{}
	for _, id := range ids {
		set[id] = true
	}
	return set
}
