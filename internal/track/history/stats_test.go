package history

import (
	"math"
	"strings"
	"testing"
	"time"

	"neuroflake/internal/core"
)

// recordOf builds a record from revisions like "fp" or "f:branch:environment", where p is a pass,
// f a failure, g a failure of another kind, and s a skip.
func recordOf(revisions string) *Record {
	record := &Record{}
	for i, field := range strings.Fields(revisions) {
		parts := append(strings.Split(field, ":"), "main", "")
		revision := &Revision{Commit: string(rune('a' + i%26)), Branch: parts[1], Order: i}
		if strings.Count(field, ":") == 2 {
			revision.Environment = parts[2]
		}
		for _, letter := range parts[0] {
			outcome := map[rune]core.Outcome{'p': core.Passed, 'f': core.Failed, 'g': core.Errored, 's': core.Skipped}[letter]
			record.Count(revision, Attempt{Outcome: outcome, Duration: time.Second, Signature: map[rune]string{'f': "late", 'g': "wrong"}[letter]})
		}
	}
	return record
}

func TestStatus(t *testing.T) {
	t.Parallel()
	for revisions, want := range map[string]string{
		"p p":                                 "passing",
		"s":                                   "skipped",
		"p fp p":                              "flaky",
		"p f f p":                             "passing",
		"p p f s f":                           "regression since c",
		"f f":                                 "failing since a",
		"p fp p f":                            "flaky since d",
		"p fp p g":                            "regression since d",
		"pppppppp fp f f f":                   "regression since c",
		"p f:topic p":                         "passing",
		"p f p:topic":                         "regression since b",
		"p:main:a f:main:b p:main:a":          "failing since b",
		"p:main:b p:main:a f:main:b p:main:a": "regression since c",
		"p p:main:b f:main:b f:main:c":        "regression since c",
		"p f p f p":                           "suspected",
		"f p p f p f":                         "suspected since f",
		"p f p f p g":                         "regression since f",
		"p f p g p":                           "passing",
		"p f p g p g p":                       "suspected",
		"p f f f f p f p":                     "passing",
		"f:a p:b f:c p:main":                  "passing",
		"f:main:a p:main:b f:main:a p:main:b": "failing since a",
		"fffffffffp f f f f f":                "flaky since b",
	} {
		s := recordOf(revisions).Stats()
		got := string(s.Status)
		if s.FailingSince != nil {
			got += " since " + s.FailingSince.Commit
		}
		if got != want {
			t.Errorf("%s: %s, want %s", revisions, got, want)
		}
	}
}

func TestRateLeavesOutBrokenCommits(t *testing.T) {
	t.Parallel()
	s := recordOf("ffp gggg ppppppp").Stats()
	if s.Runs != 14 || s.Flakes != 2 || s.FlakeRate != 0.2 || s.LostSeconds != 2 || s.Seconds != 14 ||
		math.Abs(s.Interval.Low-0.0567) > 1e-3 || math.Abs(s.Interval.High-0.5098) > 1e-3 {
		t.Errorf("%+v", s)
	}
}

func TestTrend(t *testing.T) {
	t.Parallel()
	calm, rough := strings.Repeat("p ", 20), strings.Repeat("fp ", 10)
	for revisions, want := range map[string]Trend{calm + rough: Rising, rough + calm: Falling, rough + rough: Steady, "p fp": Unknown} {
		if got := recordOf(revisions).Stats().Trend; got != want {
			t.Errorf("%s: %s, want %s", revisions, got, want)
		}
	}
}

func TestObserve(t *testing.T) {
	t.Parallel()
	risk := func(revisions string) float64 { return Observe(0.5, []*Record{recordOf(revisions)}).Risk }
	// One pass has the likelihood 4/4.2 under the prior.
	if got := risk("p"); math.Abs(got-4/8.2) > 1e-9 {
		t.Errorf("after one pass: %v", got)
	}
	if got := risk("f f f"); math.Abs(got-0.5) > 1e-9 {
		t.Errorf("a broken test moved the risk to %v", got)
	}
	if flaked, cured := risk("fp"), risk("fp "+strings.Repeat("p", 2000)); flaked < 0.98 || cured > 0.3 {
		t.Errorf("after a flake %v, and after 2000 more passes %v", flaked, cured)
	}
}

func TestSixRecoveriesInFortyCommitsAreSuspected(t *testing.T) {
	t.Parallel()
	s := recordOf("p p p p " + strings.Repeat("p p f p p p ", 6)).Stats()
	if s.Status != Suspected || s.Flakes != 0 || s.Suspicion.Rate != 0.15 || len(s.Suspicion.Recoveries) != 6 || s.Record.Proof() != nil {
		t.Fatalf("%+v, %+v", s, s.Suspicion)
	}
	if first := s.Suspicion.Recoveries[0]; first.FailedOn.Commit != "g" || first.PassedOn.Commit != "h" {
		t.Errorf("%+v", first)
	}
}

func TestAStreakStaysInItsLane(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		revisions string
		lane      Lane
		failures  int
	}{
		{"p f:topic f:topic f", Lane{Branch: "main"}, 1},
		{"p f:topic f:topic", Lane{Branch: "main"}, 0},
		{"p f:topic f:topic", Lane{Branch: "other"}, 0},
		{"p f:topic p f:topic", Lane{Branch: "topic"}, 2},
		{"p f f f:topic", Lane{Branch: "topic"}, 3},
		{"p f p:topic f", Lane{Branch: "main"}, 2},
		{"p f: f:", Lane{Branch: "main"}, 2},
		{"f:main:a f:main:a f:main:b", Lane{"main", "b"}, 1},
	} {
		failures := 0
		for _, streak := range recordOf(c.revisions).Streaks(c.lane) {
			failures += streak.Failures()
		}
		if failures != c.failures {
			t.Errorf("%s from %v: %d failures, want %d", c.revisions, c.lane, failures, c.failures)
		}
	}
}

func TestRespell(t *testing.T) {
	t.Parallel()
	ids := []string{"tests.test_cart.TestCart#test_add", "tests.test_cart#test_b", "tests.test_cart#", "other.test_x#test_b", "p.ATest#", "crate#m::f"}
	for name, want := range map[string]string{
		"tests/test_cart.py::TestCart::test_add":    "tests.test_cart.TestCart#test_add",
		`.\tests\test_cart.py::test_b[a::b/c.py#1]`: "tests.test_cart#test_b[a::b/c.py#1]",
		"backend/tests/test_cart.py::test_b":        "tests.test_cart#test_b",
		"tests/test_x.py::test_b":                   "tests.test_x#test_b",
		"tests/test_cart.py":                        "tests.test_cart#",
		"ATest":                                     "ATest#",
		"crate#m::f":                                "crate#m::f",
	} {
		if got := Respell(name, ids); got != want {
			t.Errorf("%s: %s, want %s", name, got, want)
		}
	}
}
