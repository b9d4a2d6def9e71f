package rules

import (
	"neuroflake/internal/analysis/library"
	"neuroflake/internal/core"
)

var usesSettings = &Rule{
	ID:      "uses-settings",
	Kind:    Usage,
	Class:   core.OrderDependency,
	Summary: "The code uses a {runtime}-wide setting.",
	message: "uses a {runtime}-wide setting",
	effects: []library.Effect{library.SetsGlobal, library.GetsGlobal},
}
