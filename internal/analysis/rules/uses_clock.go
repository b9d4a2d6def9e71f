package rules

import (
	"neuroflake/internal/analysis/library"
	"neuroflake/internal/core"
)

var usesClock = &Rule{
	ID:      "uses-clock",
	Kind:    Usage,
	Class:   core.Time,
	Summary: "The code reads the real clock.",
	message: "reads the real clock",
	effects: []library.Effect{library.ReadsClock},
}
