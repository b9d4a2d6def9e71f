package rules

import (
	"neuroflake/internal/analysis/library"
	"neuroflake/internal/core"
)

var usesWaits = &Rule{
	ID:      "uses-waits",
	Kind:    Usage,
	Class:   core.AsyncWait,
	Summary: "The code waits for other work.",
	message: "waits for other work",
	effects: []library.Effect{library.Waits, library.WaitsBounded, library.Polls},
}
