package history

import (
	"math"
	"strings"
	"testing"
	"time"

	"neuroflake/internal/project/checkout"
)

// recordOf builds a record from revisions like "fp" or "f:branch:environment", in the letters of report.
func recordOf(revisions string) *Record {
	record := &Record{}
	for i, field := range strings.Fields(revisions) {
		parts := append(strings.Split(field, ":"), "main", "")
		revision := &Revision{Commit: string(rune('a' + i%26)), Branch: parts[1], order: i}
		if strings.Count(field, ":") == 2 {
			revision.Environment = parts[2]
		}
		for _, letter := range parts[0] {
			attempt := map[rune]packed{'f': {signature: 1, code: codeFailed}, 'g': {signature: 2, code: codeErrored}, 's': {code: codeSkipped}}[letter]
			attempt.duration = time.Second
			record.count(revision, attempt, map[int64]string{1: "late", 2: "wrong"})
		}
	}
	return record
}

func TestStatus(t *testing.T) {
	for revisions, want := range map[string]string{
		"p p":                        "passing",
		"s":                          "skipped",
		"p fp p":                     "flaky",
		"p f f p":                    "passing",
		"p p f s f":                  "regression since c",
		"f f":                        "failing since a",
		"p fp p f":                   "flaky since d",
		"p fp p g":                   "regression since d",
		"pppppppp fp f f f":          "regression since c",
		"p f:topic p":                "passing",
		"p f p:topic":                "regression since b",
		"p:main:a f:main:b p:main:a": "regression since b",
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
	s := recordOf("ffp gggg ppppppp").Stats()
	if s.Runs != 14 || s.Flakes != 2 || s.FlakeRate != 0.2 || s.LostSeconds != 2 || s.Seconds != 14 ||
		math.Abs(s.Interval.Low-0.0567) > 1e-3 || math.Abs(s.Interval.High-0.5098) > 1e-3 {
		t.Errorf("%+v", s)
	}
}

func TestTrend(t *testing.T) {
	calm, rough := strings.Repeat("p ", 20), strings.Repeat("fp ", 10)
	for revisions, want := range map[string]Trend{calm + rough: Rising, rough + calm: Falling, rough + rough: Steady, "p fp": Unknown} {
		if got := recordOf(revisions).Stats().Trend; got != want {
			t.Errorf("%s: %s, want %s", revisions, got, want)
		}
	}
}

func TestObserve(t *testing.T) {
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

func TestOnlyTheSameCodeMakesAFlake(t *testing.T) {
	for name, origins := range map[string][2]checkout.Origin{
		"commits":      {{Commit: "a"}, {Commit: "b"}},
		"edits":        {{Commit: "a"}, {Commit: "a", Edits: "1"}},
		"environments": {{Commit: "a", Environment: "linux"}, {Commit: "a", Environment: "windows"}},
		"no commit":    {{}, {}},
		"same":         {{Commit: "a", Run: "1"}, {Commit: "a", Run: "2"}},
	} {
		db := newDB(t)
		must(ingest(t, db, origins[0], report(1, "f")))
		must(ingest(t, db, origins[1], report(1, "p")))
		if got := summary(t, db).Flakes; (got == 1) != (name == "same") {
			t.Errorf("%s: %d flakes", name, got)
		}
	}
}

func TestPageKeepsNamesAsText(t *testing.T) {
	record := recordOf("p fp f")
	record.ID = `a#<script>alert(1)</script>`
	var page strings.Builder
	must(0, NewOverview([]*Record{record}, View{}).WriteHTML(&page))
	for want, times := range map[string]int{"<script": 0, "&lt;script&gt;": 1, `<rect class="flake" width=".9" height="50"/>`: 2, "c: 0 passed, 0 flaked, 1 failed": 2} {
		if got := strings.Count(page.String(), want); got != times {
			t.Errorf("%s appears %d times, want %d", want, got, times)
		}
	}
}
