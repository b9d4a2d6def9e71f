package experiment

import (
	"context"
	"math"
	"slices"
	"time"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/runner"
	"neuroflake/internal/track/testreport"
)

// Trial is one way to run a test in a fresh process. It is what a reproducing line spells out.
type Trial struct {
	Test string
	// Before are the tests that run first, in order. The test itself may be among them.
	Before    []string
	Condition runner.Condition
	// Repeat, if above 1, runs the test that often in the process. Tries does the same with
	// fresh processes. Either way, the trial fails if any run does.
	Repeat, Tries int
}

// Proof is the runs that show a trial to fail.
type Proof struct {
	Trial Trial
	// Control is the trial that passed beside it. It has no Test where there was none of its own.
	Control Trial
	// Failures of Runs fresh processes failed, and ControlPasses of as many passed under the control.
	Failures, Runs, ControlPasses int
	Failure                       *testreport.Failure
	// Delayed is what the trial's delay added to the failing run.
	Delayed time.Duration
}

// Reproduce runs a trial until the test fails or the tries are spent, and returns the last result. It needs no survey.
func (s *Study) Reproduce(ctx context.Context, trial Trial) runner.Summary {
	var last attempt
	for range max(trial.Tries, 1) {
		if last = s.try(ctx, trial, false); !last.passed() {
			break
		}
	}
	return last.Summary
}

func (t Trial) batch(trace bool) batch {
	return batch{tests: slices.Concat(t.Before, slices.Repeat([]string{t.Test}, max(t.Repeat, 1))), condition: t.Condition, trace: trace}
}

// try runs a trial in one process, and returns the test's first failure there, or else its last result.
func (s *Study) try(ctx context.Context, trial Trial, trace bool) attempt {
	own := slices.DeleteFunc(s.run(ctx, trial.batch(trace)), func(a attempt) bool { return a.id != trial.Test })
	earlier := len(slices.DeleteFunc(slices.Clone(trial.Before), func(id string) bool { return id != trial.Test }))
	if len(own) <= earlier {
		return attempt{id: trial.Test, Summary: runner.Summary{Status: core.Missing, Reason: "the process ended before the test"}}
	}
	if i := slices.IndexFunc(own[earlier:], attempt.failed); i >= 0 {
		return own[earlier+i]
	}
	return own[len(own)-1]
}

// standard is how much evidence a finding needs, beyond the failure that raised the suspicion.
type standard struct {
	// failures is the number of fresh processes that must fail, and misses how many may pass meanwhile.
	failures, misses int
	// passes is the number that must pass under the control, with none failing.
	passes int
}

// The standards are judgements that weigh a process's cost against a wrong cause. A test that
// fails by chance half of the time meets the usual one once in 8 times, and the strict one once in 256.
var (
	// oneOfMany is for a test that has failed twice and passed a control, in company, beside others with the same cause.
	oneOfMany = standard{failures: 1}
	usual     = standard{failures: 2, passes: 1}
	// threaded allows that a delay does not bring the same interleaving each time.
	threaded = standard{failures: 2, misses: 3, passes: 1}
	// strict is for a test that has also failed with nothing changed.
	strict = standard{failures: 4, passes: 4}
	// byChance has no control: the passes of the trial itself are that.
	byChance = standard{failures: 2, misses: 5}
)

// prove runs a trial and its control in fresh processes, and returns nil unless they meet a standard.
func (s *Study) prove(ctx context.Context, trial, control Trial, needed standard) *Proof {
	proof := &Proof{Trial: trial, Control: control}
	for proof.Failures < needed.failures {
		a := s.try(ctx, trial, false)
		if proof.Runs++; a.failed() {
			proof.Failures, proof.Failure, proof.Delayed = proof.Failures+1, a.Failure, a.delayed
		} else if !a.passed() || proof.Runs-proof.Failures > needed.misses {
			return nil
		}
	}
	for ; proof.ControlPasses < needed.passes; proof.ControlPasses++ {
		if a := s.try(ctx, control, false); !a.passed() {
			if a.failed() && isPlain(control.Condition) {
				s.locked(func() { s.subjects[a.id].erratic = true })
			}
			return nil
		}
	}
	if needed.misses > 0 {
		proof.Trial.Tries = triesFor(proof.Failures, proof.Runs)
	}
	proof.Trial = s.spelledOut(proof.Trial)
	return proof
}

// spelledOut names the tests that a declared order brings along, since a reproducing line has no survey to tell it.
func (s *Study) spelledOut(trial Trial) Trial {
	var all []string
	for _, step := range s.steps(Trial{Test: trial.Test, Before: trial.Before}.batch(false)) {
		all = append(all, step.Tests...)
	}
	if len(all) > 1 {
		trial.Before = all[:len(all)-1]
	}
	return trial
}

// triesFor returns how many processes miss a failure less than once in a thousand times,
// at half the rate that was seen: so few runs flatter it.
func triesFor(failures, runs int) int {
	rate := float64(failures) / float64(runs) / 2
	return int(math.Ceil(math.Log(0.001) / math.Log(1-rate)))
}

// minimal returns a part of items, in order, for which holds is true and from which it could drop no half.
// The caller has seen it hold for all of them. Later items are tried first: what ran last has had no time to be undone.
func minimal[T any](ctx context.Context, items []T, holds func([]T) bool) []T {
	var reduce func(before, items, after []T) []T
	reduce = func(before, items, after []T) []T {
		if len(items) <= 1 || ctx.Err() != nil {
			return items
		}
		first, second := items[:len(items)/2], items[len(items)/2:]
		for _, half := range [][]T{second, first} {
			if holds(slices.Concat(before, half, after)) {
				return reduce(before, half, after)
			}
		}
		first = reduce(before, first, slices.Concat(second, after))
		return slices.Concat(first, reduce(slices.Concat(before, first), second, after))
	}
	return reduce(nil, items, nil)
}
