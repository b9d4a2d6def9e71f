package rules

import (
	"neuroflake/internal/analysis/flow"
	"neuroflake/internal/core"
)

var timeOfDay = &Rule{
	ID:      "time-of-day",
	Kind:    Hazard,
	Class:   core.Time,
	Summary: "The outcome depends on the hour or the day of the run, as when a time of day is moved past midnight.",
	Fix:     "Start from a fixed time, or give the code a fixed {clock type}.",
	message: "gives a time that wraps around, as at midnight, and decides the assertion",
	Prior:   Prior{Risk: timeRisk},

	Definite: true,

	onAssertion: func(p *pass, a *flow.Assertion) { p.reportConclusion(a, flow.Wrapped, heldByObject) },
}

// heldByObject is the strength of a value that has been stored in an object, and has come out of it again.
const heldByObject = 0.6
