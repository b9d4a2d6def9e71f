package history

import (
	"math"
	"slices"

	"neuroflake/internal/core"
)

// The limits of bad luck. All three are judgements.
const (
	// minUnlikelyStreak allows for two failures in a row at any rate, since flakes come in bursts.
	minUnlikelyStreak = 3
	// unlikelyChance is the usual level of significance.
	unlikelyChance = 0.05
	// maxFlakeRate ends the patience with any test after 29 failures in a row.
	maxFlakeRate = 0.9
)

// Lane says from where a test is judged.
type Lane struct {
	// Branch is empty for the branch on which the test last ran.
	Branch string
	// Environment is empty for all of them.
	Environment string
}

// Streak holds the revisions of one environment on which a test has only failed since it last passed there, oldest first.
type Streak []*Tally

// Rate is a number of failures that were chance, among a number of runs.
type Rate struct{ Failures, Runs int }

// Estimate follows Laplace's rule, and is one half while no failure is known: passes under
// the conditions of a rerun do not say how often a flake strikes in the build.
func (r Rate) Estimate() float64 {
	if r.Failures == 0 {
		return 0.5
	}
	return min(float64(r.Failures+1)/float64(r.Runs+2), maxFlakeRate)
}

// KnownRate counts the flakes, and the failures from which a suspected test recovered.
func (s *Stats) KnownRate() Rate {
	failures := s.Flakes
	if s.Suspicion != nil {
		failures += s.Suspicion.Failures
	}
	return Rate{failures, failures + s.Passes}
}

// Since returns the streak's first revision.
func (s Streak) Since() *Revision { return s[0].Revision }

// Failures counts the failed attempts.
func (s Streak) Failures() int {
	failures := 0
	for _, tally := range s {
		failures += int(tally.Failures)
	}
	return failures
}

// IsUnlikely reports whether a test that flakes at a rate would rarely fail so often in a row.
func (s Streak) IsUnlikely(rate Rate) bool {
	failures := s.Failures()
	return failures >= minUnlikelyStreak && math.Pow(rate.Estimate(), float64(failures)) < unlikelyChance
}

func (s Streak) lastSignature() string {
	signatures := s[len(s)-1].Signatures
	return signatures[len(signatures)-1]
}

// Streaks returns the streak of each of the lane's environments that has one, the latest first.
func (r *Record) Streaks(lane Lane) []Streak {
	inLane := r.lineage(lane)
	var environments []string
	streaks, ended := map[string]Streak{}, map[string]bool{}
	for i := range slices.Backward(r.Tallies) {
		tally := &r.Tallies[i]
		environment := tally.Revision.Environment
		switch {
		case ended[environment] || !inLane(tally.Revision):
		case tally.Passes > 0:
			ended[environment] = true
		case tally.Failures > 0:
			if streaks[environment] == nil {
				environments = append(environments, environment)
			}
			streaks[environment] = append(streaks[environment], tally)
		}
	}
	var found []Streak
	for _, environment := range environments {
		slices.Reverse(streaks[environment])
		found = append(found, streaks[environment])
	}
	return found
}

// BrokenVerdict returns the lane's latest verdict if that is BROKEN and the test has not passed since, or else nil.
func (r *Record) BrokenVerdict(lane Lane) *Verdict {
	inLane := r.lineage(lane)
	for i, v := range slices.Backward(r.Verdicts) {
		if !inLane(v.Revision) || v.Verdict == core.Inconclusive {
			continue
		}
		passedSince := func(t Tally) bool { return t.Passes > 0 && v.Revision.Before(t.Revision) && inLane(t.Revision) }
		if v.Verdict != core.Broken || slices.ContainsFunc(r.Tallies, passedSince) {
			return nil
		}
		return &r.Verdicts[i]
	}
	return nil
}

// lineage recognises the revisions that lead up to a lane: those of its branch, those of the main
// branch from before the test first ran on that one, and those whose branch is unknown.
func (r *Record) lineage(lane Lane) func(*Revision) bool {
	branch := lane.Branch
	if branch == "" && len(r.Tallies) > 0 {
		branch = r.Tallies[len(r.Tallies)-1].Revision.Branch
	}
	first := slices.IndexFunc(r.Tallies, func(t Tally) bool { return t.Revision.Branch == branch })
	return func(revision *Revision) bool {
		switch {
		case lane.Environment != "" && revision.Environment != lane.Environment:
			return false
		case revision.Branch == branch || revision.Branch == "":
			return true
		case !isMainBranch(revision.Branch):
			return false
		}
		return isMainBranch(branch) || branch == "" || first < 0 || revision.Before(r.Tallies[first].Revision)
	}
}
