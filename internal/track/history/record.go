package history

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"neuroflake/internal/core"
)

// Record is all that is known of one test.
type Record struct {
	Key
	File string
	// Tallies has one entry for each revision on which the test was reported, oldest first.
	Tallies []Tally
	// Verdicts are ordered like Tallies.
	Verdicts []Verdict
}

// Tally sums up a test's attempts on one revision.
type Tally struct {
	Revision                *Revision
	Passes, Failures, Skips int32
	// Time is that of the passes and the failures. FailureCost is what the failures took, or else the retries after them.
	Time, FailureCost time.Duration
	// Signatures has that of each failure.
	Signatures []string
}

// Flaked reports whether the test both passed and failed.
func (t *Tally) Flaked() bool { return t.Passes > 0 && t.Failures > 0 }

// Count adds the attempts of one report. Reports must come in the order of their revisions.
func (r *Record) Count(revision *Revision, attempts ...Attempt) {
	if len(r.Tallies) == 0 || r.Tallies[len(r.Tallies)-1].Revision != revision {
		r.Tallies = append(r.Tallies, Tally{Revision: revision})
	}
	r.Tallies[len(r.Tallies)-1].Add(TallyOf(attempts))
}

// TallyOf sums up a test's attempts in one report.
func TallyOf(attempts []Attempt) Tally {
	var t Tally
	for _, attempt := range attempts {
		switch attempt.Outcome {
		case core.Passed:
			t.Passes++
		case core.Skipped:
			t.Skips++
			continue
		default:
			t.Failures++
			t.FailureCost += attempt.Duration
			t.Signatures = append(t.Signatures, attempt.Signature)
		}
		t.Time += attempt.Duration
	}
	// Surefire and Gradle give no time for a failure that was retried.
	if t.Flaked() && t.FailureCost == 0 {
		t.FailureCost = (t.Time / time.Duration(t.Passes)).Truncate(time.Microsecond) * time.Duration(t.Failures)
	}
	return t
}

// Add adds other's attempts.
func (t *Tally) Add(other Tally) {
	t.Passes, t.Failures, t.Skips = t.Passes+other.Passes, t.Failures+other.Failures, t.Skips+other.Skips
	t.Time, t.FailureCost = t.Time+other.Time, t.FailureCost+other.FailureCost
	t.Signatures = append(t.Signatures, other.Signatures...)
}

// HasFlaked reports whether the test passed and failed on one revision, or got the verdict FLAKE.
func (r *Record) HasFlaked() bool { return r.FirstFlake() != nil }

// FirstFlake returns the oldest revision on which the test flaked, or nil.
func (r *Record) FirstFlake() *Revision {
	var first *Revision
	if i := slices.IndexFunc(r.Tallies, func(t Tally) bool { return t.Flaked() }); i >= 0 {
		first = r.Tallies[i].Revision
	}
	i := slices.IndexFunc(r.Verdicts, func(v Verdict) bool { return v.Verdict == core.Flake })
	if i >= 0 && (first == nil || r.Verdicts[i].Revision.Before(first)) {
		first = r.Verdicts[i].Revision
	}
	return first
}

// FlakeSignatures returns the signatures of the test's flakes, the commonest first.
func (r *Record) FlakeSignatures() []string {
	var all []string
	for i := range r.Tallies {
		if r.Tallies[i].Flaked() {
			all = append(all, r.Tallies[i].Signatures...)
		}
	}
	for _, verdict := range r.Verdicts {
		if verdict.Verdict == core.Flake {
			all = append(all, verdict.Signatures...)
		}
	}
	return commonestFirst(all)
}

// commonestFirst returns the distinct signatures that are not empty.
func commonestFirst(all []string) []string {
	if all == nil {
		return nil
	}
	counts := map[string]int{}
	for _, signature := range all {
		counts[signature]++
	}
	delete(counts, "")
	all = slices.Collect(maps.Keys(counts))
	slices.SortFunc(all, func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	return all
}

// LatestVerdict returns the latest conclusive verdict, or nil.
func (r *Record) LatestVerdict() *Verdict {
	for i := len(r.Verdicts) - 1; i >= 0; i-- {
		if v := &r.Verdicts[i]; v.Verdict == core.Stable || v.Verdict == core.Broken || v.Verdict == core.Flake {
			return v
		}
	}
	return nil
}

// PassesSinceFailure counts the passes on the revisions after the last one with a failure or a FLAKE verdict.
func (r *Record) PassesSinceFailure() int {
	var confirmed *Revision
	for _, verdict := range r.Verdicts {
		if verdict.Verdict == core.Flake {
			confirmed = verdict.Revision
		}
	}
	passes := 0
	for i := len(r.Tallies) - 1; i >= 0 && r.Tallies[i].Failures == 0 && r.Tallies[i].Revision != confirmed; i-- {
		passes += int(r.Tallies[i].Passes)
	}
	return passes
}
