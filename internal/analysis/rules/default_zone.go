package rules

import (
	"neuroflake/internal/analysis/flow"
	"neuroflake/internal/core"
)

var defaultZone = &Rule{
	ID:      "default-zone",
	Kind:    Hazard,
	Class:   core.Time,
	Summary: "An asserted value depends on the default time zone or locale.",
	Fix:     "Name the zone and the locale.",
	message: "uses the machine's time zone or locale, which reaches the assertion",
	Prior:   Prior{Risk: timeRisk, OftenHarmless: true},

	onAssertion: func(p *pass, a *flow.Assertion) { p.reportIfChecked(a, flow.Zone) },
}
