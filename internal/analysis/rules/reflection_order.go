package rules

import (
	"neuroflake/internal/analysis/library"
	"neuroflake/internal/core"
)

var reflectionOrder = &Rule{
	ID:      "reflection-order",
	Kind:    Hazard,
	Class:   core.UnorderedCollections,
	Summary: "The order in which reflection lists members reaches an assertion that depends on order.",
	Fix:     "Sort the members by name, or look them up by name.",
	message: "returns members in no fixed order, which reaches the assertion",
	Prior:   Prior{Risk: orderRisk},

	Definite: true,

	onComparison: func(p *pass, c *comparison) {
		if m, madeBy, ok := c.unordered(); ok && madeBy == library.ReflectsOrder {
			p.report(m)
		}
	},
}
