package rules

import (
	"neuroflake/internal/analysis/library"
	"neuroflake/internal/core"
)

var usesHashTable = &Rule{
	ID:      "uses-hash-table",
	Kind:    Usage,
	Class:   core.UnorderedCollections,
	Summary: "The code makes a hash table.",
	message: "makes a hash table",
	effects: []library.Effect{library.MakesHashed},
}
