package rules

import (
	"neuroflake/internal/analysis/flow"
	"neuroflake/internal/core"
)

var elapsedTime = &Rule{
	ID:      "elapsed-time",
	Kind:    Hazard,
	Class:   core.Time,
	Summary: "The test asserts how long something took. It is definite for an upper bound of under five seconds.",
	Fix:     "Use a fake ticker, or assert a lower bound only.",
	message: "measures elapsed time, which reaches the assertion",
	Prior:   Prior{Risk: timeRisk},

	Definite: true,

	onAssertion: func(p *pass, a *flow.Assertion) {
		// A bound in the code under test matters only if the test sleeps to come close to it.
		if bound, ok := a.Input.Find(flow.Bounded); ok && !bound.IsLowerBound() && (!bound.Origin.InCallee() || p.backdrop().sleeps) {
			p.reportConclusion(a, flow.Bounded, followed)
		} else {
			p.reportIfChecked(a, flow.Elapsed)
		}
	},
}
