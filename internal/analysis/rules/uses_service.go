package rules

import (
	"neuroflake/internal/analysis/library"
	"neuroflake/internal/core"
)

var usesService = &Rule{
	ID:      "uses-service",
	Kind:    Usage,
	Class:   core.AsyncWait,
	Summary: "The code starts a service.",
	message: "starts a service",
	Prior:   Prior{Risk: hintRisk},
	effects: []library.Effect{library.Starts},
}
