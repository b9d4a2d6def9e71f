package rules

import (
	"neuroflake/internal/analysis/state"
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

	onResource: func(p *pass, r *state.Resource) {
		switch {
		case r.Act == state.OpensPort && r.IsDirect() && (!r.At.InCallee() || !p.backdrop().usesDoubles):
			p.report(atResource(r))
		case r.Act == state.OpensPort || r.Act == state.NamesPort:
			p.report(atResource(r).weighted(perhapsNeverOpened).onlyRanks())
		}
	},
}

// perhapsNeverOpened is for a port or a connection that is only configured, or is opened far from the test. It is a judgement.
const perhapsNeverOpened = 0.5
