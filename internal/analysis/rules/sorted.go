package rules

import (
	"neuroflake/internal/analysis/library"
	"neuroflake/internal/core"
)

var sorted = &Rule{
	ID:      "sorted",
	Kind:    Safeguard,
	Class:   core.UnorderedCollections,
	Summary: "A collection is sorted before use.",
	message: "sorts a collection",
	effects: []library.Effect{library.Sorts},
}
