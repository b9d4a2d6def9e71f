package experiment

import (
	"context"
	"slices"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/runner"
)

const (
	// Up to this many suspects of one condition each get the usual standard of proof. When more
	// fail together, twice, beside a passing control, chance is no longer a likely explanation.
	fewSuspects = 6
	// extraSeeds look for an order in which a test passes, when it fails in the one that the runtime picks at random.
	extraSeeds = 6
)

// vary runs the tests that a cause's conditions can affect under each, and proves the failures.
func (s *Study) vary(ctx context.Context, cause core.Cause) {
	outcomes := s.screen(ctx, cause, s.variations(cause), func(*Subject) bool { return true })
	if cause == core.HashOrder {
		unexplained := func(t *Subject) bool {
			return t.erratic && !t.proven(core.Ordering) && (t.exposure == nil || len(t.exposure.Orders) > 0)
		}
		if count := len(s.pick(unexplained)); count <= fewSuspects {
			outcomes = append(outcomes, s.screen(ctx, cause, s.hashVariations(s.effort(hashSeeds), extraSeeds), unexplained)...)
		}
	}
	for _, o := range outcomes {
		var steady, erratic []attempt
		for _, a := range o.attempts {
			switch subject := s.snapshot(a.id); {
			case !a.failed() || subject.proven(cause) || s.sameFault(subject, cause):
			case subject.erratic && !subject.proven(core.Ordering):
				erratic = append(erratic, a)
			default:
				steady = append(steady, a)
			}
		}
		erratic = append(erratic, s.explainCondition(ctx, cause, o.variation, steady)...)
		s.each(ctx, len(erratic), func(i int) { s.explainErratic(ctx, cause, o.variation, erratic[i], outcomes) })
	}
	if cause == core.Timing {
		s.measureMargins(ctx)
	}
}

// sameFault reports whether a proven cause would explain a failure under this one's conditions too: pauses at shared data are delays as well.
func (s *Study) sameFault(subject Subject, cause core.Cause) bool {
	return cause == core.DataRace && subject.proven(core.Timing) && s.can(runner.Delays)
}

// withNeeds puts before each test those that it is known to need.
func (s *Study) withNeeds(ids []string) []string {
	var all []string
	for _, id := range ids {
		all = append(append(all, s.needsOf(id)...), id)
	}
	return all
}

func (s *Study) needsOf(id string) []string {
	for _, finding := range s.snapshot(id).Findings {
		if finding.Needs != nil {
			return finding.Needs
		}
	}
	return nil
}

// explainCondition proves that a variation fails tests which pass otherwise. It returns those that turn out to fail by chance.
func (s *Study) explainCondition(ctx context.Context, cause core.Cause, v variation, failed []attempt) (erratic []attempt) {
	if len(failed) == 0 {
		return nil
	}
	tests := s.withNeeds(idsOf(failed))
	batches := []batch{{name: "checking failures " + v.name, tests: tests, condition: v.condition, trace: true}, {tests: tests, condition: v.control}}
	var results [2]map[string]attempt
	s.each(ctx, 2, func(i int) { results[i] = lastByID(s.run(ctx, batches[i])) })
	again, control := results[0], results[1]

	var confirmed, inCompany, anyway []attempt
	for _, a := range failed {
		switch {
		case control[a.id].failed():
			anyway = append(anyway, control[a.id])
		case again[a.id].failed():
			confirmed = append(confirmed, again[a.id])
		default:
			inCompany = append(inCompany, a)
		}
	}
	sites := s.narrowTogether(ctx, v, confirmed)
	blamed := map[string]int{}
	for _, own := range sites {
		blamed[own[0]]++
	}
	s.each(ctx, len(confirmed), func(i int) {
		a := confirmed[i]
		hasCompanions := len(confirmed) > fewSuspects || sites[a.id] != nil && blamed[sites[a.id][0]] > 1
		if !s.proveCondition(ctx, cause, v, a, sites[a.id], s.standardFor(v, hasCompanions)) {
			s.locked(func() { inCompany = append(inCompany, a) })
		}
	})
	s.each(ctx, len(inCompany), func(i int) { s.explainInCompany(ctx, cause, v, inCompany[i]) })
	if isPlain(v.control) {
		s.explainOrders(ctx, v.name, anyway)
	}
	return slices.DeleteFunc(failed, func(a attempt) bool {
		subject := s.snapshot(a.id)
		return !subject.erratic || subject.proven(cause) || subject.proven(core.Ordering)
	})
}

// standardFor asks less of a test with companions: many others that fail with it, or one that fails at the same site.
func (s *Study) standardFor(v variation, hasCompanions bool) standard {
	switch {
	case v.condition.Delay.Where != "" || v.condition.Races || v.condition.CPUs > 0:
		return threaded
	case !s.can(runner.Traces):
		return strict // Its processes are cheap, and nothing else rules chance out.
	case hasCompanions:
		return oneOfMany
	}
	return standard{failures: 1, passes: 1}
}

// proveCondition proves a failure alone, limited to the sites that are thought to cause it if that holds.
func (s *Study) proveCondition(ctx context.Context, cause core.Cause, v variation, seen attempt, sites []string, needed standard) bool {
	if !s.can(runner.Traces) && s.explainUneven(ctx, seen.id) {
		return true
	}
	trial, control := s.trialsOf(v, seen.id)
	// One order that changes is as legal as all. A clock that only some reads see is not, so its sites just name the read.
	var proof *Proof
	if cause != core.HashOrder || !s.can(runner.StepConditions) {
		proof = s.prove(ctx, trial, control, needed)
	} else if proof, seen = s.proveAtSites(ctx, v, trial, control, seen, sites, needed); proof != nil {
		sites = proof.Trial.Condition.Sites
	}
	if proof == nil {
		return false
	}
	// Without a control of its own, a test that cannot pass alone at all would be blamed on the condition.
	if proof.ControlPasses == 0 && proof.Failure.Signature() != seen.Failure.Signature() && !s.try(ctx, control, false).passed() {
		return false
	}
	proof.ControlPasses++ // The one that it passed in company.
	s.addCondition(cause, v, seen, *proof, sites...)
	return true
}

func (s *Study) trialsOf(v variation, id string) (trial, control Trial) {
	trial = Trial{Test: id, Before: s.needsOf(id), Condition: v.condition}
	if exposure := s.snapshot(id).exposure; v.condition.BusyPorts != nil && exposure != nil {
		trial.Condition.BusyPorts = portsOf(exposure)
	}
	return trial, Trial{Test: id, Before: trial.Before, Condition: v.control}
}

// explainInCompany takes a failure that the condition alone did not bring back: it may need the same
// predecessors too, or they may be the whole cause, or it may come only now and then.
func (s *Study) explainInCompany(ctx context.Context, cause core.Cause, v variation, seen attempt) {
	if s.followsItsPolluter(seen) {
		return
	}
	trial, control := s.trialsOf(v, seen.id)
	needed := s.standardFor(v, false)
	if needed == threaded {
		if proof := s.prove(ctx, trial, control, needed); proof != nil {
			s.addCondition(cause, v, seen, *proof)
			return
		}
	}
	if seen.crowded { // What the other conditions left behind is of our making.
		s.locked(func() {
			if subject := s.subjects[seen.id]; ctx.Err() == nil && subject.Doubt != nil && subject.Doubt.Condition == v.name {
				subject.Doubt = nil
			}
		})
		return
	}
	company := s.legalCompany(seen)
	fails := func(before []string) bool {
		return s.try(ctx, Trial{Test: seen.id, Before: before, Condition: v.condition}, false).failed()
	}
	if len(company) == 0 || !fails(company) {
		return
	}
	control.Before = company
	if plain := s.try(ctx, control, false); plain.failed() {
		if isPlain(v.control) {
			s.explainOrders(ctx, v.name, []attempt{plain})
		}
		return
	}
	trial.Before = minimal(ctx, company, fails)
	control.Before = trial.Before
	if proof := s.prove(ctx, trial, control, standard{failures: 3, misses: needed.misses, passes: 2}); proof != nil {
		s.addCondition(cause, v, seen, *proof)
	}
}

// followsItsPolluter reports whether a proven pollution accounts for a failure.
func (s *Study) followsItsPolluter(seen attempt) bool {
	return slices.ContainsFunc(s.snapshot(seen.id).Findings, func(f Finding) bool {
		return f.Polluters != nil && slices.Contains(seen.before, f.Polluters[len(f.Polluters)-1])
	})
}

// explainErratic takes a test that also fails with nothing changed. The cause is proven
// when one of its conditions always fails the test, and its control or another always passes it.
func (s *Study) explainErratic(ctx context.Context, cause core.Cause, v variation, seen attempt, outcomes []outcome) {
	trial, control := s.trialsOf(v, seen.id)
	mending := slices.IndexFunc(outcomes, func(o outcome) bool {
		return slices.ContainsFunc(o.attempts, func(a attempt) bool { return a.id == seen.id && a.passed() })
	})
	subject := s.snapshot(seen.id)
	if subject.inquiries >= 2*mostInquiries || mending < 0 && subject.passed == nil {
		return
	}
	s.locked(func() { s.subjects[seen.id].inquiries++ })
	if !s.passesNowAndThen(ctx, seen.id) && (mending < 0 || !outcomes[mending].anyRun) {
		s.locked(func() {
			s.subjects[seen.id].inquiries = 2 * mostInquiries
			if s.subjects[seen.id].Broken != "" && mending >= 0 {
				s.subjects[seen.id].Broken += "; it passes only " + outcomes[mending].name
			}
		})
		return
	}
	if mending >= 0 {
		control.Condition = outcomes[mending].condition
	}
	if proof := s.prove(ctx, trial, control, strict); proof != nil {
		if mending >= 0 {
			v.name += ", and passes " + outcomes[mending].name
		}
		s.addCondition(cause, v, seen, *proof)
	} else if len(subject.Findings) == 0 && subject.passed != nil {
		s.explainChance(ctx, seen.id)
	}
}

// addCondition records a proof. Sites, if any, are the keys of the places to blame.
func (s *Study) addCondition(cause core.Cause, v variation, seen attempt, proof Proof, sites ...string) {
	subject := s.snapshot(seen.id)
	finding := Finding{Test: seen.id, Cause: cause, Proof: proof, Evidence: "fails " + v.name, Margin: proof.Delayed}
	if subject.erratic && !subject.proven(core.Ordering) {
		finding.Margin = 0 // It needs no delay at all.
		s.locked(func() { s.subjects[seen.id].byChance = true })
	}
	finding.Root = s.conditionRoot(v, finding, merged(seen.exposure, subject.exposure), sites)
	s.add(finding)
}
