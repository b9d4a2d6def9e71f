package rules

import (
	"neuroflake/internal/analysis/state"
	"neuroflake/internal/core"
)

var leakedMock = &Rule{
	ID:      "leaked-mock",
	Kind:    Hazard,
	Class:   core.OrderDependency,
	Summary: "A mock of static methods or constructors is left open, so later tests get the mock, and mocking the class again throws.",
	Fix:     "Close the mock in teardown or a {cleanup block}.",
	message: "leaves open, decides the outcome",
	Prior:   Prior{Risk: orderRisk},

	Definite: true,

	onDependency: func(p *pass, d *state.Dependency) {
		if d.Sure && d.State().IsMock() {
			p.report(atDependency(d))
		}
	},
}
