package rules

import (
	"neuroflake/internal/analysis/flow"
	"neuroflake/internal/analysis/library"
	"neuroflake/internal/core"
)

var generousLimit = &Rule{
	ID:      "generous-limit",
	Kind:    Safeguard,
	Class:   core.AsyncWait,
	Summary: "A wait has a limit of five seconds or more.",
	message: "waits with a generous limit",
	Prior:   Prior{Risk: remedyRisk},

	effects: []library.Effect{library.WaitsBounded},
	onEvent: func(p *pass, e *flow.Event, _ flow.Ahead) {
		if !e.InCallee && e.Limit >= generousFrom {
			// From a half at five seconds, towards 1: each longer limit is a little safer.
			p.report(atEvent(e).weighted(float32(e.Limit) / float32(e.Limit+generousFrom)))
		}
	},
}
