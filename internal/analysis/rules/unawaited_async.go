package rules

import (
	"neuroflake/internal/analysis/flow"
	"neuroflake/internal/analysis/library"
	"neuroflake/internal/core"
)

var unawaitedAsync = &Rule{
	ID:      "unawaited-async",
	Kind:    Hazard,
	Class:   core.AsyncWait,
	Summary: "Asynchronous work is started, and an assertion follows with no wait in between.",
	Fix:     awaitCondition,
	message: "starts work that nothing waits for before the assertion",
	Prior:   Prior{Risk: 2 * waitRisk},

	Definite: true,

	onWork: func(p *pass, w *flow.Work) {
		if !isOwnThread(w) {
			p.reportOutrun(w)
		}
	},
	onAssertion: func(p *pass, a *flow.Assertion) { p.reportUnsettled(a, false) },
	onStart: func(p *pass, e *flow.Event, ahead flow.Ahead) {
		if e.Effect == library.StartsAsync && ahead.Assertion != nil && !ahead.Waits {
			p.report(atEvent(e).weighted(perhapsDoneAtOnce).onlyRanks().before(ahead.Assertion))
		}
	},
	effects: []library.Effect{library.Spawns},
	onEvent: func(p *pass, e *flow.Event, ahead flow.Ahead) {
		// A thread that the code under test starts, and does not itself wait for, is such work too.
		if !e.InCallee || e.Phase != flow.Body || e.Circumstances&flow.Awaited != 0 {
			return
		}
		if ahead.Assertion != nil && !ahead.Waits {
			p.report(atEvent(e).weighted(perhapsHarmless).onlyRanks().before(ahead.Assertion))
		}
	},
}

// perhapsDoneAtOnce is a judgement: in tests, such calls often run on the caller's thread.
const perhapsDoneAtOnce = 0.6
