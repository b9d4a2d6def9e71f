package history

import (
	"fmt"
	"math"
	"time"

	"neuroflake/internal/base/interval"
)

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
	// LastFailure is the signature of the latest failure since then.
	LastFailure string `json:"last_failure,omitempty"`
	// Suspicion is set for a test that keeps failing and recovering.
	Suspicion *Suspicion `json:"suspicion,omitempty"`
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
		spent += t.Time
		if t.Flaked() {
			s.Flakes += int(t.Failures)
			lost += t.FailureCost
		}
	}
	s.Runs, s.Seconds, s.LostSeconds = s.Passes+s.Failures, spent.Seconds(), lost.Seconds()
	s.FlakeRate = float64(s.Flakes) / float64(max(1, s.Passes+s.Flakes))
	s.Interval = interval.Wilson(s.Flakes, s.Passes+s.Flakes)
	s.Trend = r.trend(s.Passes + s.Flakes)
	if s.Failures > s.Flakes {
		s.Suspicion = r.suspicion(s.Passes)
	}
	s.settleStatus()
	if s.Status == Suspected {
		// The trend follows proven flakes alone.
		s.Trend = Unknown
	}
	return s
}

func (r *Record) trend(runs int) Trend {
	const (
		minRunsEachHalf = 5    // A judgement: fewer runs show no trend.
		criticalZ       = 1.96 // Two-sided, at the 5% level.
	)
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
	margin := criticalZ * math.Sqrt(pooled*(1-pooled)*(1/counted[0]+1/counted[1]))
	switch change := flakes[1]/counted[1] - flakes[0]/counted[0]; {
	case change > margin:
		return Rising
	case change < -margin:
		return Falling
	}
	return Steady
}

// Rate is the flake rate with its interval, in words. A suspected rate has a question mark.
func (s *Stats) Rate() string {
	switch {
	case s.Passes == 0:
		return "-"
	case s.Status == Suspected:
		return fmt.Sprintf("%.1f%%? (%.1f-%.1f)", 100*s.Suspicion.Rate, 100*s.Suspicion.Interval.Low, 100*s.Suspicion.Interval.High)
	}
	return fmt.Sprintf("%.1f%% (%.1f-%.1f)", 100*s.FlakeRate, 100*s.Interval.Low, 100*s.Interval.High)
}
