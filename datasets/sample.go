package datasets

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"

	"neuroflake/features"
)

// The sample that models with an encoder use unless told otherwise.
const (
	DefaultNegatives  = 100
	DefaultSampleSeed = 1
)

// Sample returns the set with at most perProject of each project's rerun-labelled
// or unlabelled non-flaky rows, weighted to stand for the rest. Other rows all stay.
// A smaller sample is part of a larger one with the same seed. Zero keeps every row.
func (s *Set) Sample(perProject int, seed uint64) *Set {
	if perProject <= 0 {
		return s
	}
	type ticket struct {
		row  int
		draw [sha256.Size]byte
	}
	weights := make([]float64, len(s.Rows))
	tickets := map[string][]ticket{}
	for i, row := range s.Rows {
		switch {
		case row.Flaky() || row.Origin != features.Rerun && row.Origin != features.Unlabelled:
			weights[i] = cmp.Or(row.Weight, 1)
		case row.Excluded == "":
			name := cmp.Or(row.Name, strconv.Itoa(row.Number))
			draw := sha256.Sum256(fmt.Appendf(nil, "%d %q %q %q", seed, row.Project, row.Path, name))
			tickets[row.Project] = append(tickets[row.Project], ticket{i, draw})
		}
	}
	for _, all := range tickets {
		slices.SortStableFunc(all, func(a, b ticket) int { return bytes.Compare(a.draw[:], b.draw[:]) })
		kept := all[:min(perProject, len(all))]
		for _, t := range kept {
			weights[t.row] = cmp.Or(s.Rows[t.row].Weight, 1) * float64(len(all)) / float64(len(kept))
		}
	}
	sample := *s
	sample.Rows = nil
	for i, row := range s.Rows {
		row.Weight = weights[i]
		if row.Weight > 0 {
			sample.Rows = append(sample.Rows, row)
		}
	}
	return &sample
}
