package fix

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/experiment"
	"neuroflake/internal/lang"
)

// These are judgements.
const (
	// mostCandidates bounds the work on one plan.
	mostCandidates = 12
	// mostSteps keeps a patch small enough to review.
	mostSteps = 4
	// mostDeepened is the number of a plan's candidates behind which a second root cause is looked for.
	mostDeepened = 2
)

// search looks for one root cause's patch.
type search struct {
	*module
	repair   *repair
	repairer lang.Repairer
	tell     func(activity string)
}

// extend adds a patch for a root cause to the series, if it needs one and one passes the quick verifications.
func (m *module) extend(ctx context.Context, r *repair, tell func(activity string)) {
	if ctx.Err() != nil || len(r.reproduced) == 0 || m.mendedOf(r) != nil || len(r.refuted) >= mostRounds || r.isHopeless {
		return
	}
	s := search{m, r, m.RepairerFor(cmp.Or(r.Proofs[0].File, r.File)), tell}
	best := &patch{repair: r, base: m.patched(), files: m.patched(), failures: r.failures}
	if len(r.refuted) > 0 || m.mayHaveReached(r) {
		tell("reproducing " + core.ShortID(r.reproduced[0]))
		if m.show(ctx, best.files) != nil {
			return
		}
		if best.failures, _ = r.replay(ctx, m.study); len(best.failures) == 0 && len(m.series) > 0 {
			s.credit(ctx)
			return
		}
	}
	for len(best.steps) < mostSteps && len(best.own()) < len(r.reproduced) {
		next := s.improve(ctx, best, s.aimAt(best), len(best.own()))
		if next == nil {
			break
		}
		best = next
	}
	if len(best.steps) > 0 {
		m.series = append(m.series, best)
	}
	r.isHopeless = len(best.steps) == 0 && ctx.Err() == nil
}

// mayHaveReached reports whether a patch of the series may have mended a root cause, or moved the lines of its failures.
func (m *module) mayHaveReached(r *repair) bool {
	named := []string{r.File}
	for _, proof := range r.Proofs {
		if named = append(named, proof.File); r.failures[proof.Trial.Test].Failure != nil {
			named = append(named, r.failures[proof.Trial.Test].Failure.Text)
		}
	}
	text := strings.Join(named, "\n")
	return slices.ContainsFunc(m.series, func(p *patch) bool { return isAlike(p.repair.Cause, r.Cause) || m.isNamedIn(text, p) })
}

// improve returns a verified patch that builds on another and mends more than some number of tests, or nil.
// The first candidate that mends all wins, and otherwise the one that mends most.
func (s search) improve(ctx context.Context, from *patch, flake *lang.Flake, least int) *patch {
	var partial, failed []*patch
	for _, candidate := range s.candidates(from, flake) {
		files, err := s.with(from.files, candidate.Edits)
		if err != nil || ctx.Err() != nil || slices.Contains(s.repair.refuted, s.diff(from.base, files)) {
			continue
		}
		next := from.then(candidate, files)
		s.tell("trying: " + candidate.Description)
		if err := s.show(ctx, files); err != nil {
			s.refuse(ctx, next, Check{Compiles, err.Error()})
			continue
		}
		switch s.measure(ctx, next); {
		case len(next.failures) == 0 && s.holds(ctx, next):
			return next
		case len(next.failures) == 0:
			continue
		case len(next.own()) > least:
			partial = append(partial, next)
		default:
			failed = append(failed, next)
		}
		s.refuse(ctx, next, Check{Mends, firstFailure(next.failures, "still fails")})
	}
	slices.SortStableFunc(partial, func(a, b *patch) int { return len(b.own()) - len(a.own()) })
	for _, next := range partial {
		if s.holds(ctx, next) {
			return next
		}
	}
	for _, next := range failed[:min(len(failed), mostDeepened)] {
		if deeper := s.behind(ctx, from, next, flake); deeper != nil {
			if found := s.improve(ctx, next, deeper, least); found != nil {
				return found
			}
		}
	}
	return nil
}

// candidates returns those of a plan that may be tried, best first.
func (s search) candidates(from *patch, flake *lang.Flake) []lang.Candidate {
	plan := s.repairer.Plan(s.sources(from.files), flake)
	if len(from.steps) == 0 {
		s.repair.advice = plan.Advice
	}
	var inTests, inProduction []lang.Candidate
	for _, candidate := range plan.Candidates {
		switch {
		case !candidate.Production:
			inTests = append(inTests, candidate)
		case s.Production:
			inProduction = append(inProduction, candidate)
		default:
			s.repair.withheld = cmp.Or(s.repair.withheld, candidate.Description)
		}
	}
	inTests, inProduction = inTests[:min(len(inTests), mostCandidates)], inProduction[:min(len(inProduction), mostCandidates)]
	if plan.Advice.ApplicationBug { // A change to the test would leave the bug to the application's users.
		return slices.Concat(inProduction, inTests)
	}
	return slices.Concat(inTests, inProduction)
}

// measure finds out which tests a patch mends. The copy must show it.
func (s search) measure(ctx context.Context, p *patch) {
	p.failures, p.processes = s.repair.replay(ctx, s.study)
	p.mended[s.repair] = slices.DeleteFunc(slices.Clone(s.repair.reproduced), p.failures.Has)
}

// holds runs the quick verifications that are left once a patch mends its tests.
func (s search) holds(ctx context.Context, p *patch) bool {
	failed := s.breaksSuite(ctx, p.files)
	if failed == nil {
		failed = s.cannotFail(ctx, p, p.own())
	}
	if failed != nil {
		s.refuse(ctx, p, *failed)
	}
	return failed == nil && ctx.Err() == nil
}

// credit finds the patch of the series that has mended this root cause too, as one ordered map may mend two loops over it.
func (s search) credit(ctx context.Context) {
	r := s.repair
	for _, p := range slices.Backward(s.series) {
		if s.show(ctx, p.base) != nil {
			return
		}
		if failures, processes := r.replay(ctx, s.study); len(failures) > 0 {
			if failed := s.cannotFail(ctx, p, r.reproduced); failed != nil {
				r.tried = append(r.tried, Attempt{p.description(), *failed})
			} else if ctx.Err() == nil {
				p.mended[r], p.processes = r.reproduced, p.processes+processes
			}
			return
		}
	}
	for _, id := range r.reproduced {
		r.lost[id] = "it fails too seldom under its condition for a patch to be shown to help"
	}
}

// behind returns the root cause that a step has laid bare, or nil. A hunt names one place for each test, and a test
// may depend on several hash orders, or wait too briefly twice.
func (s search) behind(ctx context.Context, from, next *patch, flake *lang.Flake) *lang.Flake {
	if len(next.steps) >= mostSteps || isAlike(flake.Cause, core.Ordering) || s.show(ctx, next.files) != nil {
		return nil
	}
	first := flake.Tests[0].ID
	if !next.failures.Has(first) {
		return nil
	}
	if flake.Cause == core.DataRace {
		// Threads that take turns need longer, as their pauses no longer overlap. That may outlast the test's wait for them.
		slower := s.aimAt(next)
		slower.Cause, slower.Root, slower.Origin = core.Timing, lang.Place{}, lang.Place{}
		return slower
	}
	s.tell("looking for a second cause in " + core.ShortID(first))
	subjects, _ := s.hunt(ctx, []string{first}, []string{first}, flake.Cause) // What cannot be run lays nothing bare.
	for _, subject := range subjects {
		for _, finding := range subject.Findings {
			deeper := s.aimAt(next)
			s.aimAtRoot(deeper, finding)
			if subject.HasPassed() && finding.Cause == flake.Cause && deeper.Root.Line > 0 && deeper.Root != s.follow(flake.Root, from.files, next.files) {
				return deeper
			}
		}
	}
	return nil
}

// firstFailure words one of some failures, the same from one run to the next.
func firstFailure(failures experiment.Summaries, verb string) string {
	ids := slices.Sorted(maps.Keys(failures))
	first := ids[max(slices.IndexFunc(ids, func(id string) bool { return failures[id].Failure != nil }), 0)]
	text := fmt.Sprintf("%s %s: %s", core.ShortID(first), verb, describe(failures[first]))
	if len(ids) > 1 {
		text += fmt.Sprintf(" (and %d more)", len(ids)-1)
	}
	return text
}
