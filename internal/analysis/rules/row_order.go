package rules

import (
	"neuroflake/internal/analysis/library"
	"neuroflake/internal/core"
)

var rowOrder = &Rule{
	ID:      "row-order",
	Kind:    Hazard,
	Class:   core.UnorderedCollections,
	Summary: "The rows of a query that names no order reach an assertion that depends on order.",
	Fix:     "Add an ORDER BY on a unique key, or assert without regard to order.",
	message: "asks for rows in no fixed order, which reaches the assertion",
	Prior:   Prior{Risk: orderRisk},

	Definite: true,

	onComparison: func(p *pass, c *comparison) {
		if m, madeBy, ok := c.unordered(); ok && madeBy == library.ListsRows {
			p.report(m)
		}
	},
}
