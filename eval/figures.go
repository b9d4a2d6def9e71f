package eval

import (
	"slices"

	"neuroflake/features"
)

// Figures holds the result of each protocol, or nil where the set does not support it.
type Figures struct {
	Cause *Classification `json:"cause,omitempty"`
	// Comparable takes flaky-or-not from the label. It serves only to compare with published figures.
	Comparable  *Classification `json:"comparable,omitempty"`
	SixClass    *Classification `json:"six_class,omitempty"`
	Detection   *Detection      `json:"detection,omitempty"`
	Ranking     *Ranking        `json:"ranking,omitempty"`
	Calibration *Calibration    `json:"calibration,omitempty"`
	Repairs     *Repairs        `json:"repairs,omitempty"`
}

// Score applies every protocol that the predictions' labels support.
func Score(predictions []Prediction) Figures {
	decided := keep(predictions, Prediction.decided)
	return Figures{
		Cause:       causeFigures(predictions),
		Comparable:  comparableFigures(predictions),
		SixClass:    sixClassFigures(predictions),
		Detection:   detectionFigures(decided),
		Ranking:     rankingFigures(keep(predictions, Prediction.ranked)),
		Calibration: calibrationFigures(decided),
		Repairs:     repairFigures(predictions),
	}
}

// ranked reports whether the row counts in a ranking. A repaired test is no fair sample of the stable ones.
func (p Prediction) ranked() bool { return p.Excluded == "" && p.Origin != features.Repaired }

// decided reports whether the row counts where flaky-or-not is right or wrong, which needs a real label.
func (p Prediction) decided() bool { return p.ranked() && p.Origin != features.Unlabelled }

func keep(predictions []Prediction, wanted func(Prediction) bool) []Prediction {
	var kept []Prediction
	for _, p := range predictions {
		if wanted(p) {
			kept = append(kept, p)
		}
	}
	return kept
}

func hasBothLabels(predictions []Prediction) bool {
	return slices.ContainsFunc(predictions, func(p Prediction) bool { return p.Flaky() }) &&
		slices.ContainsFunc(predictions, func(p Prediction) bool { return !p.Flaky() })
}

func causeFigures(predictions []Prediction) *Classification {
	rows := keep(predictions, func(p Prediction) bool { return p.HasCause() })
	if len(rows) == 0 {
		return nil
	}
	return classify(rows, features.Causes(), func(p Prediction) features.Class { return p.Cause })
}

func comparableFigures(predictions []Prediction) *Classification {
	rows := keep(predictions, func(p Prediction) bool {
		return p.HasCause() || !p.Flaky() && p.Origin != features.Repaired && p.Origin != features.Unlabelled
	})
	if !hasBothLabels(rows) {
		return nil
	}
	figures := classify(rows, features.Classes(), func(p Prediction) features.Class {
		if p.Flaky() {
			return p.Cause
		}
		return features.NonFlaky
	})
	figures.GateGiven = true
	return figures
}

func sixClassFigures(predictions []Prediction) *Classification {
	rows := keep(predictions, func(p Prediction) bool { return p.decided() && p.Label != features.Flaky })
	if !hasBothLabels(rows) {
		return nil
	}
	return classify(rows, features.Classes(), func(p Prediction) features.Class { return p.Class })
}

// Measure is one headline figure.
type Measure struct {
	Name     string    `json:"name"` // Its path in a JSON report, such as cause.macro_f1.
	Value    float64   `json:"value"`
	Interval *Interval `json:"interval,omitempty"`
}

// Headline lists the figure of each protocol that ran, apart from Comparable.
func (f Figures) Headline() []Measure {
	var measures []Measure
	if f.Cause != nil {
		measures = append(measures, Measure{"cause.macro_f1", f.Cause.MacroF1, f.Cause.Interval})
	}
	if f.SixClass != nil {
		measures = append(measures, Measure{"six_class.macro_f1", f.SixClass.MacroF1, f.SixClass.Interval})
	}
	if f.Detection != nil {
		measures = append(measures, Measure{"detection.average_precision", f.Detection.AveragePrecision, f.Detection.Interval})
	}
	if f.Ranking != nil {
		measures = append(measures,
			Measure{"ranking.mean_auc", f.Ranking.MeanAUC, f.Ranking.AUCInterval},
			Measure{"ranking.mean_recall_at_20", f.Ranking.MeanRecallAt20, f.Ranking.RecallInterval},
			Measure{"ranking.median_precision_in_top_20", f.Ranking.MedianPrecisionInTop20, f.Ranking.TopInterval})
	}
	if f.Repairs != nil {
		measures = append(measures, Measure{"repairs.lower_share", f.Repairs.LowerShare, f.Repairs.Interval})
	}
	return measures
}
