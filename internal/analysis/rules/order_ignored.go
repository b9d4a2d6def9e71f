package rules

import (
	"neuroflake/internal/analysis/flow"
	"neuroflake/internal/core"
)

var orderIgnored = &Rule{
	ID:      "order-ignored",
	Kind:    Safeguard,
	Class:   core.UnorderedCollections,
	Summary: "Entries are asserted without regard to their order, as parsed trees, or against several alternatives.",
	message: "asserts without regard to order",

	onAssertion: func(p *pass, a *flow.Assertion) {
		if a.Input.Has(flow.Tolerant) || a.ChecksShapeOnly() && a.Input.Has(flow.Unordered|flow.Serialized) {
			p.report(match{Moment: a.Moment})
		}
	},
}
