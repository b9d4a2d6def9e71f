package rules

import (
	"neuroflake/internal/analysis/flow"
	"neuroflake/internal/analysis/library"
	"neuroflake/internal/core"
)

var polling = &Rule{
	ID:      "polling",
	Kind:    Safeguard,
	Class:   core.AsyncWait,
	Summary: "The test polls for a condition instead of sleeping once.",
	message: "polls for a condition",
	Prior:   Prior{Risk: remedyRisk},

	effects: []library.Effect{library.Polls, library.Sleeps},
	onEvent: func(p *pass, e *flow.Event, _ flow.Ahead) {
		if !e.InCallee && e.Polls() {
			p.report(atEvent(e))
		}
	},
}
