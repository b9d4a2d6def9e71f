package eval

import (
	"math"
	"slices"
)

// Calibration compares risk with the share of tests that are flaky.
type Calibration struct {
	Brier float64 `json:"brier"`
	// ExpectedError is the gap between mean risk and flaky share, averaged over the bins by their size.
	ExpectedError float64          `json:"expected_error"`
	Bins          []CalibrationBin `json:"bins"`
}

// CalibrationBin holds the tests with a risk from Low up to High. Empty bins are left out.
type CalibrationBin struct {
	Low        float64 `json:"low"`
	High       float64 `json:"high"`
	Tests      int     `json:"tests"`
	MeanRisk   float64 `json:"mean_risk"`
	FlakyShare float64 `json:"flaky_share"`
}

func calibrationFigures(rows []Prediction) *Calibration {
	if !hasBothLabels(rows) {
		return nil
	}
	// Flaky tests are rare, so bins of equal width would put nearly all tests in the first.
	edges := []float64{0, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1}
	bins := make([]CalibrationBin, len(edges)-1)
	weights := make([]float64, len(bins))
	result, total := &Calibration{}, 0.0
	for _, p := range rows {
		i, onEdge := slices.BinarySearch(edges[1:len(bins)], p.Risk)
		if onEdge {
			i++
		}
		outcome := indicator(p.Flaky())
		bins[i].Tests++
		bins[i].MeanRisk += p.Weight * p.Risk
		bins[i].FlakyShare += p.Weight * outcome
		weights[i] += p.Weight
		total += p.Weight
		result.Brier += p.Weight * (p.Risk - outcome) * (p.Risk - outcome)
	}
	result.Brier /= total
	for i, bin := range bins {
		if bin.Tests > 0 {
			result.ExpectedError += math.Abs(bin.MeanRisk-bin.FlakyShare) / total
			result.Bins = append(result.Bins, CalibrationBin{edges[i], edges[i+1], bin.Tests, bin.MeanRisk / weights[i], bin.FlakyShare / weights[i]})
		}
	}
	return result
}

func indicator(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}
