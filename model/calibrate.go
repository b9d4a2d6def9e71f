package model

import (
	"math"
	"slices"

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
	// Ceiling is where the risk levels off. Many tests that show every sign never fail.
	Ceiling float64 `json:"ceiling"`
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
	// The faint tail keeps the riskiest tests apart after the curve has levelled off.
	return c.Ceiling*sigmoid(c.Slope*standard+c.Intercept) + (1-c.Ceiling)*sigmoid(standard/2-6)
}

func (c *calibration) risk(score float64, context features.Context) float64 {
	return c.riskAt(c.standardise(score, context))
}

// oddsPerScore converts a part of the score to log-odds, as they move far below the ceiling.
func (c *calibration) oddsPerScore(context features.Context) float64 {
	return c.Slope / c.norm(context).Deviation
}

// assumedBaseRate stands in when the training data has no non-flaky tests to measure one.
const assumedBaseRate = 0.03

func (m *Model) calibrate(held []heldOut) {
	held = slices.DeleteFunc(held, func(h heldOut) bool { return h.Origin == features.Repaired })
	info, c := &m.stored.Info, &m.stored.Calibration
	c.Norms = norms(held)
	rows := make([]row, len(held))
	for i, h := range held {
		rows[i] = *h.row
	}
	usable := comparableRows(rows)
	held = slices.DeleteFunc(held, func(h heldOut) bool { return !usable(h.row) })
	if len(held) == 0 {
		c.Slope, c.Intercept, c.Ceiling = 1, logit(assumedBaseRate), 1
		info.BaseRate, info.Threshold, info.CalibratedOn = assumedBaseRate, 0.5, "nothing"
		return
	}
	sample := slices.DeleteFunc(slices.Clone(held), func(h heldOut) bool { return h.Origin != features.Rerun })
	info.CalibratedOn = "reruns"
	if !hasBothLabels(sample) {
		sample, info.CalibratedOn = held, "labels"
	}
	info.BaseRate = c.fit(sample)
	info.Threshold = c.bestThreshold(held)
}

func logit(p float64) float64 { return math.Log(p / (1 - p)) }

func hasBothLabels(held []heldOut) bool {
	var b balance
	for _, h := range held {
		b = b.add(h.row)
	}
	return b.mixed()
}

// norms gives a context with too few examples the norm of the nearest one that has enough.
func norms(held []heldOut) map[features.Context]norm {
	const minExamples, minDeviation = 5, 0.05
	levels := []features.Context{features.MethodContext, features.ClassContext, features.ProjectContext}
	var scores [3][]float64
	for _, h := range held {
		if level := slices.Index(levels, h.Test.Context); level >= 0 && !h.flaky() {
			scores[level] = append(scores[level], h.scores[riskScore])
		}
	}
	result := map[features.Context]norm{}
	for level, nearest := range [][]int{{0, 1, 2}, {1, 2, 0}, {2, 1, 0}} {
		if i := slices.IndexFunc(nearest, func(l int) bool { return len(scores[l]) >= minExamples }); i >= 0 {
			mean, deviation := stat.MeanStdDev(scores[nearest[i]], nil)
			result[levels[level]] = norm{mean, max(deviation, minDeviation)}
		}
	}
	return result
}

// fit is Platt scaling with a ceiling. It returns the base rate.
func (c *calibration) fit(held []heldOut) float64 {
	standard := make([]float64, len(held))
	var flaky, all float64
	for i, h := range held {
		standard[i] = c.standardise(h.scores[riskScore], h.Test.Context)
		all += h.stands
		if h.flaky() {
			flaky += h.stands
		}
	}
	// The slope's floor keeps unlucky validation rows from flattening or reversing the ranking.
	const minSlope = 0.1
	// Where the rows say little, the prior keeps the curve gentle, so that it still tells the riskiest tests apart.
	const penalty = 10
	loss := func(x []float64) float64 {
		c.Slope, c.Intercept, c.Ceiling = minSlope+math.Exp(x[0]), x[1], sigmoid(x[2])
		sum := penalty*x[0]*x[0]/2 + (x[2]-2)*(x[2]-2)/2
		for i, h := range held {
			if risk := c.riskAt(standard[i]); h.flaky() {
				sum -= h.stands * math.Log(risk)
			} else {
				sum -= h.stands * math.Log1p(-risk)
			}
		}
		return sum
	}
	// Running out of evaluations is the only error, and the best point so far will do.
	result, _ := optimize.Minimize(optimize.Problem{Func: loss}, []float64{0, logit(flaky / all), 0},
		&optimize.Settings{FuncEvaluations: 200}, &optimize.NelderMead{SimplexSize: 0.5})
	loss(result.X)
	return flaky / all
}
