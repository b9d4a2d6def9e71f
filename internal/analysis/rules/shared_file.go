package rules

import (
	"neuroflake/internal/analysis/flow"
	"neuroflake/internal/analysis/state"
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

	onResource: func(p *pass, r *state.Resource) {
		switch {
		case r.Act < state.WritesFile:
		case r.Act != state.DeletesFile && !r.Deleted:
			p.report(atResource(r))
		case r.Act != state.DeletesFile || r.Phase == flow.Body: // A fixture that deletes is only cleaning up.
			p.report(atResource(r).weighted(leavesNoFile))
		}
	},
}

// leavesNoFile is for a file that is gone after the test, and so troubles only tests that run beside it. It is a judgement.
const leavesNoFile = 0.5
