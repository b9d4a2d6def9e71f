package rules

import (
	"neuroflake/internal/analysis/flow"
	"neuroflake/internal/analysis/library"
	"neuroflake/internal/core"
)

var realNetwork = &Rule{
	ID:      "real-network",
	Kind:    Hazard,
	Class:   core.AsyncWait,
	Summary: "The test reaches a host outside the machine.",
	Fix:     "Use a local server or a stub.",
	message: "connects to a remote host",
	Prior:   Prior{Risk: waitRisk},

	Definite: true,

	effects: []library.Effect{library.Connects},
	onEvent: func(p *pass, e *flow.Event, _ flow.Ahead) {
		if address, ok := e.Input.Find(flow.RemoteAddress); ok {
			p.report(atEvent(e).weighted(address.Strength).causedBy(address.Origin))
		}
	},
}
