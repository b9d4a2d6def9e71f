package rules

import (
	"neuroflake/internal/analysis/flow"
	"neuroflake/internal/core"
)

var clockInAssertion = &Rule{
	ID:      "clock-in-assertion",
	Kind:    Hazard,
	Class:   core.Time,
	Summary: "A value from the real clock reaches an assertion, which can fail when a second, day or month turns. It is definite when the value must equal a literal.",
	Fix:     "Give the code a fixed or fake {clock type}, and assert against that.",
	message: "reads the real clock, and the value reaches the assertion",
	Prior:   Prior{Risk: timeRisk},

	Definite: true,

	onAssertion: func(p *pass, a *flow.Assertion) {
		if !a.Input.Has(flow.Reread|flow.Wrapped) && !p.reportConclusion(a, flow.Dated, followed) {
			p.reportIfChecked(a, flow.Clock)
		}
	},
}
