package rules

import (
	"neuroflake/internal/analysis/flow"
	"neuroflake/internal/analysis/library"
	"neuroflake/internal/core"
)

var serializedText = &Rule{
	ID:      "serialized-text",
	Kind:    Hazard,
	Class:   core.UnorderedCollections,
	Summary: "Serialised text is compared as text, although the order of its members is not specified.",
	Fix:     compareTrees,
	message: "writes members in no fixed order, and the text is compared",
	Prior:   Prior{Risk: orderRisk},

	Definite: true,

	onComparison: func(p *pass, c *comparison) {
		text, ok := c.compared.Find(flow.Serialized)
		switch {
		case ok && c.compared.Has(flow.ObjectText) && (text.Strength < followed || c.exactness() < 1):
			p.report(atOrigin(text, c.exactness(), c.Assertion).onlyRanks())
		case ok && c.compared.Has(flow.ObjectText):
			p.report(atOrigin(text, 1, c.Assertion))
		case ok && c.Effect == library.AssertsEqual:
			p.report(atOrigin(text, perhapsSameSerialiser, c.Assertion).onlyRanks())
		}
	},
}

// perhapsSameSerialiser is for text that is not compared with a literal: the other side
// may have been written in the same order. It is a judgement.
const perhapsSameSerialiser = 0.4
