package rules

import (
	"neuroflake/internal/analysis/library"
	"neuroflake/internal/core"
)

var iteratesHashTable = &Rule{
	ID:      "iterates-hash-table",
	Kind:    Usage,
	Class:   core.UnorderedCollections,
	Summary: "The code iterates over a hash table.",
	message: "iterates over a hash table",
	Prior:   Prior{InCallee: hintRisk},
	effects: []library.Effect{library.ExposesOrder},
}
