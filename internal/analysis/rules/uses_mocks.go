package rules

import "neuroflake/internal/analysis/library"

var usesMocks = &Rule{
	ID:      "uses-mocks",
	Kind:    Usage,
	Summary: "The code uses a mock.",
	message: "uses a mock",
	Prior:   Prior{Risk: -hintRisk},
	effects: []library.Effect{library.Mocks, library.Verifies},
}
