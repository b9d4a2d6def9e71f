package rules

import (
	"neuroflake/internal/analysis/flow"
	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
	"neuroflake/internal/core"
)

var assumedOrder = &Rule{
	ID:      "assumed-order",
	Kind:    Hazard,
	Class:   core.UnorderedCollections,
	Summary: "An assertion expects several elements in one order, or picks one by its position, and nothing shows that the order is fixed.",
	Fix:     ignoreOrder,
	message: "expects an order that nothing is seen to fix",
	Prior:   Prior{Risk: hintRisk, OftenHarmless: true},

	onComparison: func(p *pass, c *comparison) {
		picked, isPicked := c.compared.Find(flow.Indexed)
		entries, _ := c.compared.Find(flow.Composite)
		switch {
		case c.compared.Has(flow.Unordered | flow.Serialized | flow.ObjectText | flow.Ordered):
		case entries.Has(flow.Numbers): // Mostly bytes, or the result of a calculation.
			p.report(match{Moment: c.Moment}.weighted(perhapsOneEntry * perhapsOneEntry))
		case c.Effect == library.AssertsOrder && c.ofSeveral:
			p.report(match{Moment: c.Moment})
		case c.ofSeveral, c.Effect == library.AssertsOrder && c.At.Op().Target != ir.None: // The latter is a link of a fluent chain.
			p.report(match{Moment: c.Moment}.weighted(perhapsOneEntry))
		case isPicked:
			p.report(match{Moment: c.Moment}.weighted(picked.Strength * perhapsOneEntry))
		}
	},
}
