package rules

import (
	"neuroflake/internal/analysis/flow"
	"neuroflake/internal/analysis/library"
	"neuroflake/internal/core"
)

var unorderedSource = &Rule{
	ID:      "unordered-source",
	Kind:    Hazard,
	Class:   core.UnorderedCollections,
	Summary: "Several entries are expected in one order, from code that serialises, reflects or iterates over a hash table. The value was not followed from there.",
	Fix:     ignoreOrder,
	message: "has no fixed order, and one order is expected",
	Prior:   Prior{Risk: orderRisk / 2.0},

	onComparison: func(p *pass, c *comparison) {
		picked, _ := c.compared.Find(flow.Indexed)
		if !c.ofSeveral && picked.Strength < followed || c.compared.Has(flow.Ordered) || c.isFollowed() {
			return
		}
		m := match{Moment: p.backdrop().unordered, assertion: c.At}
		if !c.compared.Has(flow.ObjectText) && c.Effect != library.AssertsOrder {
			m = m.weighted(perhapsOneEntry)
		}
		p.report(m)
	},
}
