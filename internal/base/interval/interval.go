// Package interval gives confidence intervals for observed rates.
package interval

import "math"

// Range is a 95% confidence interval.
type Range struct {
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// Wilson returns the score interval of a rate, which stays honest at few trials and at rates near 0 or 1.
func Wilson(events, trials int) Range {
	if trials == 0 {
		return Range{0, 1}
	}
	const z = 1.959964
	n := float64(trials)
	rate := float64(events) / n
	centre := rate + z*z/(2*n)
	margin := z * math.Sqrt(rate*(1-rate)/n+z*z/(4*n*n))
	r := Range{(centre - margin) / (1 + z*z/n), (centre + margin) / (1 + z*z/n)}
	// Rounding must not move a bound past the observed rate.
	if events == 0 {
		r.Low = 0
	}
	if events == trials {
		r.High = 1
	}
	return r
}
