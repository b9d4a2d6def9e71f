package rules

import "neuroflake/internal/analysis/flow"

var unseededRandom = &Rule{
	ID:      "unseeded-random",
	Kind:    Hazard,
	Summary: "An unseeded random value reaches an assertion.",
	Fix:     "Use a fixed seed, or print the seed so that a failure can be replayed.",
	message: "gives different values in each run, which reach the assertion",
	Prior:   Prior{Risk: 0.1, OftenHarmless: true}, // Most such tests hold for every value.

	onAssertion: func(p *pass, a *flow.Assertion) { p.reportIfChecked(a, flow.Random) },
}
