package eval

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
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

// shareInterval is that of the weighted mean of one value for each prediction.
// Values that are all alike give none, since resampling them would claim certainty.
func shareInterval(predictions []Prediction, values []float64) *Interval {
	if slices.Min(values) == slices.Max(values) {
		return nil
	}
	units, n := resamplingUnits(predictions)
	sums, weights := make([]float64, n), make([]float64, n)
	for i, p := range predictions {
		sums[units[i]] += p.Weight * values[i]
		weights[units[i]] += p.Weight
	}
	return bootstrap(n, func(draws []float64) float64 { return floats.Dot(sums, draws) / floats.Dot(weights, draws) })
}

// median takes the mean of the two middle values of an even number.
func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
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
