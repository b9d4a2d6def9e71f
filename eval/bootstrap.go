package eval

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// resamples is the customary number for a 95% percentile interval.
const resamples = 1000

// Interval is a 95% interval, from a bootstrap over projects, or over test classes when there is only one project.
type Interval struct {
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// bootstrap draws n units with replacement, and gives measure the number of times that each was drawn.
// A draw whose measure is NaN is left out. Too few units give no interval.
func bootstrap(n int, measure func(draws []float64) float64) *Interval {
	if n < 2 {
		return nil
	}
	// A fixed seed makes an interval a function of the predictions alone.
	random := rand.New(rand.NewPCG(1, uint64(n)))
	draws := make([]float64, n)
	var values []float64
	for range resamples {
		clear(draws)
		for range n {
			draws[random.IntN(n)]++
		}
		if value := measure(draws); !math.IsNaN(value) {
			values = append(values, value)
		}
	}
	if len(values) == 0 {
		return nil
	}
	slices.Sort(values)
	return &Interval{stat.Quantile(0.025, stat.Empirical, values, nil), stat.Quantile(0.975, stat.Empirical, values, nil)}
}

func bootstrapMean(values []float64) *Interval {
	return bootstrap(len(values), func(draws []float64) float64 { return stat.Mean(values, draws) })
}

// resamplingUnits numbers the unit of each prediction, whatever their order.
func resamplingUnits(predictions []Prediction) (units []int, n int) {
	name := func(p Prediction) string { return p.Project }
	if !slices.ContainsFunc(predictions, func(p Prediction) bool { return p.Project != predictions[0].Project }) {
		name = func(p Prediction) string { return p.class() }
	}
	numbers := map[string]int{}
	for _, p := range predictions {
		numbers[name(p)] = 0
	}
	for i, key := range slices.Sorted(maps.Keys(numbers)) {
		numbers[key] = i
	}
	units = make([]int, len(predictions))
	for i, p := range predictions {
		units[i] = numbers[name(p)]
	}
	return units, len(numbers)
}
