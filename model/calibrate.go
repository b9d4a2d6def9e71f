package model

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"neuroflake/features"
)

// calibration turns a risk score into a probability.
type calibration struct {
	// Centres holds the mean score of non-flaky tests for each amount of context.
	// More context finds more facts; taking the centre off keeps that from passing for risk.
	Centres   map[features.Context]float64 `json:"centres"`
	Slope     float64                      `json:"slope"`
	Intercept float64                      `json:"intercept"`
}

func (c *calibration) risk(score float64, context features.Context) float64 {
	return sigmoid(c.logOdds(score, context))
}

func (c *calibration) logOdds(score float64, context features.Context) float64 {
	return c.Slope*(score-c.Centres[context]) + c.Intercept
}

// assumedBaseRate stands in when the training data has no non-flaky tests to measure one.
const assumedBaseRate = 0.03

func (m *Model) calibrate(held []heldOut) {
	held = slices.DeleteFunc(held, func(h heldOut) bool { return h.Origin == Repaired })
	info, c := &m.stored.Info, &m.stored.Calibration
	c.Centres = centres(held)
	rows := make([]row, len(held))
	for i, h := range held {
		rows[i] = *h.row
	}
	usable := comparableRows(rows)
	held = slices.DeleteFunc(held, func(h heldOut) bool { return !usable(h.row) })
	if len(held) == 0 {
		c.Slope, c.Intercept = 1, logit(assumedBaseRate)
		info.BaseRate, info.Threshold, info.CalibratedOn = assumedBaseRate, 0.5, "nothing"
		return
	}
	sample := slices.DeleteFunc(slices.Clone(held), func(h heldOut) bool { return h.Origin != Rerun })
	if info.CalibratedOn = "reruns"; !hasBothLabels(sample) {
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

// centres gives a context without examples the centre of the nearest one that has some.
func centres(held []heldOut) map[features.Context]float64 {
	levels := []features.Context{features.MethodContext, features.ClassContext, features.ProjectContext}
	var sums, counts [3]float64
	for _, h := range held {
		if level := slices.Index(levels, h.Test.Context); level >= 0 && !h.flaky() {
			sums[level], counts[level] = sums[level]+h.scores[riskScore], counts[level]+1
		}
	}
	result := map[features.Context]float64{}
	for level, nearest := range [][]int{{0, 1, 2}, {1, 2, 0}, {2, 1, 0}} {
		if i := slices.IndexFunc(nearest, func(l int) bool { return counts[l] > 0 }); i >= 0 {
			result[levels[level]] = sums[nearest[i]] / counts[nearest[i]]
		}
	}
	return result
}

// fit is Platt scaling. It returns the base rate.
func (c *calibration) fit(held []heldOut) float64 {
	rows := make([]row, len(held))
	var flaky, all float64
	for i, h := range held {
		centred := h.scores[riskScore] - c.Centres[h.Test.Context]
		rows[i] = row{Example: h.Example, riskWeight: h.stands, point: point{symbols: vector{{value: centred}}}}
		if all += h.stands; h.flaky() {
			flaky += h.stands
		}
	}
	priors := []prior{{mean: 1, spread: 1}, {mean: logit(flaky / all), spread: 10}}
	w := minimise(priors, 1, func(w, gradient []float64) float64 { return riskLoss(rows, w, gradient) })
	// Few or unlucky validation rows must not flatten or reverse the ranking.
	const minSlope = 0.1
	c.Slope, c.Intercept = max(w[0], minSlope), w[1]
	return flaky / all
}

// bestThreshold maximises the F-score of flaky against not, with each project's
// flaky tests damped. The count of flagged tests is smoothed, because the
// exact best cut between a few hundred flaky tests is mostly luck.
func (c *calibration) bestThreshold(held []heldOut) float64 {
	const (
		recallWeight = 1.5 // A rerun costs less than a missed flake.
		softness     = 0.15
		candidates   = 100
	)
	projects := map[project]balance{}
	for _, h := range held {
		projects[h.project()] = projects[h.project()].add(h.row)
	}
	logits, weights := make([]float64, len(held)), make([]float64, len(held))
	var flaky float64
	for i, h := range held {
		logits[i] = c.logOdds(h.scores[riskScore], h.Test.Context)
		if weights[i] = h.stands / damped(max(projects[h.project()].flaky, 1)); h.flaky() {
			flaky += weights[i]
		}
	}
	var best, threshold float64
	for _, cut := range floats.Span(make([]float64, candidates), slices.Min(logits), slices.Max(logits)) {
		var found, flagged float64
		for i, h := range held {
			weight := weights[i] * sigmoid((logits[i]-cut)/softness)
			if flagged += weight; h.flaky() {
				found += weight
			}
		}
		if score := found / (flagged + recallWeight*flaky); score > best {
			best, threshold = score, cut
		}
	}
	return sigmoid(threshold)
}
