package rules

import (
	"neuroflake/internal/analysis/flow"
	"neuroflake/internal/core"
)

var fileTimestamp = &Rule{
	ID:      "file-timestamp",
	Kind:    Hazard,
	Class:   core.Time,
	Summary: "File systems round timestamps, to as much as two seconds.",
	Fix:     "Set the timestamps yourself, or compare contents.",
	message: "reads a file's timestamp, which reaches the assertion",
	Prior:   Prior{Risk: timeRisk},

	onAssertion: func(p *pass, a *flow.Assertion) { p.reportIfChecked(a, flow.FileTime) },
}
