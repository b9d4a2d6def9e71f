package rules

import (
	"neuroflake/internal/analysis/library"
	"neuroflake/internal/core"
)

var usesSleep = &Rule{
	ID:      "uses-sleep",
	Kind:    Usage,
	Class:   core.AsyncWait,
	Summary: "The code sleeps.",
	message: "sleeps",
	Prior:   Prior{InCallee: hintRisk},
	effects: []library.Effect{library.Sleeps},
}
