package rules

import (
	"neuroflake/internal/analysis/library"
	"neuroflake/internal/core"
)

var usesSerializer = &Rule{
	ID:      "uses-serializer",
	Kind:    Usage,
	Class:   core.UnorderedCollections,
	Summary: "The code serialises an object.",
	message: "serialises an object",
	Prior:   Prior{Risk: hintRisk, InCallee: hintRisk},
	effects: []library.Effect{library.Serializes},
}
