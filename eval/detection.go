package eval

import "slices"

// curvePoints gives a point for each percent of the tests.
const curvePoints = 100

// Detection scores how well risk separates flaky tests from the rest, pooled over all projects.
type Detection struct {
	AveragePrecision float64   `json:"average_precision"`
	Interval         *Interval `json:"interval,omitempty"`
	AUC              float64   `json:"auc"`
	// BaseRate is the share of flaky tests, which is the average precision of a guess.
	BaseRate float64 `json:"base_rate"`
	// Precision and Recall are those of the model's own threshold.
	Precision float64 `json:"precision"`
	Recall    float64 `json:"recall"`
	Tests     int     `json:"tests"`
	Flaky     int     `json:"flaky"`
	// PrecisionByRecall holds the precision on first reaching a recall of 1%, 2% and so on.
	PrecisionByRecall []float64 `json:"precision_by_recall"`
}

func detectionFigures(rows []Prediction) *Detection {
	if !hasBothLabels(rows) {
		return nil
	}
	tests, units := rankByRisk(rows, isFlaky)
	c := tests.curve(nil)
	var called, right float64
	for _, p := range keep(rows, func(p Prediction) bool { return p.Class == p.Cause }) {
		called += p.Weight
		if p.Flaky() {
			right += p.Weight
		}
	}
	result := &Detection{
		AveragePrecision: c.averagePrecision(),
		Interval:         bootstrap(units, func(draws []float64) float64 { return tests.curve(draws).averagePrecision() }),
		AUC:              c.auc(),
		BaseRate:         c.end().positives / c.end().total(),
		Precision:        ratio(right, called),
		Recall:           right / c.end().positives,
		Tests:            len(rows),
		Flaky:            len(keep(rows, isFlaky)),
	}
	for point := 1; point <= curvePoints; point++ {
		wanted := float64(point) / curvePoints * c.end().positives
		reached := c[slices.IndexFunc(c, func(s step) bool { return s.positives >= wanted })]
		result.PrecisionByRecall = append(result.PrecisionByRecall, reached.positives/reached.total())
	}
	return result
}
