package history

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"time"

	"neuroflake/internal/base/interval"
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

// Trend compares the flake rates of the older and the newer half of the runs.
type Trend string

// The trends. Steady means that no difference shows at the 5% level.
const (
	Rising  Trend = "rising"
	Falling Trend = "falling"
	Steady  Trend = "steady"
	Unknown Trend = "unknown"
)

// Stats sums up a test's record.
type Stats struct {
	Key
	File     string `json:"file,omitempty"`
	Status   Status `json:"status"`
	Runs     int    `json:"runs"`
	Passes   int    `json:"passes"`
	Failures int    `json:"failures"`
	Skips    int    `json:"skips"`
	// Flakes counts the failures on revisions on which the test also passed.
	Flakes int `json:"flakes"`
	// FlakeRate is Flakes among the runs on revisions on which the test passed at all.
	FlakeRate float64        `json:"flake_rate"`
	Interval  interval.Range `json:"interval"`
	Trend     Trend          `json:"trend"`
	Seconds   float64        `json:"seconds"`
	// LostSeconds is the time spent on flakes.
	LostSeconds  float64   `json:"lost_seconds"`
	FailingSince *Revision `json:"failing_since,omitempty"`
	// Signatures are those of the flakes, the commonest first.
	Signatures []string `json:"signatures,omitempty"`
	// Verdict is the latest one that was conclusive.
	Verdict *Verdict `json:"verdict,omitempty"`

	Record *Record `json:"-"`
}

// Stats sums up the record.
func (r *Record) Stats() *Stats {
	s := &Stats{Key: r.Key, File: r.File, Record: r, Signatures: r.FlakeSignatures(), Verdict: r.LatestVerdict()}
	var spent, lost time.Duration
	for i := range r.Tallies {
		t := &r.Tallies[i]
		s.Passes, s.Failures, s.Skips = s.Passes+int(t.Passes), s.Failures+int(t.Failures), s.Skips+int(t.Skips)
		spent += t.PassTime + t.FailureTime
		if t.Flaked() {
			s.Flakes += int(t.Failures)
			// Surefire and Gradle give no time for a failure that was retried.
			lost += cmp.Or(t.FailureTime, t.PassTime/time.Duration(t.Passes)*time.Duration(t.Failures))
		}
	}
	s.Runs, s.Seconds, s.LostSeconds = s.Passes+s.Failures, spent.Seconds(), lost.Seconds()
	s.FlakeRate = float64(s.Flakes) / float64(max(1, s.Passes+s.Flakes))
	s.Interval = interval.Wilson(s.Flakes, s.Passes+s.Flakes)
	s.Trend = r.trend(s.Passes + s.Flakes)
	s.settleStatus()
	return s
}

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
	if v := s.Verdict; v != nil && v.Revision == last && v.Verdict != Stable {
		return v.Verdict == Flake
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

// HasFlaked reports whether the test passed and failed on one revision, or got the verdict FLAKE.
func (r *Record) HasFlaked() bool { return r.FirstFlake() != nil }

// FirstFlake returns the oldest revision on which the test flaked, or nil.
func (r *Record) FirstFlake() *Revision {
	var first *Revision
	if i := slices.IndexFunc(r.Tallies, func(t Tally) bool { return t.Flaked() }); i >= 0 {
		first = r.Tallies[i].Revision
	}
	if i := slices.IndexFunc(r.Verdicts, func(v Verdict) bool { return v.Verdict == Flake }); i >= 0 && (first == nil || r.Verdicts[i].Revision.order < first.order) {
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
		if verdict.Verdict == Flake {
			all = append(all, verdict.Signatures...)
		}
	}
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
		if v := &r.Verdicts[i]; v.Verdict == Stable || v.Verdict == Broken || v.Verdict == Flake {
			return v
		}
	}
	return nil
}

// PassesSinceFailure counts the passes on the revisions after the last one with a failure or a FLAKE verdict.
func (r *Record) PassesSinceFailure() int {
	var confirmed *Revision
	for _, verdict := range r.Verdicts {
		if verdict.Verdict == Flake {
			confirmed = verdict.Revision
		}
	}
	passes := 0
	for i := len(r.Tallies) - 1; i >= 0 && r.Tallies[i].Failures == 0 && r.Tallies[i].Revision != confirmed; i-- {
		passes += int(r.Tallies[i].Passes)
	}
	return passes
}

func (r *Record) trend(runs int) Trend {
	const minRunsEachHalf = 5
	var flakes, counted [2]float64
	for i := range r.Tallies {
		if t := &r.Tallies[i]; t.Passes > 0 {
			half := 0
			if int(2*counted[0]) >= runs {
				half = 1
			}
			flakes[half] += float64(t.Failures)
			counted[half] += float64(t.Passes + t.Failures)
		}
	}
	if min(counted[0], counted[1]) < minRunsEachHalf {
		return Unknown
	}
	pooled := (flakes[0] + flakes[1]) / float64(runs)
	margin := 1.96 * math.Sqrt(pooled*(1-pooled)*(1/counted[0]+1/counted[1]))
	switch change := flakes[1]/counted[1] - flakes[0]/counted[0]; {
	case change > margin:
		return Rising
	case change < -margin:
		return Falling
	}
	return Steady
}
