package rules

import (
	"neuroflake/internal/analysis/flow"
	"neuroflake/internal/analysis/library"
	"neuroflake/internal/core"
)

var clockReadTwice = &Rule{
	ID:      "clock-read-twice",
	Kind:    Hazard,
	Class:   core.Time,
	Summary: "Two readings of the real clock must be equal, although it can tick between them, or must differ, although it may not.",
	Fix:     "Give the code a fixed {clock type}, or read the clock before and after and accept either.",
	message: "must agree with another reading of the clock in the assertion",
	Prior:   Prior{Risk: timeRisk},

	Definite: true,

	onAssertion: func(p *pass, a *flow.Assertion) {
		if reading, ok := a.Input.Find(flow.Reread); ok && !a.ChecksShapeOnly() {
			m := atOrigin(reading, 1, a)
			if reading.Has(flow.Tie) {
				m.wording = "can give the same time as the other reading in the assertion"
			}
			p.report(m)
		}
		isOrderChecked := a.Effect == library.AssertsEqual || a.Effect == library.AssertsOrder
		if reading, ok := a.Input.Find(flow.ClockTie); ok && isOrderChecked && !p.backdrop().sleeps {
			m := atOrigin(reading, 1, a)
			m.wording = "can give two objects the same time, and their order reaches the assertion"
			p.report(m)
		}
	},
}
