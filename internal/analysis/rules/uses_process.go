package rules

import (
	"neuroflake/internal/analysis/library"
	"neuroflake/internal/core"
)

var usesProcess = &Rule{
	ID:      "uses-process",
	Kind:    Usage,
	Class:   core.AsyncWait,
	Summary: "The code runs another program.",
	message: "runs another program",
	effects: []library.Effect{library.RunsProcess},
}
