package history

import (
	"slices"

	"neuroflake/internal/core"
	"neuroflake/internal/track/testreport"
)

// Status is what a test's results amount to.
type Status string

// The statuses, in the order in which they deserve attention.
const (
	// Regression is a test that passed in an environment, and has failed there since some revision.
	Regression Status = "regression"
	// Failing is a test that has never passed in some environment.
	Failing Status = "failing"
	// Flaky is a test that passed and failed on one revision.
	Flaky Status = "flaky"
	// Suspected is a test that keeps failing and recovering, but never passed on the code that failed.
	Suspected Status = "suspected"
	Passing   Status = "passing"
	Skipped   Status = "skipped"
)

// Statuses returns the statuses in the order in which they deserve attention.
func Statuses() []Status { return []Status{Regression, Failing, Flaky, Suspected, Passing, Skipped} }

func (s *Stats) settleStatus() {
	switch {
	case s.Record.HasFlaked():
		s.Status = Flaky
	case s.Suspicion != nil:
		s.Status = Suspected
	case s.Passes > 0:
		s.Status = Passing
	default:
		s.Status = Skipped
	}
	if s.Failures == s.Flakes {
		return
	}
	for _, streak := range s.currentStreaks() {
		status := s.Status
		if !s.explains(streak) {
			status = Failing
			if s.Record.passedIn(streak.Since().Environment) {
				status = Regression
			}
		}
		isWorse := slices.Index(Statuses(), status) < slices.Index(Statuses(), s.Status)
		if isWorse {
			s.Status = status
		}
		if isWorse || s.FailingSince == nil {
			s.FailingSince, s.LastFailure = streak.Since(), streak.lastSignature()
		}
	}
}

// currentStreaks follows the latest branch and the main one, so that an abandoned branch does not count.
func (s *Stats) currentStreaks() []Streak {
	return append(s.Record.Streaks(Lane{}), s.Record.Streaks(Lane{Branch: mainBranch})...)
}

// explains reports whether a streak of failures may be the known flake's bad luck.
func (s *Stats) explains(streak Streak) bool {
	if v := s.Verdict; v != nil && v.Revision == streak[len(streak)-1].Revision && v.Verdict != core.Stable {
		return v.Verdict == core.Flake
	}
	known := s.Signatures
	if s.Suspicion != nil {
		known = slices.Concat(known, s.Suspicion.Signatures)
	}
	for _, tally := range streak {
		if slices.ContainsFunc(tally.Signatures, func(signature string) bool { return !HasSignature(known, signature) }) {
			return false
		}
	}
	return !streak.IsUnlikely(s.KnownRate())
}

// HasSignature reports whether one of the signatures stands for the same kind of failure as another.
func HasSignature(signatures []string, other string) bool {
	return slices.Contains(signatures, other) ||
		slices.ContainsFunc(signatures, func(signature string) bool { return testreport.SameSignature(signature, other) })
}

func (r *Record) passedIn(environment string) bool {
	return slices.ContainsFunc(r.Tallies, func(t Tally) bool { return t.Passes > 0 && t.Revision.Environment == environment })
}
