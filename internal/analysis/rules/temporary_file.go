package rules

import (
	"neuroflake/internal/analysis/library"
	"neuroflake/internal/core"
)

var temporaryFile = &Rule{
	ID:      "temporary-file",
	Kind:    Safeguard,
	Class:   core.OrderDependency,
	Summary: "Files go to a fresh temporary place.",
	message: "makes a fresh temporary file",
	effects: []library.Effect{library.MakesTemporary},
}
