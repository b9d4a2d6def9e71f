package rules

import (
	"neuroflake/internal/analysis/flow"
	"neuroflake/internal/core"
)

var lostUpdate = &Rule{
	ID:      "lost-update",
	Kind:    Hazard,
	Class:   core.Concurrency,
	Summary: "Several threads read a value and write it back with no lock, and an assertion looks at the result.",
	Fix:     "Use an atomic operation, or hold a lock around the read and the write.",
	message: "can lose another thread's update, and the result reaches the assertion",
	Prior:   Prior{Risk: concurrencyRisk},

	Definite: true,

	onWork: func(p *pass, w *flow.Work) {
		for i := range w.Changes {
			if change := &w.Changes[i]; change.Counts && change.Contended && !change.Locked && change.Asserted != nil {
				p.report(atChange(w, change).before(change.Asserted))
			}
		}
	},
}
