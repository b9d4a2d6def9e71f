package rules

import (
	"neuroflake/internal/analysis/library"
	"neuroflake/internal/core"
)

var usesAsync = &Rule{
	ID:      "uses-async",
	Kind:    Usage,
	Class:   core.AsyncWait,
	Summary: "The code starts asynchronous work.",
	message: "starts asynchronous work",
	effects: []library.Effect{library.StartsAsync},
}
