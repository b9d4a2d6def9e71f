package rules

import (
	"neuroflake/internal/analysis/library"
	"neuroflake/internal/core"
)

var usesDatabase = &Rule{
	ID:      "uses-database",
	Kind:    Usage,
	Class:   core.OrderDependency,
	Summary: "The code uses a database or a directory service.",
	message: "uses a database or a directory service",
	Prior:   Prior{InCallee: hintRisk},
	effects: []library.Effect{library.UsesDatabase},
}
