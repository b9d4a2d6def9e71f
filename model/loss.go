package model

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

func sigmoid(z float64) float64 { return 1 / (1 + math.Exp(-z)) }

// focalLoss returns -(1-p)^γ ln p, where p is the probability of the true
// label, and its slope in the logit. With γ = 0 it is the logistic loss.
func focalLoss(logit float64, positive bool, gamma float64) (loss, slope float64) {
	direction := 1.0
	if !positive {
		direction = -1
	}
	z := direction * logit
	logP := min(z, 0) - math.Log1p(math.Exp(-math.Abs(z)))
	p := math.Exp(logP)
	focus := math.Pow(1-p, gamma)
	return -focus * logP, direction * focus * (gamma*p*logP - (1 - p))
}

// causeProbabilities returns the softmax of the cause logits.
func causeProbabilities(logits scores) (p [numCauses]float64) {
	total := floats.LogSumExp(logits[:numCauses])
	for i := range p {
		p[i] = math.Exp(logits[i] - total)
	}
	return p
}

// crossEntropy returns the loss of the cause logits and its slopes.
func crossEntropy(logits scores, cause int) (loss float64, slopes [numCauses]float64) {
	slopes = causeProbabilities(logits)
	slopes[cause]--
	return floats.LogSumExp(logits[:numCauses]) - logits[cause], slopes
}

// effectiveWeight is the weight of a class with n samples, the inverse of their effective number.
func effectiveWeight(n, beta float64) float64 { return (1 - beta) / (1 - math.Pow(beta, n)) }
