package rules

import (
	"neuroflake/internal/analysis/flow"
	"neuroflake/internal/analysis/library"
	"neuroflake/internal/core"
)

var lostUpdate = &Rule{
	ID:      "lost-update",
	Kind:    Hazard,
	Class:   core.Concurrency,
	Summary: "Several threads read a value and write it back, or check it and act on it, with no lock, and an assertion looks at the result.",
	Fix:     "Use an atomic operation, or hold a lock around the read and the write.",
	message: "can lose another thread's update, and the result reaches the assertion",
	Prior:   Prior{Risk: concurrencyRisk},

	Definite: true,

	onWork: func(p *pass, w *flow.Work) {
		for i := range w.Changes {
			change := &w.Changes[i]
			if !change.Contended || change.Locked || change.Asserted == nil {
				continue
			}
			m := atChange(w, change).before(change.Asserted)
			switch {
			case change.Counts:
				p.report(m)
			case change.AfterCheck && (change.Appends || change.At.Link().Use == library.Counts): // Storing a value twice mostly does no harm.
				m.wording = "can run twice, as several threads can pass the check before it, and the result reaches the assertion"
				p.report(m)
			}
		}
	},
}
