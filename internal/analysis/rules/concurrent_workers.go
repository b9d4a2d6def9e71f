package rules

import (
	"neuroflake/internal/analysis/flow"
	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
	"neuroflake/internal/core"
)

var concurrentWorkers = &Rule{
	ID:      "concurrent-workers",
	Kind:    Hazard,
	Class:   core.Concurrency,
	Summary: "Several threads run at once, so the outcome can depend on how they interleave.",
	Fix:     "Assert only what holds for every interleaving, or force one with latches.",
	message: "runs several tasks at once",
	Prior:   Prior{Risk: concurrencyRisk},

	effects: []library.Effect{library.Spawns},
	onEvent: func(p *pass, e *flow.Event, ahead flow.Ahead) {
		if !e.InCallee && e.Phase == flow.Body && (e.Flags&ir.InLoop != 0 || ahead.Spawns > 0) {
			p.report(atEvent(e))
		}
	},
}
