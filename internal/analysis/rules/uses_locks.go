package rules

import (
	"neuroflake/internal/analysis/library"
	"neuroflake/internal/core"
)

var usesLocks = &Rule{
	ID:      "uses-locks",
	Kind:    Usage,
	Class:   core.Concurrency,
	Summary: "The code synchronises with other threads.",
	message: "synchronises with other threads",
	effects: []library.Effect{library.Locks},
}
