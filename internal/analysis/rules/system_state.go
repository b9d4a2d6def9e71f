package rules

import (
	"neuroflake/internal/analysis/state"
	"neuroflake/internal/core"
)

var systemState = &Rule{
	ID:      "system-state",
	Kind:    Hazard,
	Class:   core.OrderDependency,
	Summary: "The test leaves a {named setting} or another {runtime}-wide setting changed.",
	Fix:     restoreState,
	message: "changes, and does not restore,",
	Prior:   Prior{Risk: stateRisk},

	onLeak: func(p *pass, write *state.Access) {
		if write.State().IsSetting() {
			p.report(atLeak(write))
		}
	},
}
