package rules

import (
	"neuroflake/internal/analysis/library"
	"neuroflake/internal/core"
)

var usesAtomics = &Rule{
	ID:      "uses-atomics",
	Kind:    Usage,
	Class:   core.Concurrency,
	Summary: "The code holds data shared between threads.",
	message: "holds data shared between threads",
	effects: []library.Effect{library.ThreadSafe},
}
