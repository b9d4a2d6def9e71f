package rules

import (
	"neuroflake/internal/analysis/flow"
	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/core"
)

var unsynchronizedWrite = &Rule{
	ID:      "unsynchronized-write",
	Kind:    Hazard,
	Class:   core.Concurrency,
	Summary: "A collection or formatter that is not thread-safe is changed by one thread while another uses it.",
	Fix:     "Use a concurrent collection, or return results through futures.",
	message: "changes a plain collection from another thread",
	Prior:   Prior{Risk: concurrencyRisk},

	Definite: true,

	onWork: func(p *pass, w *flow.Work) {
		for i := range w.Changes {
			change := &w.Changes[i]
			if change.Made == nil || change.Locked || change.IsOwn() {
				continue
			}
			m := atChange(w, change).causedBy(change.Made)
			switch {
			case change.Contended && (change.Asserted != nil || change.IsLocal() || change.At.Link().Has(ir.Formats)):
				m.wording = "changes an object that is not thread-safe from several threads at once"
			case change.Iterated:
				m.wording = "changes a plain collection from another thread, while the test iterates over it"
			case change.Contended, change.Polled:
				m = m.onlyRanks()
			default:
				m = m.weighted(perhapsHarmless).onlyRanks()
			}
			p.report(m)
		}
	},
}

// atChange places a match at a task's change. It is definite only if the task surely has a thread of its own.
func atChange(w *flow.Work, change *flow.Change) match {
	m := match{Moment: flow.Moment{At: change.At, Strength: w.Start.Strength, Phase: w.Start.Phase}}
	if w.Start.Circumstances&flow.OnRealThread == 0 || w.Start.Strength < likelyStarted {
		return m.onlyRanks()
	}
	return m
}
