package rules

import (
	"neuroflake/internal/analysis/flow"
	"neuroflake/internal/analysis/library"
	"neuroflake/internal/core"
)

var unjoinedThread = &Rule{
	ID:      "unjoined-thread",
	Kind:    Hazard,
	Class:   core.Concurrency,
	Summary: "A thread or task may still be running when its result is checked.",
	Fix:     "Join the thread, or wait on its future, before asserting.",
	message: "starts a thread that is not joined before the assertion",
	Prior:   Prior{Risk: concurrencyRisk},

	Definite: true,

	onStart: func(p *pass, e *flow.Event, ahead flow.Ahead) {
		if e.Effect == library.Spawns && ahead.Assertion != nil && !ahead.Waits {
			p.report(atEvent(e).before(ahead.Assertion))
		}
	},
}
