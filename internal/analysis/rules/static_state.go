package rules

import (
	"neuroflake/internal/analysis/state"
	"neuroflake/internal/core"
)

var staticState = &Rule{
	ID:      "static-state",
	Kind:    Hazard,
	Class:   core.OrderDependency,
	Summary: "The test leaves shared state changed that some test depends on.",
	Fix:     restoreState,
	message: "changes, and does not restore,",
	Prior:   Prior{Risk: hintRisk, OftenHarmless: true}, // The test that fails is usually the victim, not the polluter.

	onLeak: func(p *pass, write *state.Access) {
		if s := write.State(); !s.IsSetting() && !s.IsFile() {
			p.report(atLeak(write))
		}
	},
}
