package rules

import (
	"neuroflake/internal/analysis/state"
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

	onResource: func(p *pass, r *state.Resource) {
		switch {
		case r.Act == state.ReachesHost && r.IsDirect() && !p.backdrop().usesDoubles: // A test with doubles mostly stubs the way out.
			p.report(atResource(r))
		case r.Act == state.ReachesHost || r.Act == state.NamesHost:
			p.report(atResource(r).weighted(perhapsNeverOpened).onlyRanks())
		}
	},
}
