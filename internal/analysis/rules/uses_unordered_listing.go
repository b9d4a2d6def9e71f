package rules

import (
	"neuroflake/internal/analysis/library"
	"neuroflake/internal/core"
)

var usesUnorderedListing = &Rule{
	ID:      "uses-unordered-listing",
	Kind:    Usage,
	Class:   core.UnorderedCollections,
	Summary: "The code lists members or files in no fixed order.",
	message: "lists members or files in no fixed order",
	Prior:   Prior{InCallee: hintRisk},
	effects: []library.Effect{library.ReflectsOrder, library.ListsDirectory},
}
