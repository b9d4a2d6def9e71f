package rules

import (
	"neuroflake/internal/analysis/library"
	"neuroflake/internal/core"
)

var hashOrder = &Rule{
	ID:      "hash-order",
	Kind:    Hazard,
	Class:   core.UnorderedCollections,
	Summary: "The iteration order of a hash table reaches an assertion that depends on order.",
	Fix:     ignoreOrder,
	message: "has no fixed order, but its order reaches the assertion",
	Prior:   Prior{Risk: orderRisk},

	Definite: true,

	onComparison: func(p *pass, c *comparison) {
		if m, madeBy, ok := c.unordered(); ok && madeBy != library.ReflectsOrder && madeBy != library.ListsDirectory && madeBy != library.ListsRows {
			p.report(m)
		}
	},
}
