package rules

import (
	"neuroflake/internal/analysis/flow"
	"neuroflake/internal/core"
)

var fileTimestamp = &Rule{
	ID:      "file-timestamp",
	Kind:    Hazard,
	Class:   core.Time,
	Summary: "File systems round timestamps, to as much as two seconds. It is definite when files that the test has just written are ordered by them.",
	Fix:     "Set the timestamps yourself, or compare contents.",
	message: "reads a file's timestamp, which reaches the assertion",
	Prior:   Prior{Risk: timeRisk},

	Definite: true,

	onAssertion: func(p *pass, a *flow.Assertion) {
		if !a.Input.Has(flow.FileTime|flow.FileTie) || p.backdrop().spacesFileTimes {
			return
		}
		if !p.backdrop().writesFiles || !p.reportConclusion(a, flow.FileTie, heldByObject) {
			p.reportIfChecked(a, flow.FileTime)
		}
	},
}
