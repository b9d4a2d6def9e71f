package history

import (
	"cmp"
	"maps"
	"slices"
)

// Overview is the document that `history` shows.
type Overview struct {
	Summary Summary
	Tests   []*Stats
	// Revisions has the totals of all selected tests on each revision, oldest first.
	Revisions []RevisionTotals
	// Pruned has the totals of the results that were pruned. They know no tests, so a selection of tests has none.
	Pruned []Day
}

// Summary covers all selected tests, also those that a limit hides.
type Summary struct {
	Tests       int            `json:"tests"`
	Runs        int            `json:"runs"`
	Flakes      int            `json:"flakes"`
	LostSeconds float64        `json:"lost_seconds"`
	Statuses    map[Status]int `json:"statuses"`
}

// Add counts a test.
func (sum *Summary) Add(s *Stats) {
	sum.Tests++
	sum.Runs += s.Runs
	sum.Flakes += s.Flakes
	sum.LostSeconds += s.LostSeconds
	sum.Statuses[s.Status]++
}

// View says which tests an Overview lists, and in what order.
type View struct {
	// Status selects one status, unless it is empty.
	Status Status
	// Sort is "status", "rate", "cost", "name", or "flakes" for the rate that is at least likely, whatever the status.
	Sort string
	// Limit is the most tests to list, or 0 for all.
	Limit int
	// OnlyTroubled leaves out the tests that never failed.
	OnlyTroubled bool
	// WithoutRecords lets a store leave each Stats.Record nil, so that memory follows the tests and not their results.
	WithoutRecords bool
}

// Selects reports whether a test counts in the summary.
func (v View) Selects(s *Stats) bool { return v.Status == "" || s.Status == v.Status }

// Lists reports whether a selected test may be listed.
func (v View) Lists(s *Stats) bool {
	return !v.OnlyTroubled || s.Failures > 0 || s.Status != Passing && s.Status != Skipped
}

// Rank places a test in a list. Equal ranks are ordered by key.
type Rank struct{ first, second float64 }

// Compare is negative if r comes before other.
func (r Rank) Compare(other Rank) int {
	return cmp.Or(cmp.Compare(r.first, other.first), cmp.Compare(r.second, other.second))
}

// Rank ranks a test.
func (v View) Rank(s *Stats) Rank {
	// The interval's lower end ranks 5 of 50 above 1 of 5.
	rate, atLeast := s.FlakeRate, s.Interval.Low*float64(min(s.Flakes, 1))
	if s.Status == Suspected {
		rate, atLeast = s.Suspicion.Rate, s.Suspicion.Interval.Low
	}
	switch v.Sort {
	case "name":
		return Rank{}
	case "cost":
		return Rank{first: -s.LostSeconds}
	case "flakes":
		return Rank{-atLeast, float64(slices.Index(Statuses(), s.Status))}
	case "rate":
		return Rank{first: -rate}
	}
	return Rank{float64(slices.Index(Statuses(), s.Status)), -atLeast}
}

// NewOverview sums up records, which are ordered by key.
func NewOverview(records []*Record, view View) *Overview {
	o := &Overview{Summary: Summary{Statuses: map[Status]int{}}}
	totals := map[*Revision]RevisionTotals{}
	for _, record := range records {
		s := record.Stats()
		if !view.Selects(s) {
			continue
		}
		o.Summary.Add(s)
		if view.Lists(s) {
			o.Tests = append(o.Tests, s)
		}
		for i := range record.Tallies {
			revision := record.Tallies[i].Revision
			totals[revision] = RevisionTotals{revision, totals[revision].Plus(record.Tallies[i].Totals())}
		}
	}
	o.Revisions = slices.SortedFunc(maps.Values(totals), func(a, b RevisionTotals) int { return a.Revision.Order - b.Revision.Order })
	slices.SortStableFunc(o.Tests, func(a, b *Stats) int { return view.Rank(a).Compare(view.Rank(b)) })
	if view.Limit > 0 && len(o.Tests) > view.Limit {
		o.Tests = o.Tests[:view.Limit]
	}
	return o
}
