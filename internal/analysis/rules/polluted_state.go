package rules

import (
	"neuroflake/internal/analysis/state"
	"neuroflake/internal/core"
)

var pollutedState = &Rule{
	ID:      "polluted-state",
	Kind:    Hazard,
	Class:   core.OrderDependency,
	Summary: "Another test leaves shared state changed, and this one reads it, without a reset, on the way to an assertion.",
	Fix:     "Restore the state after the test that changes it, or reset it before each test.",
	message: "leaves changed, decides the outcome",
	Prior:   Prior{Risk: pollutionRisk},

	Definite: true,

	onDependency: func(p *pass, d *state.Dependency) {
		if d.Sure && d.Role == state.Victim && !d.State().IsMock() {
			p.report(atDependency(d))
		}
	},
}
