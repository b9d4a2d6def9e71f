package rules

import (
	"neuroflake/internal/analysis/state"
	"neuroflake/internal/core"
)

var maybePolluted = &Rule{
	ID:      "maybe-polluted",
	Kind:    Hazard,
	Class:   core.OrderDependency,
	Summary: "Tests leave shared state changed that this one may depend on, but a step between the write and the failure is in doubt.",
	Fix:     "Reset the state before each test, or make the other tests restore it.",
	message: "leaves changed, may have a say in what happens",
	Prior:   Prior{Risk: hintRisk, OftenHarmless: true},

	onDependency: func(p *pass, d *state.Dependency) {
		if !d.Sure {
			p.report(atDependency(d))
		}
	},
}
