package rules

import (
	"neuroflake/internal/analysis/flow"
	"neuroflake/internal/core"
)

var defaultZone = &Rule{
	ID:      "default-zone",
	Kind:    Hazard,
	Class:   core.Time,
	Summary: "An asserted value depends on the default time zone or locale. It is definite when a fixed instant, seen in that zone, must equal a literal.",
	Fix:     "Name the zone and the locale.",
	message: "uses the machine's time zone or locale, which reaches the assertion",
	Prior:   Prior{Risk: timeRisk, OftenHarmless: true},

	Definite: true,

	onAssertion: func(p *pass, a *flow.Assertion) {
		// A test that sets a default of its own is the matter of the rules on shared state.
		if !a.Input.Has(flow.Zoned) || p.backdrop().setsGlobal || !p.reportConclusion(a, flow.Zoned, heldByObject) {
			p.reportIfChecked(a, flow.Zone)
		}
	},
}
