package rules

import (
	"neuroflake/internal/analysis/state"
	"neuroflake/internal/core"
)

var selfPollution = &Rule{
	ID:      "self-pollution",
	Kind:    Hazard,
	Class:   core.OrderDependency,
	Summary: "The test checks shared state that it changes and does not restore, so it fails when it is retried or run twice.",
	Fix:     restoreState,
	message: "leaves changed, decides the outcome of a second run",
	Prior:   Prior{Risk: stateRisk},

	Definite: true,

	onDependency: func(p *pass, d *state.Dependency) {
		if d.Sure && d.Role == state.SelfPolluter && !d.State().IsMock() {
			p.report(atDependency(d))
		}
	},
}
