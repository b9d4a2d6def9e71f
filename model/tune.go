package model

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"neuroflake/features"
	"neuroflake/internal/base/parallel"
	"neuroflake/internal/tuning"
)

const (
	// maxTunedPerProject bounds the flaky tests of a project that teach only the risk. They are far from independent.
	maxTunedPerProject = 20
	// maxValidatedPerProject bounds the non-flaky tests of a project that are embedded to calibrate a tuned model.
	maxValidatedPerProject = 30
)

// trainTuned fits the linear part to the symbols alone, since a tuned embedding knows the labels of its own training rows.
// For the same reason a tuned risk is calibrated by a second tuning, which leaves out one validation fold.
func trainTuned(ctx context.Context, rows []row, c *Config, encoder Encoder) (*Model, []heldOut, error) {
	tuner, ok := encoder.(tuning.Tuner)
	if !ok {
		return nil, nil, fmt.Errorf("the encoder %s cannot be tuned", encoder.Name())
	}
	var held []heldOut
	var gain float64
	var err error
	if c.EmbedForCause {
		held, err = crossValidate(ctx, rows, c)
	} else {
		held, gain, err = validateTuning(ctx, rows, c, tuner)
	}
	if err != nil {
		return nil, nil, err
	}
	m, err := fitTuned(ctx, rows, c, tuner)
	if err != nil {
		return nil, nil, err
	}
	n := m.stored.Network
	floats.Scale(gain, rowOf(n.heads, riskScore, n.fusedSize()))
	n.headBias[riskScore] *= gain
	return m, held, nil
}

// validateTuning returns the first validation fold's scores, and the factor for the network's risk that ranks that fold best.
func validateTuning(ctx context.Context, rows []row, c *Config, tuner tuning.Tuner) (held []heldOut, gain float64, err error) {
	var training, validation []row
	for i, fold := range validationFoldsOf(rows, c.Seed) {
		if fold > 0 {
			training = append(training, rows[i])
		} else if !rows[i].Copy {
			validation = append(validation, rows[i])
		}
	}
	usable := comparableRows(validation)
	validation = thinned(slices.DeleteFunc(validation, func(r row) bool { return !usable(&r) }), c.Seed)
	if len(validation) == 0 {
		return nil, 0, nil
	}
	m, err := fitTuned(ctx, training, c, tuner)
	if err == nil {
		err = m.seal()
	}
	if err != nil {
		return nil, 0, err
	}
	encoder := tuner.Adapt(m.stored.Adapters.ready)
	held, fromNetwork := make([]heldOut, len(validation)), make([]float64, len(validation))
	err = parallel.Try(ctx, len(validation), func(i int) error {
		r, n := &validation[i], m.stored.Network
		pooled, err := pool(ctx, encoder, r.Test, c.Pooling)
		if err == nil {
			p := m.point(r.Test, r.terms, pooled)
			held[i], fromNetwork[i] = heldOut{r, m.forward(&p)}, c.networkShare()*n.forward(&p, n.newPass())[riskScore]
			held[i].scores[riskScore] -= fromNetwork[i]
		}
		return err
	})
	if err != nil {
		return nil, 0, err
	}
	gain = 1
	if m.stored.Linear != nil {
		weighRows(validation, c)
		gain = bestGain(contrasts(validation, c), held, fromNetwork)
	}
	for i := range held {
		held[i].scores[riskScore] += gain * fromNetwork[i]
	}
	return held, gain, nil
}

// bestGain returns the smallest of the factors that put most contrasts in order. With 0, the network has no say in the risk.
func bestGain(contrasts []contrast, held []heldOut, fromNetwork []float64) (best float64) {
	most := 0.0
	for _, gain := range []float64{0, 0.25, 0.5, 1, 2, 4, 8} {
		score, ordered := func(i int) float64 { return held[i].scores[riskScore] + gain*fromNetwork[i] }, 0.0
		for _, c := range contrasts {
			if above, below := score(c.above), score(c.below); above > below {
				ordered += c.weight
			} else if above == below {
				ordered += c.weight / 2
			}
		}
		if ordered > most {
			best, most = gain, ordered
		}
	}
	return best
}

// thinned keeps a sample of each project's non-flaky rows, which then stand for the rest.
func thinned(rows []row, seed uint64) []row {
	balances := projectBalances(rows)
	rows = sample(rows, seed, func(r *row) int {
		if r.flaky() {
			return len(rows)
		}
		return maxValidatedPerProject
	})
	for i := range rows {
		if r := &rows[i]; !r.flaky() {
			r.stands *= max(1, balances[r.project()].others/maxValidatedPerProject)
		}
	}
	return rows
}

// sample draws up to a limit of the rows of each project and label, and as many of their copies.
func sample(rows []row, seed uint64, limit func(*row) int) (drawn []row) {
	type cell struct {
		project
		label features.Class
		copy  bool
	}
	taken := map[cell]int{}
	for _, i := range rand.New(rand.NewPCG(seed, 5)).Perm(len(rows)) {
		r := &rows[i]
		if key := (cell{r.project(), r.Label, r.Copy}); taken[key] < limit(r) {
			taken[key]++
			drawn = append(drawn, *r)
		}
	}
	return drawn
}

// tuningRows returns the rows that the encoder learns from, weighted among themselves.
func tuningRows(rows []row, c *Config) []row {
	teachesCause, teachesRisk, balances := teachesEveryCause(rows), comparableRows(rows), projectBalances(rows)
	drawn := sample(rows, c.Seed, func(r *row) int {
		switch {
		case teachesCause(r):
			return len(rows)
		case c.EmbedForCause || !teachesRisk(r):
			if r.cause < 0 {
				return 0
			}
			return c.Tuning.Partial
		case r.flaky():
			return maxTunedPerProject
		}
		return c.Tuning.Negatives * min(max(1, int(balances[r.project()].flaky)), maxTunedPerProject)
	})
	weighRows(drawn, c)
	return slices.DeleteFunc(drawn, func(r row) bool { return r.riskWeight == 0 && r.causeWeight == 0 })
}

func fitTuned(ctx context.Context, rows []row, c *Config, tuner tuning.Tuner) (*Model, error) {
	m, t := fit(rows, c), &c.Tuning
	s, n := &m.stored, &network{Hidden: c.Hidden}
	n.slots, n.Inputs = networkSlots(s.Inputs)
	job := tuning.Job{
		Shape: tuning.Shape{Input: t.Input, Length: t.Length, Depth: t.Depth, Layers: t.Layers, Rank: t.Rank},
		Settings: tuning.Settings{Seed: c.Seed, Symbols: n.Inputs, Hidden: c.Hidden, FirstToken: c.Pooling == FirstToken,
			FrozenEpochs: c.Epochs, Epochs: t.Epochs, Batch: c.Batch, NetworkRate: c.LearningRate, AdapterRate: t.LearningRate,
			WeightDecay: c.WeightDecay, Dropout: c.Dropout, FocalGamma: c.FocalGamma},
	}
	for _, r := range tuningRows(rows, c) {
		symbols := make([]float32, n.Inputs)
		for _, reading := range m.layout.read(r.Test, r.terms) {
			if slot := n.slots[reading.index]; slot >= 0 {
				symbols[slot] += float32(reading.value)
			}
		}
		job.Examples = append(job.Examples, tuning.Example{Test: r.Test, Symbols: symbols,
			Flaky: r.flaky(), RiskWeight: r.focalWeight(c), Cause: max(r.cause, 0), CauseWeight: r.causeWeight})
	}
	if len(job.Examples) == 0 {
		return nil, errors.New("no test is left to tune the encoder on: that takes tests with a cause, or flaky and non-flaky ones")
	}
	result, err := tuner.Tune(ctx, job)
	if err != nil {
		return nil, err
	}
	n.Embedding, n.Weights = len(result.Mean), convert[float64](result.Network)
	if len(n.Weights) != n.size() {
		return nil, fmt.Errorf("tuning gave the network %d weights, not %d", len(n.Weights), n.size())
	}
	n.layers = n.split(n.Weights)
	s.Network, s.Scaling = n, scaling{convert[float64](result.Mean), convert[float64](result.Deviation)}
	s.Adapters = &adapters{Shape: result.Shape, Weights: convert[float64](result.Adapters)}
	s.Calibration = calibration{Slope: 1, Ceiling: 1}
	if s.Linear != nil {
		for i, w := range s.Linear {
			s.Linear[i] = slices.Concat(w[:len(w)-1], make(weights, n.Embedding), w[len(w)-1:])
		}
	}
	return m, nil
}
