package model

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/diff/fd"

	"neuroflake/features"
)

func randomRows(random *rand.Rand, inputs, embedding int) []row {
	var rows []row
	for i, label := range append(features.Classes(), features.Flaky) {
		r := row{Example: &Example{Label: label}, cause: -1, riskWeight: 1 + random.Float64()}
		if i < numCauses {
			r.cause, r.causeWeight = i, 1+random.Float64()
		}
		for index := range inputs {
			r.symbols = append(r.symbols, reading{index: index, value: random.Float64()})
		}
		for range embedding {
			r.embedding = append(r.embedding, random.NormFloat64())
		}
		rows = append(rows, r)
	}
	return rows
}

func checkGradient(t *testing.T, w []float64, loss func(w, gradient []float64) float64) {
	t.Helper()
	got, scratch := make([]float64, len(w)), make([]float64, len(w))
	loss(w, got)
	want := fd.Gradient(nil, func(x []float64) float64 { return loss(x, scratch) }, w, &fd.Settings{Formula: fd.Central, Step: 1e-7})
	nonZero := 0
	for i := range w {
		if math.Abs(got[i]-want[i]) > 1e-5*max(1, math.Abs(want[i])) {
			t.Fatalf("weight %d: gradient %g, but differences give %g", i, got[i], want[i])
		}
		if got[i] != 0 {
			nonZero++
		}
	}
	if nonZero < len(w)/2 {
		t.Errorf("only %d of %d weights have a gradient", nonZero, len(w))
	}
}

func randomWeights(random *rand.Rand, w []float64) []float64 {
	for i := range w {
		w[i] += 0.3 * random.NormFloat64()
	}
	return w
}

func TestLinearGradients(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 1))
	rows := randomRows(random, 3, 2)
	checkGradient(t, randomWeights(random, make([]float64, 6)), func(w, g []float64) float64 {
		return rankingLoss(rows, []contrast{{0, 5, 1}, {1, 5, 0.5}, {6, 2, 2}}, w, g)
	})
	checkGradient(t, randomWeights(random, make([]float64, 6*numCauses)), func(w, g []float64) float64 { return causeLoss(rows, w, g) })
}

// The check covers both layers, LayerNorm, dropout, the embedding, the focal loss and both heads.
func TestNetworkGradient(t *testing.T) {
	t.Parallel()
	random, c := rand.New(rand.NewPCG(1, 2)), preset(t, "paper")
	inputs := []input{{factInput, "a", anyScope}, {tokenInput, "b", features.InBody}, {factInput, "c", anyScope}}
	n, rows := newNetwork(inputs, 4, 3, random), randomRows(random, len(inputs), 3)
	masks := make([][]float64, len(rows))
	for i := range masks {
		masks[i] = make([]float64, n.fusedSize())
		drawMask(masks[i], c.Dropout, random)
	}
	at := n.newPass()
	checkGradient(t, randomWeights(random, n.Weights), func(w, gradient []float64) (total float64) {
		n.layers = n.split(w)
		views := n.split(gradient)
		for i := range rows {
			at.mask = masks[i]
			loss, slopes := rows[i].networkLoss(n.forward(&rows[i].point, at), &c)
			n.backward(&rows[i].point, at, slopes, &views)
			total += loss
		}
		return total
	})
}

func TestFormulas(t *testing.T) {
	t.Parallel()
	focal, _ := focalLoss(math.Log(3), false, 2)
	w := []float64{1}
	newAdamW(1, 0.1, 0.01).step(w, []float64{5})
	for name, c := range map[string][2]float64{
		"focal loss at p = 1/4":   {focal, 0.75 * 0.75 * math.Log(4)},
		"effective weight":        {effectiveWeight(3, 0.5), 1 / (1 + 0.5 + 0.25)},
		"the first step of AdamW": {w[0], 1 - 0.1 - 0.1*0.01},
	} {
		if math.Abs(c[0]-c[1]) > 1e-8 {
			t.Errorf("%s = %g, want %g", name, c[0], c[1])
		}
	}
}
