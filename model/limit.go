package model

import "neuroflake/features"

// Fixtures and the code under test give all tests of a server's suite the same signs, so their
// scores alone can put half of a project at risk. Where the labels show that, such tests only rank.

// minOverstated is how many tests it takes to show that. It is a judgement.
const minOverstated = 100

// overstatesScores reports whether the tests in classes that reach a threshold by their score alone are flaky less often than it says.
func (c *calibration) overstatesScores(held []heldOut, threshold float64) bool {
	var tests, flaky float64
	for _, h := range held {
		if context := h.Test.Context; context != features.MethodContext && c.risk(h.scores[riskScore], context) >= threshold && definiteRules(h.Test) == nil {
			tests += h.stands
			if h.flaky() {
				flaky += h.stands
			}
		}
	}
	return tests >= minOverstated && flaky < threshold*tests
}

// limited keeps the risk of a score below Without. It bends only the upper half of that range, and changes no order.
func (d *definiteRisks) limited(risk float64, test *features.Test) float64 {
	if d == nil || d.Without == 0 || test.Context == features.MethodContext || risk <= d.Without/2 {
		return risk
	}
	return d.Without * (1 - d.Without/(4*risk))
}
