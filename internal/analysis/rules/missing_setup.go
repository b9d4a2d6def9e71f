package rules

import (
	"neuroflake/internal/analysis/state"
	"neuroflake/internal/core"
)

var missingSetUp = &Rule{
	ID:      "missing-setup",
	Kind:    Hazard,
	Class:   core.OrderDependency,
	Summary: "The test needs shared state that only other tests set up, so it fails alone or when it runs first.",
	Fix:     "Set the state in the test's own set-up.",
	message: "sets up and this test does not, decides the outcome",
	Prior:   Prior{Risk: pollutionRisk},

	Definite: true,

	onDependency: func(p *pass, d *state.Dependency) {
		if d.Sure && d.Role == state.Brittle {
			p.report(atDependency(d))
		}
	},
}
