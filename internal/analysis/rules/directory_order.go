package rules

import (
	"neuroflake/internal/analysis/library"
	"neuroflake/internal/core"
)

var directoryOrder = &Rule{
	ID:      "directory-order",
	Kind:    Hazard,
	Class:   core.UnorderedCollections,
	Summary: "The order of a directory listing reaches an assertion that depends on order.",
	Fix:     ignoreOrder,
	message: "lists files in no fixed order, which reaches the assertion",
	Prior:   Prior{Risk: orderRisk},

	Definite: true,

	onComparison: func(p *pass, c *comparison) {
		if m, madeBy, ok := c.unordered(); ok && madeBy == library.ListsDirectory {
			p.report(m)
		}
	},
}
