package history

import (
	"math"
	"slices"

	"neuroflake/internal/core"
)

// Status is what a test's results amount to.
type Status string

// The statuses, in the order in which they deserve attention.
const (
	// Regression is a test that passed, and has failed since some revision.
	Regression Status = "regression"
	// Failing is a test that has never passed.
	Failing Status = "failing"
	// Flaky is a test that passed and failed on one revision.
	Flaky   Status = "flaky"
	Passing Status = "passing"
	Skipped Status = "skipped"
)

// Statuses returns the statuses in the order in which they deserve attention.
func Statuses() []Status { return []Status{Regression, Failing, Flaky, Passing, Skipped} }

func (s *Stats) settleStatus() {
	streak := s.Record.failingStreak()
	if streak != nil {
		s.FailingSince = streak[0].Revision
	}
	switch {
	case streak != nil && !s.explains(streak) && s.Passes > 0:
		s.Status = Regression
	case streak != nil && !s.explains(streak):
		s.Status = Failing
	case s.Record.HasFlaked():
		s.Status = Flaky
	case s.Passes > 0:
		s.Status = Passing
	default:
		s.Status = Skipped
	}
}

// explains reports whether a streak of failures may be the known flake's bad luck.
func (s *Stats) explains(streak []*Tally) bool {
	last := streak[len(streak)-1].Revision
	if v := s.Verdict; v != nil && v.Revision == last && v.Verdict != core.Stable {
		return v.Verdict == core.Flake
	}
	failures := 0
	for _, tally := range streak {
		failures += int(tally.Failures)
		if slices.ContainsFunc(tally.Signatures, func(signature string) bool { return !slices.Contains(s.Signatures, signature) }) {
			return false
		}
	}
	// A flake fails twice in a row often enough, so it takes three to suspect more.
	rate := min(float64(s.Flakes+1)/float64(s.Passes+s.Flakes+2), 0.5)
	return failures < 3 || math.Pow(rate, float64(failures)) >= 0.05
}

// failingStreak returns the revisions on which the test has only failed since
// it last passed, oldest first. It follows each environment, on the latest
// branch and on the main one, so that an abandoned branch does not count.
func (r *Record) failingStreak() []*Tally {
	if !slices.ContainsFunc(r.Tallies, func(t Tally) bool { return t.Failures > 0 && t.Passes == 0 }) {
		return nil
	}
	type lane struct{ environment, branch string }
	streaks, ended := map[lane][]*Tally{}, map[lane]bool{}
	var first *lane
	latest := r.Tallies[len(r.Tallies)-1].Revision.Branch
	for i := len(r.Tallies) - 1; i >= 0; i-- {
		t := &r.Tallies[i]
		l := lane{t.Revision.Environment, t.Revision.Branch}
		switch {
		case ended[l] || l.branch != latest && !isMainBranch(l.branch):
		case t.Passes > 0:
			ended[l] = true
		case t.Failures > 0:
			streaks[l] = append(streaks[l], t)
			if first == nil {
				first = new(l)
			}
		}
	}
	if first == nil {
		return nil
	}
	slices.Reverse(streaks[*first])
	return streaks[*first]
}
