package rules

import (
	"neuroflake/internal/analysis/library"
	"neuroflake/internal/core"
)

var usesDates = &Rule{
	ID:      "uses-dates",
	Kind:    Usage,
	Class:   core.Time,
	Summary: "The code works with dates or time zones.",
	message: "works with dates or time zones",
	effects: []library.Effect{library.UsesDates, library.UsesDefaultZone, library.SetsZone, library.ReadsFileTime},
}
