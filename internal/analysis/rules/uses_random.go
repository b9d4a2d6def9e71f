package rules

import "neuroflake/internal/analysis/library"

var usesRandom = &Rule{
	ID:      "uses-random",
	Kind:    Usage,
	Summary: "The code draws random values.",
	message: "draws random values",
	effects: []library.Effect{library.Randomizes},
}
