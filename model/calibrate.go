package model

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"
	"gonum.org/v1/gonum/stat"

	"neuroflake/features"
)

// calibration turns a risk score into a probability.
type calibration struct {
	// Norms holds the usual score of non-flaky tests for each amount of context.
	// More context finds more facts, and standardising keeps that from passing for risk.
	Norms     map[features.Context]norm `json:"norms"`
	Slope     float64                   `json:"slope"`
	Intercept float64                   `json:"intercept"`
	// Bend slows the rise above the usual score, without stopping it. Many tests that show every sign never fail.
	Bend float64 `json:"bend,omitempty"`
	// Ceiling is where the risk of a version 1 file levels off. It is 1 in later ones.
	Ceiling float64 `json:"ceiling"`
	// Offsets are added to the scores of each language, in a model of several.
	Offsets map[string]float64 `json:"offsets,omitempty"`
}

type norm struct {
	Mean      float64 `json:"mean"`
	Deviation float64 `json:"deviation"`
}

func (c *calibration) norm(context features.Context) norm {
	if n := c.Norms[context]; n.Deviation > 0 {
		return n
	}
	return norm{0, 1}
}

func (c *calibration) standardise(score float64, context features.Context) float64 {
	return (score - c.norm(context).Mean) / c.norm(context).Deviation
}

func (c *calibration) riskAt(standard float64) float64 {
	if standard > 0 && c.Bend > 0 {
		standard = math.Log1p(c.Bend*standard) / c.Bend
	}
	// The faint tail keeps the riskiest tests apart after the curve has levelled off.
	return c.Ceiling*sigmoid(c.Slope*standard+c.Intercept) + (1-c.Ceiling)*sigmoid(standard/2-6)
}

func (c *calibration) risk(score float64, context features.Context) float64 {
	return c.riskAt(c.standardise(score, context))
}

// oddsPerScore converts a part of the score to log-odds, as they move below the bend.
func (c *calibration) oddsPerScore(context features.Context) float64 {
	return c.Slope / c.norm(context).Deviation
}

// assumedBaseRate stands in when the training data cannot measure one. It is about that of the Java projects behind the built-in model.
const assumedBaseRate = 0.03

// maxThresholdLift puts at risk any test that is this many times as likely to be flaky as the usual one.
// The best cut swings widely between folds, and every precise finding is lifted to it.
const maxThresholdLift = 6

func (m *Model) calibrate(held []heldOut) {
	held = slices.DeleteFunc(held, func(h heldOut) bool { return h.Origin == features.Repaired })
	info, c := &m.stored.Info, &m.stored.Calibration
	m.alignLanguages(held)
	c.Norms = norms(held)
	held = calibrating(held)
	if len(held) == 0 {
		c.Slope, c.Intercept, c.Ceiling = 1, logit(assumedBaseRate), 1
		info.BaseRate, info.Threshold, info.CalibratedOn = assumedBaseRate, 0.5, "nothing"
	} else {
		switch {
		case slices.ContainsFunc(held, func(h heldOut) bool { return h.Origin == features.Rerun }):
			info.CalibratedOn = "reruns"
		case slices.ContainsFunc(held, isDrawn):
			info.CalibratedOn = assumedRate
			assumeBaseRate(held)
		default:
			info.CalibratedOn = "labels"
		}
		info.BaseRate = flakyShare(held)
		// Tests with a definite finding get their risk from it, so the curve is fitted to the rest.
		rest := slices.DeleteFunc(slices.Clone(held), func(h heldOut) bool { return len(definiteRules(h.Test)) > 0 })
		if !info.Config.usesFacts() || !hasBothLabels(rest) {
			rest = held
		}
		c.fit(rest)
		info.Threshold = min(c.bestThreshold(held, info.Config.usesFacts()), maxThresholdLift*info.BaseRate)
	}
	if info.Config.usesFacts() {
		m.stored.Definite = c.fitDefinite(held, info.Threshold, info.CalibratedOn == assumedRate)
	}
}

// calibrating prefers the sets that hold whole suites, rerun or listed, since only they have a true share of flaky tests.
func calibrating(held []heldOut) []heldOut {
	rows, whole := make([]row, len(held)), map[string]bool{}
	for i, h := range held {
		rows[i] = *h.row
		inCheckout := h.Origin == features.Unlabelled && h.Test.Context == features.ProjectContext
		whole[h.Set] = whole[h.Set] || h.Origin == features.Rerun || inCheckout
	}
	usable := comparableRows(rows)
	held = slices.DeleteFunc(held, func(h heldOut) bool { return !usable(h.row) })
	if suites := slices.DeleteFunc(slices.Clone(held), func(h heldOut) bool { return !whole[h.Set] }); hasBothLabels(suites) {
		return suites
	}
	return held
}

func flakyShare(held []heldOut) float64 {
	var flaky, all float64
	for _, h := range held {
		all += h.stands
		if h.flaky() {
			flaky += h.stands
		}
	}
	return flaky / all
}

func logit(p float64) float64 { return math.Log(p / (1 - p)) }

func hasBothLabels(held []heldOut) bool {
	var b balance
	for _, h := range held {
		b = b.add(h.row)
	}
	return b.mixed()
}

// norms sets bare methods apart from the rest, and gives a side with too few examples the other's norm.
// A class and a project share one, or an unrelated file would change a test's risk.
func norms(held []heldOut) map[features.Context]norm {
	const minExamples, minDeviation = 5, 0.05
	isBare := map[bool][]float64{}
	for _, h := range held {
		if bare := h.Test.Context == features.MethodContext; !h.flaky() {
			isBare[bare] = append(isBare[bare], h.scores[riskScore])
		}
	}
	result := map[features.Context]norm{}
	for _, context := range []features.Context{features.MethodContext, features.ClassContext, features.ProjectContext} {
		scores := isBare[context == features.MethodContext]
		if len(scores) < minExamples {
			scores = isBare[context != features.MethodContext]
		}
		if len(scores) >= minExamples {
			mean, deviation := stat.MeanStdDev(scores, nil)
			result[context] = norm{mean, max(deviation, minDeviation)}
		}
	}
	return result
}

// fit is Platt scaling with a bend. Projects are damped, so that a few huge ones do not set the curve for all.
func (c *calibration) fit(held []heldOut) {
	sizes := map[project]float64{}
	for _, h := range held {
		sizes[h.project()] += h.stands
	}
	standard, weights := make([]float64, len(held)), make([]float64, len(held))
	for i, h := range held {
		standard[i], weights[i] = c.standardise(h.scores[riskScore], h.Test.Context), h.stands/damped(sizes[h.project()])
	}
	floats.Scale(float64(len(held))/floats.Sum(weights), weights)
	// The slope's floor keeps unlucky validation rows from flattening or reversing the ranking.
	const minSlope = 0.1
	// Where the rows say little, the priors keep the curve gentle. The bend's is firm, so that the riskiest tests stay apart.
	const slopePenalty, bendPenalty, usualBend = 10, 100, 0.5
	c.Ceiling = 1
	loss := func(x []float64) float64 {
		c.Slope, c.Intercept, c.Bend = minSlope+math.Exp(x[0]), x[1], usualBend*math.Exp(x[2])
		sum := slopePenalty*x[0]*x[0]/2 + bendPenalty*x[2]*x[2]/2
		for i, h := range held {
			if risk := c.riskAt(standard[i]); h.flaky() {
				sum -= weights[i] * math.Log(risk)
			} else {
				sum -= weights[i] * math.Log1p(-risk)
			}
		}
		return sum
	}
	// Running out of evaluations is the only error, and the best point so far will do.
	result, _ := optimize.Minimize(optimize.Problem{Func: loss}, []float64{0, logit(flakyShare(held)), 0},
		&optimize.Settings{FuncEvaluations: 200}, &optimize.NelderMead{SimplexSize: 0.5})
	loss(result.X)
}
