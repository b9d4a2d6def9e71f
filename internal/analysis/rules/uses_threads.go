package rules

import (
	"neuroflake/internal/analysis/library"
	"neuroflake/internal/core"
)

var usesThreads = &Rule{
	ID:      "uses-threads",
	Kind:    Usage,
	Class:   core.Concurrency,
	Summary: "The code uses other threads.",
	message: "uses other threads",
	Prior:   Prior{InCallee: hintRisk},
	effects: []library.Effect{library.MakesThread, library.Spawns},
}
