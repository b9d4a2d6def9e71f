package rules

import (
	"neuroflake/internal/analysis/flow"
	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
	"neuroflake/internal/core"
)

var garbageCollection = &Rule{
	ID:      "garbage-collection",
	Kind:    Hazard,
	Class:   core.AsyncWait,
	Summary: "The {runtime} treats a request to collect garbage as a hint. It is definite when a weak reference must be empty after one request.",
	Fix:     "Poll for the condition while requesting collection, or test the clean-up directly.",
	message: "relies on the garbage collector before the assertion",
	Prior:   Prior{Risk: waitRisk},

	Definite: true,

	effects: []library.Effect{library.CollectsGarbage},
	onEvent: func(p *pass, e *flow.Event, ahead flow.Ahead) {
		// Making a weak reference has this effect too, but asks for no collection.
		if ahead.Assertion == nil || e.At.Op().Kind != ir.Call || e.Flags&(ir.InLoop|ir.Deferred) != 0 {
			return
		}
		m := atEvent(e).before(ahead.Assertion)
		if !p.backdrop().holdsWeakly || ahead.Waits || !ahead.Assertion.Denies() {
			m = m.onlyRanks()
		}
		p.report(m)
	},
}
