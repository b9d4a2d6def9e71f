package eval

import (
	"cmp"
	"slices"
)

// scored is a test on a ranking.
type scored struct {
	score, weight float64
	positive      bool
	unit          int // For resampling.
}

// ranking is a list of tests, highest score first.
type ranking []scored

func newRanking(tests []scored) ranking {
	slices.SortStableFunc(tests, func(a, b scored) int { return descending(a.score, b.score) })
	return tests
}

func descending(a, b float64) int { return cmp.Compare(b, a) }

// rankByRisk returns the ranking of the flaky tests, and its number of resampling units.
func rankByRisk(predictions []Prediction, positive func(Prediction) bool) (ranking, int) {
	units, n := resamplingUnits(predictions)
	tests := make([]scored, len(predictions))
	for i, p := range predictions {
		tests[i] = scored{p.Risk, p.Weight, positive(p), units[i]}
	}
	return newRanking(tests), n
}

func isFlaky(p Prediction) bool { return p.Flaky() }

// step holds the weights of the tests down to one score.
type step struct{ positives, negatives float64 }

func (s step) total() float64 { return s.positives + s.negatives }

func (s step) plus(t step) step { return step{s.positives + t.positives, s.negatives + t.negatives} }

// curve starts at zero and has one step for each distinct score, so the order of tied tests never matters.
type curve []step

// curve counts each unit as often as it was drawn, or once when draws is nil.
func (r ranking) curve(draws []float64) curve {
	steps := make(curve, 1, len(r)+1)
	var sum step
	for i, test := range r {
		weight := test.weight
		if draws != nil {
			weight *= draws[test.unit]
		}
		if test.positive {
			sum.positives += weight
		} else {
			sum.negatives += weight
		}
		if lastOfScore := i+1 == len(r) || r[i+1].score != test.score; lastOfScore && sum != steps.end() {
			steps = append(steps, sum)
		}
	}
	return steps
}

func (c curve) end() step { return c[len(c)-1] }

// auc is the area under the ROC curve. Like the other measures, it is NaN without positives.
func (c curve) auc() float64 {
	area := 0.0
	for i := 1; i < len(c); i++ {
		area += (c[i].negatives - c[i-1].negatives) * (c[i].positives + c[i-1].positives) / 2
	}
	return area / (c.end().positives * c.end().negatives)
}

func (c curve) averagePrecision() float64 {
	sum := 0.0
	for i := 1; i < len(c); i++ {
		sum += (c[i].positives - c[i-1].positives) * c[i].positives / c[i].total()
	}
	return sum / c.end().positives
}

// recallAt is the share of the positives within the top share of all tests.
// The tests on the boundary count in proportion, as they would on average in a random order.
func (c curve) recallAt(share float64) float64 {
	budget := min(share, 1) * c.end().total()
	i, _ := slices.BinarySearchFunc(c, budget, func(s step, budget float64) int { return cmp.Compare(s.total(), budget) })
	if i == 0 {
		return 0
	}
	before, after := c[i-1], c[i]
	part := (budget - before.total()) / (after.total() - before.total())
	return (before.positives + part*(after.positives-before.positives)) / c.end().positives
}

// precisionInTop is the share of positives among the top tests, or among all if there are fewer.
func (c curve) precisionInTop(tests float64) float64 {
	tests = min(tests, c.end().total())
	return c.recallAt(tests/c.end().total()) * c.end().positives / tests
}
