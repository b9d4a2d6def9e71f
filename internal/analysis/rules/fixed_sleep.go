package rules

import (
	"neuroflake/internal/analysis/flow"
	"neuroflake/internal/analysis/library"
	"neuroflake/internal/core"
)

var fixedSleep = &Rule{
	ID:      "fixed-sleep",
	Kind:    Hazard,
	Class:   core.AsyncWait,
	Summary: "A fixed sleep orders two activities, in a fixture, a task or between other steps.",
	Fix:     awaitCondition,
	message: "waits a fixed time",
	Prior:   Prior{Risk: replacedRisk, OftenHarmless: true},

	effects: []library.Effect{library.Sleeps},
	onEvent: func(p *pass, e *flow.Event, ahead flow.Ahead) {
		if !e.InCallee && !e.Polls() && !delaysAssertion(e, ahead) {
			p.report(atEvent(e))
		}
	},
}
