package model

import (
	"math"
	"math/rand/v2"
	"slices"
)

// adamW is Adam with decoupled weight decay.
type adamW struct {
	rate, decay    float64
	mean, variance []float64
	steps          float64
}

func newAdamW(size int, rate, decay float64) *adamW {
	return &adamW{rate: rate, decay: decay, mean: make([]float64, size), variance: make([]float64, size)}
}

func (a *adamW) step(w, gradient []float64) {
	const beta1, beta2, epsilon = 0.9, 0.999, 1e-8
	a.steps++
	meanScale, varianceScale := 1/(1-math.Pow(beta1, a.steps)), 1/(1-math.Pow(beta2, a.steps))
	for i, g := range gradient {
		a.mean[i] = beta1*a.mean[i] + (1-beta1)*g
		a.variance[i] = beta2*a.variance[i] + (1-beta2)*g*g
		w[i] -= a.rate * (a.mean[i]*meanScale/(math.Sqrt(a.variance[i]*varianceScale)+epsilon) + a.decay*w[i])
	}
}

func fitNetwork(rows []row, inputs []input, embeddingSize int, c *Config) *network {
	random := rand.New(rand.NewPCG(c.Seed, 2))
	n := newNetwork(inputs, c.Hidden, embeddingSize, random)
	optimiser, gradient := newAdamW(n.size(), c.LearningRate, c.WeightDecay), make([]float64, n.size())
	views, at := n.split(gradient), n.newPass()
	at.mask = make([]float64, n.fusedSize())
	for range c.Epochs {
		for batch := range slices.Chunk(random.Perm(len(rows)), c.Batch) {
			clear(gradient)
			for _, i := range batch {
				drawMask(at.mask, c.Dropout, random)
				_, slopes := rows[i].networkLoss(n.forward(&rows[i].point, at), c)
				n.backward(&rows[i].point, at, slopes, &views)
			}
			optimiser.step(n.Weights, gradient)
		}
	}
	return n
}

func drawMask(mask []float64, dropout float64, random *rand.Rand) {
	for i := range mask {
		mask[i] = 0
		if random.Float64() >= dropout {
			mask[i] = 1 / (1 - dropout)
		}
	}
}

func (r *row) focalWeight(c *Config) float64 {
	if r.flaky() {
		return r.riskWeight * c.FocalAlpha
	}
	return r.riskWeight - r.riskWeight*c.FocalAlpha
}

// networkLoss adds the focal loss of the binary head and the cross-entropy of the cause head.
func (r *row) networkLoss(s scores, c *Config) (loss float64, slopes scores) {
	weight := r.focalWeight(c)
	loss, slope := focalLoss(s[riskScore], r.flaky(), c.FocalGamma)
	loss, slopes[riskScore] = weight*loss, weight*slope
	if r.causeWeight > 0 {
		value, causeSlopes := crossEntropy(s, r.cause)
		loss += r.causeWeight * value
		for i, slope := range causeSlopes {
			slopes[i] = r.causeWeight * slope
		}
	}
	return loss, slopes
}
