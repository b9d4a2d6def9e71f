package rules

import (
	"neuroflake/internal/analysis/flow"
	"neuroflake/internal/core"
)

var staticState = &Rule{
	ID:      "static-state",
	Kind:    Hazard,
	Class:   core.OrderDependency,
	Summary: "The test leaves static state changed for later tests, and for its own next run.",
	Fix:     restoreState,
	message: "changes, and does not restore,",
	Prior:   Prior{Risk: hintRisk, OftenHarmless: true}, // The test that fails is usually the victim, not the polluter.

	onLeak: func(p *pass, write *flow.Access) {
		if !write.State.IsSetting() {
			p.report(atAccess(write))
		}
	},
}
