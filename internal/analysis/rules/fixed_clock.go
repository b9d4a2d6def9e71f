package rules

import (
	"neuroflake/internal/analysis/library"
	"neuroflake/internal/core"
)

var fixedClock = &Rule{
	ID:      "fixed-clock",
	Kind:    Safeguard,
	Class:   core.Time,
	Summary: "The test uses a fixed or fake clock.",
	message: "fixes the clock",
	effects: []library.Effect{library.FixesClock},
}
