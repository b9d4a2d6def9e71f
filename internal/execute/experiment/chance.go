package experiment

import (
	"context"
	"fmt"
	"slices"
	"time"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/runner"
)

// A test is repeated in one process for about repeatFor, within these bounds. Sixty rounds
// show a failure of one in eight, as two keys of a Go map give, all but once in 3,000 times.
const (
	repeatFor    = 2 * time.Second
	leastRepeats = 4
	mostRepeats  = 60
	// freshLooks is the number of processes that look for a pass of a test that has only failed.
	freshLooks = 5
)

// Repeat runs the judged tests Repeats times with nothing changed, and proves the failures that chance brings.
func (s *Study) Repeat(ctx context.Context) {
	tests := s.riskiestFirst(s.pick(func(t *Subject) bool { return t.judged && len(t.Findings) == 0 }))
	if len(tests) == 0 {
		return
	}
	rounds := make([][]attempt, s.Repeats)
	s.each(ctx, s.Repeats, func(i int) {
		rounds[i] = s.run(ctx, batch{name: fmt.Sprintf("repeat %d of %d", i+1, s.Repeats), tests: tests})
	})
	s.explainOrders(ctx, "a repeat", s.contradictions(slices.Concat(rounds...)))
}

// repeated returns the trial that runs a test many times in one process.
func (s *Study) repeated(id string) Trial {
	took := max(s.subjects[id].Baseline.Duration, time.Millisecond)
	return Trial{Test: id, Repeat: min(max(int(repeatFor/took), leastRepeats), mostRepeats)}
}

// failsUnevenly reports whether repeats in one process pass and fail in a pattern that no leaked state would give.
func (s *Study) failsUnevenly(ctx context.Context, id string) bool {
	if !s.can(runner.Repeats) {
		return false
	}
	own := slices.DeleteFunc(s.run(ctx, s.repeated(id).batch(false)), func(a attempt) bool { return a.id != id || !a.passed() && !a.failed() })
	recovers, alternates := false, true
	for i := 1; i < len(own); i++ {
		recovers = recovers || own[i-1].failed() && own[i].passed()
		alternates = alternates && own[i-1].passed() != own[i].passed()
	}
	return recovers && !alternates
}

// passesNowAndThen looks for a pass with nothing changed.
func (s *Study) passesNowAndThen(ctx context.Context, id string) bool {
	hasPassed := func() bool { return s.snapshot(id).passed != nil }
	if !hasPassed() && s.can(runner.Repeats) {
		s.run(ctx, s.repeated(id).batch(false))
	}
	for looks := 0; looks < freshLooks && !hasPassed() && ctx.Err() == nil; looks++ {
		s.try(ctx, Trial{Test: id}, false)
	}
	return hasPassed()
}

// explainChance proves that a test both passes and fails alone, in one process or from one process to the next.
func (s *Study) explainChance(ctx context.Context, id string) bool {
	return s.explainUneven(ctx, id) || s.guess(ctx, Trial{Test: id})
}

func (s *Study) explainUneven(ctx context.Context, id string) bool {
	return s.failsUnevenly(ctx, id) && s.guess(ctx, s.repeated(id))
}

// guess records a flake that needs no condition. Its cause is the likeliest for what the test does, until an experiment finds one.
func (s *Study) guess(ctx context.Context, trial Trial) bool {
	proof := s.prove(ctx, trial, Trial{}, byChance)
	if proof == nil {
		return false
	}
	subject := s.snapshot(trial.Test)
	passedAlone := subject.passed != nil && len(subject.passed.before) == 0
	if trial.Repeat == 0 && !passedAlone && !s.passesAlone(ctx, trial.Test) {
		return false
	}
	s.locked(func() { s.subjects[trial.Test].erratic, s.subjects[trial.Test].byChance = true, true })
	cause, why := core.Timing, "and no experiment showed why"
	if proof.Failure.IsReordering() && (subject.exposure == nil || len(subject.exposure.Tasks) == 0) {
		cause, why = core.HashOrder, "with the right items in another order, as a hash table gives them"
	}
	s.add(Finding{Test: trial.Test, Cause: cause, Guess: true, Proof: *proof, Evidence: "passes and fails alone, with nothing changed",
		Root: Root{Key: "chance " + trial.Test, Message: core.ShortID(trial.Test) + " fails by chance, " + why}})
	return true
}

func (s *Study) passesAlone(ctx context.Context, id string) bool {
	for range freshLooks {
		if a := s.try(ctx, Trial{Test: id}, false); !a.failed() {
			return a.passed()
		}
	}
	return false
}
