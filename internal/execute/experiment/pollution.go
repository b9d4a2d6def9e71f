package experiment

import (
	"context"
	"slices"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/runner"
)

const (
	// mostInquiries stops a test that fails now and then from sending every order on a long search.
	mostInquiries = 2
	// singleSuspects are tried one by one before any bisection.
	singleSuspects = 3
)

// explainOrders finds what makes each of these failures happen, of tests that have passed in other company.
func (s *Study) explainOrders(ctx context.Context, condition string, failed []attempt) {
	for _, a := range failed {
		s.suspect(a, condition)
	}
	for {
		failed = slices.DeleteFunc(failed, s.isExplained)
		if len(failed) == 0 || ctx.Err() != nil {
			return
		}
		// The first goes alone, as its polluter may well explain the rest at once.
		first := failed[:1]
		if s.snapshot(first[0].id).inquiries == 0 && len(s.knownCulprits()) > 0 {
			first = failed[:min(len(failed), s.lab.jobs)]
		}
		found := make([]*Finding, len(first))
		s.each(ctx, len(first), func(i int) { found[i] = s.explainOrder(ctx, first[i]) })
		failed = failed[len(first):]
		for _, finding := range found {
			if finding != nil && len(finding.Polluters) > 0 {
				s.explainAlike(ctx, *finding, idsOf(slices.DeleteFunc(slices.Clone(failed), s.isExplained)))
			} else if finding != nil && finding.Cause == core.EnvLeak {
				s.explainLeaks(ctx, slices.DeleteFunc(slices.Clone(failed), s.isExplained))
			}
		}
	}
}

func (s *Study) isExplained(failed attempt) bool {
	subject := s.snapshot(failed.id)
	leaks := subject.proven(core.EnvLeak) && (slices.Contains(failed.before, failed.id) || subject.Findings[0].Trial.Before == nil)
	return leaks || subject.proven(core.Ordering) || subject.inquiries >= mostInquiries ||
		slices.ContainsFunc(subject.Findings, func(f Finding) bool { return f.Guess })
}

// explainOrder proves one failure's cause: chance, the test's own earlier run, a polluter, or a test that it needs.
func (s *Study) explainOrder(ctx context.Context, failed attempt) *Finding {
	id := failed.id
	s.locked(func() { s.subjects[id].inquiries++ })
	// Runners that cannot trace are quick to start, and in Go's case shuffle maps by themselves.
	if !s.can(runner.Traces) && s.explainUneven(ctx, id) {
		return nil
	}
	var finding *Finding
	switch alone := s.try(ctx, Trial{Test: id}, false); {
	case alone.failed():
		finding = s.findNeeds(ctx, id)
	case !alone.passed():
		return nil
	case slices.Contains(failed.before, id):
		finding = s.findLeak(ctx, id, usual)
		if finding != nil {
			break
		}
		fallthrough
	default:
		finding = s.findPolluters(ctx, failed)
	}
	switch {
	case finding != nil:
		s.add(*finding)
	case s.explainChance(ctx, id):
	case ctx.Err() == nil && s.metStrangers(ctx, failed):
		s.locked(func() {
			s.subjects[id].Doubt, s.subjects[id].erratic, s.subjects[id].wantsOwnProcess = nil, false, true
		})
	default:
		s.explainLasting(ctx, id)
	}
	return finding
}

// metStrangers reports whether a test fails only after classes that the build gives processes of their own. We run those together to save time.
func (s *Study) metStrangers(ctx context.Context, failed attempt) bool {
	return s.hasStrangers(failed) && s.try(ctx, Trial{Test: failed.id, Before: failed.before}, false).failed()
}

func (s *Study) hasStrangers(a attempt) bool {
	return slices.ContainsFunc(a.before, func(id string) bool { return !s.shareProcess(id, a.id) })
}

func (s *Study) findPolluters(ctx context.Context, failed attempt) *Finding {
	trial := s.narrowCompany(ctx, failed, attempt.failed)
	if trial == nil {
		return nil
	}
	proof := s.prove(ctx, *trial, Trial{Test: failed.id}, s.standardForOrder(failed.id))
	if proof == nil {
		return nil
	}
	polluters := union(trial.Before, nil, func(id string) string { return id })
	return &Finding{Test: failed.id, Cause: core.Ordering, Polluters: polluters, Proof: *proof,
		Evidence: "fails after " + nameAll(polluters) + ", and passes alone", Root: s.pollutionRoot(ctx, *trial)}
}

func (s *Study) findNeeds(ctx context.Context, id string) *Finding {
	passed := s.snapshot(id).passed
	if passed == nil {
		return nil
	}
	control := s.narrowCompany(ctx, *passed, attempt.passed)
	if control == nil {
		return nil
	}
	proof := s.prove(ctx, Trial{Test: id}, *control, s.standardForOrder(id))
	if proof == nil {
		return nil
	}
	return &Finding{Test: id, Cause: core.Ordering, Needs: control.Before, Proof: *proof,
		Evidence: "fails alone, and passes after " + nameAll(control.Before), Root: s.needRoot(ctx, *control)}
}

// standardForOrder asks for more where threads could fail the test in any company.
// Otherwise the search has already seen both sides once, in fresh processes.
func (s *Study) standardForOrder(id string) standard {
	if exposure := s.snapshot(id).exposure; exposure == nil || len(exposure.Tasks) > 0 {
		return standard{failures: 3, passes: 3}
	}
	return standard{failures: 1, passes: 1}
}

func (s *Study) findLeak(ctx context.Context, id string, needed standard) *Finding {
	trial := Trial{Test: id, Before: []string{id}}
	if exposure := s.snapshot(id).exposure; exposure == nil || len(exposure.Tasks) > 0 {
		needed = strict
	}
	// The first run in each process is the control, so both come from one.
	proof := Proof{Trial: trial}
	for range needed.failures {
		own := slices.DeleteFunc(s.run(ctx, trial.batch(false)), func(a attempt) bool { return a.id != id })
		if len(own) != 2 || !own[0].passed() || !own[1].failed() {
			return nil
		}
		proof.Failures, proof.Runs, proof.ControlPasses, proof.Failure = proof.Failures+1, proof.Runs+1, proof.ControlPasses+1, own[1].Failure
	}
	proof.Trial = s.spelledOut(trial)
	return &Finding{Test: id, Cause: core.EnvLeak, Proof: proof, Evidence: "passes once, and fails when the same process runs it again", Root: s.leakRoot(id)}
}

// explainLeaks tries the explanation of one test that fails when repeated on the others that did.
func (s *Study) explainLeaks(ctx context.Context, failed []attempt) {
	s.each(ctx, len(failed), func(i int) {
		if a := failed[i]; slices.Contains(a.before, a.id) && s.snapshot(a.id).inquiries == 0 {
			s.locked(func() { s.subjects[a.id].inquiries++ })
			if finding := s.findLeak(ctx, a.id, oneOfMany); finding != nil {
				s.add(*finding)
			}
		}
	})
}

// explainLasting proves a test that passed in the survey and has failed ever since, in the same company too:
// its first run left something on disk. No control can undo that, so the order of the results is the evidence.
func (s *Study) explainLasting(ctx context.Context, id string) {
	subject := s.snapshot(id)
	if subject.Baseline.Status != core.Passed || subject.exposure != nil && len(subject.exposure.Files) == 0 {
		return
	}
	if !s.try(ctx, Trial{Test: id, Before: subject.passed.before}, true).failed() {
		return
	}
	if proof := s.prove(ctx, Trial{Test: id}, Trial{}, standard{failures: strict.failures}); proof != nil {
		s.add(Finding{Test: id, Cause: core.EnvLeak, Proof: *proof, Root: s.leakRoot(id),
			Evidence: "passed at first, and has failed in every process since"})
	}
}

// explainAlike finds the other victims of a polluter in two processes, and proves each in one more.
func (s *Study) explainAlike(ctx context.Context, known Finding, ids []string) {
	ids = slices.DeleteFunc(ids, func(id string) bool {
		return slices.Contains(known.Polluters, id) || !s.shareProcess(known.Polluters[0], id) || !s.can(runner.Traces)
	})
	if len(ids) == 0 {
		return
	}
	batches := []batch{{tests: ids}, {}}
	for _, id := range ids {
		batches[1].tests = slices.Concat(batches[1].tests, known.Polluters, []string{id})
	}
	var results [2]map[string]attempt
	s.each(ctx, 2, func(i int) { results[i] = lastByID(s.run(ctx, batches[i])) })
	ids = slices.DeleteFunc(ids, func(id string) bool { return !results[0][id].passed() || !results[1][id].failed() })
	s.each(ctx, len(ids), func(i int) {
		if proof := s.prove(ctx, Trial{Test: ids[i], Before: known.Polluters}, Trial{}, oneOfMany); proof != nil {
			alike := known
			alike.Test, alike.Proof, alike.Evidence = ids[i], *proof, "fails after "+nameAll(known.Polluters)+", and passes without"
			alike.ControlPasses = 1
			s.add(alike)
		}
	})
}

// narrowCompany returns the fewest of an attempt's predecessors that give it the same result, or nil if not even all do.
func (s *Study) narrowCompany(ctx context.Context, seen attempt, same func(attempt) bool) *Trial {
	company := slices.DeleteFunc(slices.Clone(seen.before), func(id string) bool { return !s.shareProcess(id, seen.id) })
	if len(company) == 0 {
		return nil
	}
	trial := Trial{Test: seen.id, Condition: runner.Condition{Shuffle: seen.condition.Shuffle}}
	holds := func(before []string) bool {
		candidate := trial
		candidate.Before = before
		return same(s.try(ctx, candidate, false))
	}
	for _, candidates := range s.likelyCulprits(seen.id, company) {
		if len(candidates) > 0 && holds(candidates) {
			trial.Before = minimal(ctx, candidates, holds)
			s.locked(func() { s.culprits = union(trial.Before, s.culprits, func(id string) string { return id }) })
			return &trial
		}
	}
	return nil
}

// likelyCulprits returns ever larger parts of a test's company, ending with all of it.
func (s *Study) likelyCulprits(id string, company []string) [][]string {
	inCompany := setOf(company)
	outside := func(other string) bool { return !inCompany[other] || other == id }
	known := slices.DeleteFunc(s.knownCulprits(), outside)
	writers := slices.DeleteFunc(s.indexState().writersFor(id), outside)
	singles := union(known[:min(len(known), 1)], writers, func(id string) string { return id })
	var parts [][]string
	for _, single := range singles[:min(len(singles), singleSuspects)] {
		parts = append(parts, []string{single})
	}
	// Only a test's last run before the victim can matter, unless it takes several.
	distinct := slices.Clone(company)
	slices.Reverse(distinct)
	distinct = union(distinct, nil, func(id string) string { return id })
	slices.Reverse(distinct)
	if suspects := setOf(slices.Concat(known, writers)); len(suspects) > singleSuspects && len(suspects) < len(distinct) {
		parts = append(parts, slices.DeleteFunc(slices.Clone(distinct), func(other string) bool { return !suspects[other] }))
	}
	if len(distinct) < len(company) {
		parts = append(parts, distinct)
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
