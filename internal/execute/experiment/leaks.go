package experiment

import (
	"context"
	"slices"

	"neuroflake/internal/core"
)

// findLeak proves that a test fails when its process has run it before.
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
