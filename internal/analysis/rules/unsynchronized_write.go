package rules

import (
	"neuroflake/internal/analysis/flow"
	"neuroflake/internal/core"
)

var unsynchronizedWrite = &Rule{
	ID:      "unsynchronized-write",
	Kind:    Hazard,
	Class:   core.Concurrency,
	Summary: "Another thread changes a collection that is not thread-safe.",
	Fix:     "Use a concurrent collection, or return results through futures.",
	message: "changes a plain collection from another thread",
	Prior:   Prior{Risk: concurrencyRisk},

	onTask: func(p *pass, _ *flow.Task, e *flow.Event) {
		if e.Effect == flow.ChangesPlainCollection {
			collection, _ := e.Input.Find(flow.Plain)
			p.report(atEvent(e).causedBy(collection.Origin))
		}
	},
}
