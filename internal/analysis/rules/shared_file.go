package rules

import (
	"neuroflake/internal/analysis/flow"
	"neuroflake/internal/analysis/library"
	"neuroflake/internal/core"
)

var sharedFile = &Rule{
	ID:      "shared-file",
	Kind:    Hazard,
	Class:   core.OrderDependency,
	Summary: "A file at a fixed path is shared with other tests and earlier runs.",
	Fix:     "Use a temporary folder ({temporary fixtures}).",
	message: "changes a file at a fixed path",
	Prior:   Prior{Risk: stateRisk},

	effects: []library.Effect{library.WritesFile, library.DeletesFile},
	onEvent: func(p *pass, e *flow.Event, ahead flow.Ahead) {
		path, ok := e.Input.Find(flow.FixedPath)
		if !ok || e.Input.Has(flow.Temporary) {
			return
		}
		m := atEvent(e).causedBy(path.Origin)
		switch {
		case e.Effect == library.WritesFile && !ahead.Deletes:
			p.report(m)
		case e.Effect == library.WritesFile || e.Phase == flow.Body: // A fixture that deletes is only cleaning up.
			p.report(m.weighted(leavesNoFile))
		}
	},
}

// leavesNoFile is for a file that is gone after the test, and so troubles only tests that run beside it. It is a judgement.
const leavesNoFile = 0.5
