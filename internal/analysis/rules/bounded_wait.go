package rules

import (
	"neuroflake/internal/analysis/flow"
	"neuroflake/internal/analysis/library"
	"neuroflake/internal/core"
)

var boundedWait = &Rule{
	ID:      "bounded-wait",
	Kind:    Hazard,
	Class:   core.AsyncWait,
	Summary: "A wait has a time limit, which a loaded machine can exceed.",
	Fix:     "Raise the limit well above the slowest CI run, and assert that the wait succeeded.",
	message: "gives up after a time limit",
	Prior:   Prior{Risk: waitRisk},

	effects: []library.Effect{library.WaitsBounded},
	onEvent: func(p *pass, e *flow.Event, ahead flow.Ahead) {
		// A limit that is set on the way to a poll belongs to that poll.
		if !e.InCallee && !ahead.Polls {
			p.report(atEvent(e))
		}
	},
}
