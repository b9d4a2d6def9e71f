package history

import (
	"cmp"
	"slices"
)

// Overview is the document that `history` shows.
type Overview struct {
	Summary Summary
	Tests   []*Stats
	// Records are those of all selected tests.
	Records []*Record
}

// Summary covers all selected tests, also those that a limit hides.
type Summary struct {
	Tests       int            `json:"tests"`
	Runs        int            `json:"runs"`
	Flakes      int            `json:"flakes"`
	LostSeconds float64        `json:"lost_seconds"`
	Statuses    map[Status]int `json:"statuses"`
}

func (sum *Summary) add(s *Stats) {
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
	// Sort is "status", "rate", "cost" or "name".
	Sort string
	// Limit is the most tests to list, or 0 for all.
	Limit int
	// OnlyTroubled leaves out the tests that never failed.
	OnlyTroubled bool
}

// NewOverview sums up records, which are ordered by key.
func NewOverview(records []*Record, view View) *Overview {
	o := &Overview{Summary: Summary{Statuses: map[Status]int{}}}
	for _, record := range records {
		s := record.Stats()
		if view.Status != "" && s.Status != view.Status {
			continue
		}
		o.Records = append(o.Records, record)
		o.Summary.add(s)
		troubled := s.Failures > 0 || s.Status != Passing && s.Status != Skipped
		if troubled || !view.OnlyTroubled {
			o.Tests = append(o.Tests, s)
		}
	}
	o.Tests = view.sorted(o.Tests)
	if view.Limit > 0 && len(o.Tests) > view.Limit {
		o.Tests = o.Tests[:view.Limit]
	}
	return o
}

// sorted keeps the given order among equals.
func (v View) sorted(tests []*Stats) []*Stats {
	type ranked struct {
		first, second float64
		position      int
	}
	statuses, ranks := Statuses(), make([]ranked, len(tests))
	for i, s := range tests {
		ranks[i].position = i
		switch v.Sort {
		case "name":
		case "cost":
			ranks[i].first = -s.LostSeconds
		case "rate":
			ranks[i].first = -s.FlakeRate
			if s.Status == Suspected {
				ranks[i].first = -s.Suspicion.Rate
			}
		default:
			// The interval's lower end ranks 5 of 50 above 1 of 5.
			ranks[i].first, ranks[i].second = float64(slices.Index(statuses, s.Status)), -s.Interval.Low*float64(min(s.Flakes, 1))
			if s.Status == Suspected {
				ranks[i].second = -s.Suspicion.Interval.Low
			}
		}
	}
	slices.SortFunc(ranks, func(a, b ranked) int {
		return cmp.Or(cmp.Compare(a.first, b.first), cmp.Compare(a.second, b.second), a.position-b.position)
	})
	result := make([]*Stats, len(tests))
	for i, rank := range ranks {
		result[i] = tests[rank.position]
	}
	return result
}
