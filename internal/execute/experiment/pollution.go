package experiment

import (
	"context"
	"slices"
	"time"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/runner"
)

// These are judgements.
const (
	// mostInquiries stops a test that fails now and then from sending every order on a long search.
	mostInquiries = 2
	// Once so many of an order's failures have come from its repeats, its other failures after repeats stay without proof.
	mostOfOurMaking = 4
	// cheapSweep is to a proven polluter what cheapRerun is to a suspect.
	cheapSweep = 500 * time.Millisecond
)

// explainOrders finds what makes each of these failures happen, of tests that have passed in other company.
func (s *Study) explainOrders(ctx context.Context, condition string, failed []attempt) {
	for _, a := range failed {
		s.suspect(a, condition)
	}
	swept, ofOurMaking := map[string]bool{}, 0
	for {
		failed = slices.DeleteFunc(failed, func(a attempt) bool {
			repeatsItself := slices.Contains(a.before, a.id)
			return s.isExplained(a) || ofOurMaking >= mostOfOurMaking && !repeatsItself && s.isUnlikeABuild(a)
		})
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
		for _, a := range first {
			if s.snapshot(a.id).mindsOurOrders {
				ofOurMaking++
			}
		}
		failed = failed[len(first):]
		for _, finding := range found {
			if finding != nil && len(finding.Polluters) > 0 && !swept[finding.Polluters[len(finding.Polluters)-1]] {
				swept[finding.Polluters[len(finding.Polluters)-1]] = true
				s.explainAlike(ctx, *finding)
			} else if finding != nil && finding.Cause == core.EnvLeak {
				s.explainLeaks(ctx, slices.DeleteFunc(slices.Clone(failed), s.isExplained))
			}
		}
	}
}

func (s *Study) isExplained(failed attempt) bool {
	subject := s.snapshot(failed.id)
	// Chance, and what a test left on disk, fail it in any company.
	failsAnyway := subject.byChance || slices.ContainsFunc(subject.Findings, func(f Finding) bool { return f.Cause == core.EnvLeak && f.Trial.Before == nil })
	leaks := subject.proven(core.EnvLeak) && slices.Contains(failed.before, failed.id)
	return failsAnyway || leaks || subject.proven(core.Ordering) || subject.inquiries >= mostInquiries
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
	case s.isUnlikeABuild(failed) && s.try(ctx, Trial{Test: id, Before: failed.before}, false).failed():
		s.locked(func() {
			s.subjects[id].Doubt, s.subjects[id].erratic, s.subjects[id].mindsOurOrders = nil, false, true
		})
	case s.explainChance(ctx, id):
	default:
		s.explainLasting(ctx, id)
	}
	return finding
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
	return &Finding{Test: failed.id, Cause: core.Ordering, Polluters: trial.Before, Proof: *proof,
		Evidence: "fails after " + nameAll(trial.Before) + ", and passes alone", Root: s.pollutionRoot(ctx, *trial)}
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

// standardForOrder asks for more where chance or threads could fail the test in any company.
// Otherwise the search has already seen both sides once, in fresh processes.
func (s *Study) standardForOrder(id string) standard {
	if subject := s.snapshot(id); subject.erratic || subject.exposure == nil || len(subject.exposure.Tasks) > 0 {
		return standard{failures: 3, passes: 3}
	}
	return standard{failures: 1, passes: 1}
}

// explainAlike runs a proven polluter before every other test, as most of its victims
// have only been lucky in the orders so far. It then proves each victim in one more process.
func (s *Study) explainAlike(ctx context.Context, known Finding) {
	if !s.can(runner.Traces) {
		return
	}
	sweep, lastContainer := batch{name: "after " + nameAll(known.Polluters)}, ""
	others := s.pick(func(t *Subject) bool {
		return t.judged && t.passed != nil && !t.byChance && !t.proven(core.Ordering) && pollutersFor(known, t.ID) != nil && s.shareProcess(known.Polluters[0], t.ID)
	})
	for _, id := range others {
		if container := core.ContainerOf(id); container != lastContainer || s.rerunCost(known.Polluters[len(known.Polluters)-1], id) < cheapSweep {
			sweep.tests, lastContainer = append(sweep.tests, known.Polluters...), container
		}
		sweep.tests = append(sweep.tests, id)
	}
	failed := setOf(idsOf(slices.DeleteFunc(s.run(ctx, sweep), func(a attempt) bool { return !a.failed() })))
	ids := slices.DeleteFunc(others, func(id string) bool { return !failed[id] })
	control := lastByID(s.run(ctx, batch{tests: ids}))
	ids = slices.DeleteFunc(ids, func(id string) bool { return !control[id].passed() })
	s.each(ctx, len(ids), func(i int) { s.proveAlike(ctx, known, ids[i]) })
}

// proveAlike asks little of a test that reads the very state that the polluter is known to change.
// Any other may have failed after it by chance, or through other state.
func (s *Study) proveAlike(ctx context.Context, known Finding, id string) {
	trial, subject := Trial{Test: id, Before: pollutersFor(known, id)}, s.snapshot(id)
	readsIt := subject.exposure != nil && slices.ContainsFunc(subject.exposure.Reads, func(state runner.State) bool { return state.Name == known.Root.State })
	needed := s.standardForOrder(id)
	if readsIt || known.Root.State == "" && needed.failures == 1 {
		needed = oneOfMany
	}
	proof := s.prove(ctx, trial, Trial{Test: id}, needed)
	if proof == nil {
		return
	}
	proof.ControlPasses++ // The one that it passed in company.
	alike := Finding{Test: id, Cause: core.Ordering, Polluters: trial.Before, Proof: *proof, Root: known.Root,
		Evidence: "fails after " + nameAll(trial.Before) + ", and passes without"}
	if needed != oneOfMany && known.Root.State != "" {
		if own := s.pollutionRoot(ctx, trial); own.State != "" {
			alike.Root = own
		}
	}
	s.add(alike)
}

// pollutersFor returns a finding's polluters in a form that a build could run before another test, or nil.
// The known victim passes alone, so it can stand in for those that only set the scene.
func pollutersFor(known Finding, id string) []string {
	for _, before := range [][]string{known.Polluters, {known.Test, known.Polluters[len(known.Polluters)-1]}} {
		if !slices.Contains(before, id) && !splitsAContainer(before, id) {
			return before
		}
	}
	return nil
}
