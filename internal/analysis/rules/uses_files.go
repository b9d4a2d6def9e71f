package rules

import (
	"neuroflake/internal/analysis/library"
	"neuroflake/internal/core"
)

var usesFiles = &Rule{
	ID:      "uses-files",
	Kind:    Usage,
	Class:   core.OrderDependency,
	Summary: "The code uses the file system.",
	message: "uses the file system",
	effects: []library.Effect{library.NamesFile, library.ReadsFile, library.WritesFile, library.DeletesFile},
}
