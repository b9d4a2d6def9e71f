package rules

import "neuroflake/internal/core"

var usesStaticState = &Rule{
	ID:      "uses-static-state",
	Kind:    Usage,
	Class:   core.OrderDependency,
	Summary: "The code reads static state that can change.",
	message: "reads static state that can change:",
	Prior:   Prior{InCallee: hintRisk},

	onTrace: func(p *pass) {
		for i := range p.shared.Reads {
			p.report(atAccess(&p.shared.Reads[i]))
		}
	},
}
