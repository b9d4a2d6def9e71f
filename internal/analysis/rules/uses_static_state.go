package rules

import (
	"neuroflake/internal/analysis/flow"
	"neuroflake/internal/core"
)

var usesStaticState = &Rule{
	ID:      "uses-static-state",
	Kind:    Usage,
	Class:   core.OrderDependency,
	Summary: "The code reads static state that can change.",
	message: "reads static state that can change:",
	Prior:   Prior{InCallee: hintRisk},

	onRead: func(p *pass, read *flow.Access) {
		if read.State.Field != nil {
			p.report(atAccess(read))
		}
	},
}
