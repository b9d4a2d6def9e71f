package model

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"
)

// numCauses is the width of the cause head; scores hold the risk after it.
const numCauses = 5

// scores are the logits of the five causes and then of being flaky.
type scores [numCauses + 1]float64

const riskScore = numCauses

// point is a test as a model sees it.
type point struct {
	symbols   vector
	embedding []float64 // Standardised; nil without the neural channel.
}

// linear holds, for each score, the weights of the symbols, then of the embedding, then a bias.
type linear [numCauses + 1]weights

func dot(w []float64, p *point) float64 {
	sum := w[len(w)-1]
	for _, r := range p.symbols {
		sum += w[r.index] * r.value
	}
	return sum + floats.Dot(embeddingPart(w, p), p.embedding)
}

func embeddingPart(w []float64, p *point) []float64 { return w[len(w)-1-len(p.embedding) : len(w)-1] }

func addScaled(w []float64, factor float64, p *point) {
	w[len(w)-1] += factor
	for _, r := range p.symbols {
		w[r.index] += factor * r.value
	}
	floats.AddScaled(embeddingPart(w, p), factor, p.embedding)
}

func (l *linear) forward(p *point) (s scores) {
	for i, w := range l {
		s[i] = dot(w, p)
	}
	return s
}

func fitLinear(rows []row, inputs []input, embeddingSize int, c *Config) *linear {
	shared := func(priors []prior, scale float64) []prior {
		for range embeddingSize {
			priors = append(priors, prior{spread: scale / math.Sqrt(float64(embeddingSize))})
		}
		return append(priors, prior{spread: 10}) // The bias.
	}
	var riskPriors, causePriors []prior
	for _, in := range inputs {
		riskPriors = append(riskPriors, riskPrior(in))
	}
	for _, cause := range causes {
		for _, in := range inputs {
			causePriors = append(causePriors, causePrior(in, cause))
		}
		causePriors = shared(causePriors, c.EmbeddingScale)
	}
	var l linear
	ranked, scale := contrasts(rows, c), c.EmbeddingScale
	if c.EmbedForCause {
		scale = 0
	}
	l[riskScore] = minimise(shared(riskPriors, scale), c.RiskPenalty, func(w, gradient []float64) float64 { return rankingLoss(rows, ranked, w, gradient) })
	centre(rows, l[riskScore])
	all := minimise(causePriors, c.CausePenalty, func(w, gradient []float64) float64 { return causeLoss(rows, w, gradient) })
	for i := range numCauses {
		l[i] = part(all, i)
	}
	return &l
}

// part returns one cause's stretch of the cause head's weights.
func part(all []float64, cause int) []float64 {
	size := len(all) / numCauses
	return all[cause*size : (cause+1)*size]
}

func causeLoss(rows []row, w, gradient []float64) (loss float64) {
	for i := range rows {
		r := &rows[i]
		if r.causeWeight == 0 {
			continue
		}
		var logits scores
		for k := range numCauses {
			logits[k] = dot(part(w, k), &r.point)
		}
		value, slopes := crossEntropy(logits, r.cause)
		loss += r.causeWeight * value
		for k := range numCauses {
			addScaled(part(gradient, k), r.causeWeight*slopes[k], &r.point)
		}
	}
	return loss
}

const (
	// maxIterations only bounds the time of a fit, which also ends when its gradient is small. It is a judgement.
	maxIterations = 150
	// wrongSign multiplies the penalty of a weight with a forbidden sign; what is left of it is cut off.
	wrongSign = 50
)

// minimise returns the weights that minimise loss plus a quadratic penalty around the priors.
// It searches in units of each prior's spread, in which the penalty is round.
func minimise(priors []prior, penalty float64, loss func(w, gradient []float64) float64) weights {
	w, gradient, at := make(weights, len(priors)), make([]float64, len(priors)), []float64(nil)
	var value float64
	evaluate := func(x []float64) float64 {
		if at != nil && floats.Equal(at, x) {
			return value
		}
		at = append(at[:0], x...)
		for i, p := range priors {
			w[i] = p.mean + p.spread*x[i]
		}
		clear(gradient)
		value = loss(w, gradient)
		for i, p := range priors {
			if w[i]*p.sign < 0 {
				value += wrongSign * penalty * w[i] * w[i] / 2
				gradient[i] += wrongSign * penalty * w[i]
			}
			value += penalty * x[i] * x[i] / 2
			gradient[i] = p.spread*gradient[i] + penalty*x[i]
		}
		return value
	}
	problem := optimize.Problem{Func: evaluate, Grad: func(out, x []float64) { evaluate(x); copy(out, gradient) }}
	settings := &optimize.Settings{MajorIterations: maxIterations, GradientThreshold: 1e-3 * penalty}
	// The loss is convex, so an error only says that the line search met the limit of precision.
	result, _ := optimize.Minimize(problem, make([]float64, len(priors)), settings, &optimize.LBFGS{})
	evaluate(result.X)
	for i, p := range priors {
		if w[i]*p.sign < 0 {
			w[i] = 0
		}
	}
	return w
}
