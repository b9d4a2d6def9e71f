package rules

import (
	"neuroflake/internal/analysis/flow"
	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
	"neuroflake/internal/core"
)

var fixedPort = &Rule{
	ID:      "fixed-port",
	Kind:    Hazard,
	Class:   core.AsyncWait,
	Summary: "A literal port may be held by another test, another build or a socket that is still closing.",
	Fix:     "Bind port 0, and read back the port that was given.",
	message: "uses a fixed port",
	Prior:   Prior{Risk: waitRisk},

	Definite: true,

	effects: []library.Effect{library.Connects, library.Binds},
	onEvent: func(p *pass, e *flow.Event, _ flow.Ahead) {
		port, ok := e.Input.Find(flow.PortNumber)
		if !ok || e.Effect == library.Connects && e.Input.Has(flow.RemoteAddress) {
			return // Another machine's port is real-network's matter.
		}
		m := atEvent(e).weighted(port.Strength).causedBy(port.Origin)
		opens := e.Effect == library.Binds && (e.At.Op().Kind == ir.New || e.At.Link().Has(ir.OpensPort))
		if !opens {
			m = m.weighted(perhapsNeverOpened).onlyRanks()
		}
		p.report(m)
	},
}

// perhapsNeverOpened is for a port that is only configured or connected to. It is a judgement.
const perhapsNeverOpened = 0.5
