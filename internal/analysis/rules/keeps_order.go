package rules

import (
	"neuroflake/internal/analysis/library"
	"neuroflake/internal/core"
)

var keepsOrder = &Rule{
	ID:      "keeps-order",
	Kind:    Safeguard,
	Class:   core.UnorderedCollections,
	Summary: "The test makes a map or set that keeps the order of its entries.",
	message: "keeps its entries in order",

	effects: []library.Effect{library.MakesOrdered},
}
