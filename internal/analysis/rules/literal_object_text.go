package rules

import (
	"neuroflake/internal/analysis/flow"
	"neuroflake/internal/core"
)

var literalObjectText = &Rule{
	ID:      "literal-object-text",
	Kind:    Hazard,
	Class:   core.UnorderedCollections,
	Summary: "Text of unknown origin is compared with a literal that lists named members in one order.",
	Fix:     compareTrees,
	message: "compares with a literal that fixes the order of named members",
	Prior:   Prior{Risk: orderRisk},

	onComparison: func(p *pass, c *comparison) {
		// Text whose order is known, to be fixed or not, is left to the other rules.
		literal, ok := c.compared.Find(flow.ObjectText)
		if ok && !c.compared.Has(flow.Serialized|flow.Unordered|flow.Ordered) {
			p.report(match{Moment: c.Moment}.weighted(literal.Strength * c.exactness()).causedBy(literal.Origin))
		}
	},
}
