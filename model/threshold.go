package model

import (
	"slices"

	"gonum.org/v1/gonum/floats"
)

// bestThreshold maximises the F1 of flaky against not, with each project's
// flaky tests damped. The count of flagged tests is smoothed, because the
// exact best cut between a few hundred flaky tests is mostly luck.
// With definite, the tests that have such a finding are flagged at every cut.
func (c *calibration) bestThreshold(held []heldOut, definite bool) float64 {
	const (
		softness   = 0.15
		candidates = 100
	)
	projects := map[project]balance{}
	for _, h := range held {
		projects[h.project()] = projects[h.project()].add(h.row)
	}
	standard, weights := make([]float64, len(held)), make([]float64, len(held))
	flaggedAnyway := make([]bool, len(held))
	var flaky float64
	for i, h := range held {
		standard[i] = c.standardise(h.scores[riskScore], h.Test.Context)
		flaggedAnyway[i] = definite && len(definiteRules(h.Test)) > 0
		weights[i] = h.stands / damped(max(projects[h.project()].flaky, 1))
		if h.flaky() {
			flaky += weights[i]
		}
	}
	var best, threshold float64
	for _, cut := range floats.Span(make([]float64, candidates), slices.Min(standard), slices.Max(standard)) {
		var found, flagged float64
		for i, h := range held {
			weight := weights[i]
			if !flaggedAnyway[i] {
				weight *= sigmoid((standard[i] - cut) / softness)
			}
			flagged += weight
			if h.flaky() {
				found += weight
			}
		}
		if score := found / (flagged + flaky); score > best {
			best, threshold = score, cut
		}
	}
	return c.riskAt(threshold)
}
