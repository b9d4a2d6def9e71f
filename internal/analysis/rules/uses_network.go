package rules

import (
	"neuroflake/internal/analysis/library"
	"neuroflake/internal/core"
)

var usesNetwork = &Rule{
	ID:      "uses-network",
	Kind:    Usage,
	Class:   core.AsyncWait,
	Summary: "The code uses a socket.",
	message: "uses a socket",
	Prior:   Prior{Risk: hintRisk, InCallee: hintRisk},
	effects: []library.Effect{library.Connects, library.Binds},
}
