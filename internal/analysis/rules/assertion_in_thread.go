package rules

import (
	"neuroflake/internal/analysis/flow"
	"neuroflake/internal/analysis/library"
	"neuroflake/internal/core"
)

var assertionInThread = &Rule{
	ID:      "assertion-in-thread",
	Kind:    Hazard,
	Class:   core.Concurrency,
	Summary: "An assertion runs on another thread, at a moment that the test does not control.",
	Fix:     "Return the value through a future, and assert on the test's thread.",
	message: "asserts on another thread",
	Prior:   Prior{Risk: concurrencyRisk},

	onTask: func(p *pass, task *flow.Task, e *flow.Event) {
		// A callback's failure reaches whoever waits for its result.
		if e.Effect.IsAssertion() && task.Start != library.StartsAsync {
			p.report(atEvent(e))
		}
	},
}
