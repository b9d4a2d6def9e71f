package rules

import "neuroflake/internal/analysis/library"

var usesMocks = &Rule{
	ID:      "uses-mocks",
	Kind:    Usage,
	Summary: "The code uses a mock.",
	message: "uses a mock",
	effects: []library.Effect{library.Mocks, library.Verifies},
}
