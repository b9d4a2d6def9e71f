package rules

import (
	"neuroflake/internal/analysis/flow"
	"neuroflake/internal/core"
)

var orderIgnored = &Rule{
	ID:      "order-ignored",
	Kind:    Safeguard,
	Class:   core.UnorderedCollections,
	Summary: "An unordered value is asserted without regard to its order.",
	message: "asserts without regard to order",

	onAssertion: func(p *pass, a *flow.Assertion) {
		if a.ChecksShapeOnly() && a.Input.Has(flow.Unordered|flow.Hashed|flow.Serialized) {
			p.report(match{Moment: a.Moment})
		}
	},
}
