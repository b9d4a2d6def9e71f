package rules

import (
	"neuroflake/internal/analysis/library"
	"neuroflake/internal/core"
)

var sorted = &Rule{
	ID:      "sorted",
	Kind:    Safeguard,
	Class:   core.UnorderedCollections,
	Summary: "An unordered collection is sorted before use.",
	message: "sorts an unordered collection",
	effects: []library.Effect{library.Sorts},
}
