package rules

import "neuroflake/internal/analysis/library"

var usesAssertions = &Rule{
	ID:      "uses-assertions",
	Kind:    Usage,
	Summary: "The code asserts.",
	message: "asserts",
	effects: []library.Effect{library.Asserts, library.AssertsEqual, library.AssertsOrder, library.AssertsAnyOrder, library.AssertsThat},
}
