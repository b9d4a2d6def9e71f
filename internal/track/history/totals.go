package history

import (
	"maps"
	"slices"
	"strings"
	"time"
)

// Totals sums up the runs of any tests.
type Totals struct {
	Passes int `json:"passes"`
	// Failures includes the Flakes.
	Failures    int     `json:"failures"`
	Flakes      int     `json:"flakes"`
	LostSeconds float64 `json:"lost_seconds"`
}

// Runs counts the passes and the failures.
func (t Totals) Runs() int { return t.Passes + t.Failures }

// Plus returns the sum.
func (t Totals) Plus(other Totals) Totals {
	return Totals{t.Passes + other.Passes, t.Failures + other.Failures, t.Flakes + other.Flakes, t.LostSeconds + other.LostSeconds}
}

// Totals sums up the tally.
func (t *Tally) Totals() Totals {
	totals := Totals{Passes: int(t.Passes), Failures: int(t.Failures)}
	if t.Flaked() {
		totals.Flakes, totals.LostSeconds = totals.Failures, t.FailureCost.Seconds()
	}
	return totals
}

// RevisionTotals are the totals of one revision.
type RevisionTotals struct {
	Revision *Revision
	Totals
}

// Day holds the totals of the revisions of one day in UTC.
type Day struct {
	Date string `json:"date"`
	// Branch, Environment and PrunedAt are set in the days that a store keeps.
	Branch      string    `json:"branch,omitempty"`
	Environment string    `json:"environment,omitempty"`
	PrunedAt    time.Time `json:"pruned_at,omitzero"`
	Totals
}

// DateOf spells the day of a time as Day does.
func DateOf(t time.Time) string { return t.UTC().Format(time.DateOnly) }

// Days returns the totals of each day, pruned or not, oldest first.
func (o *Overview) Days() []Day {
	days := map[string]Day{}
	add := func(date string, totals Totals) { days[date] = Day{Date: date, Totals: days[date].Plus(totals)} }
	for _, day := range o.Pruned {
		add(day.Date, day.Totals)
	}
	for _, r := range o.Revisions {
		add(DateOf(r.Revision.Time), r.Totals)
	}
	sorted := slices.AppendSeq([]Day{}, maps.Values(days))
	slices.SortFunc(sorted, func(a, b Day) int { return strings.Compare(a.Date, b.Date) })
	return sorted
}
