package rules

import (
	"neuroflake/internal/analysis/flow"
	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
	"neuroflake/internal/core"
)

var sleepBeforeAssertion = &Rule{
	ID:      "sleep-before-assertion",
	Kind:    Hazard,
	Class:   core.AsyncWait,
	Summary: "A fixed sleep stands between some work and the assertion on it. On a slow machine the work is not done yet.",
	Fix:     awaitCondition,
	message: "waits a fixed time before the assertion",
	Prior:   Prior{Risk: replacedRisk},

	Definite: true,

	effects: []library.Effect{library.Sleeps},
	onEvent: func(p *pass, e *flow.Event, ahead flow.Ahead) {
		if !e.InCallee && !e.Polls() && delaysAssertion(e, ahead) {
			m := atEvent(e).before(ahead.Assertion)
			if e.Limit > 0 {
				m = m.causedBy(p.LimitSource(e))
			}
			// Oversleeping does no harm to a check that nothing happens, that something has expired, or that time has passed.
			does := p.backdrop()
			isSafe := ahead.Assertion.Denies() && (ahead.Assertion.Effect == library.Verifies || !does.startsWork) || does.readsTime && !does.startsWork && !does.startsService
			if isSafe {
				m = m.weighted(perhapsHarmless).onlyRanks()
			}
			p.report(m)
		}
	},
}

// delaysAssertion reports whether a sleep is all that the body does to wait for its next assertion.
func delaysAssertion(sleep *flow.Event, ahead flow.Ahead) bool {
	return sleep.Phase == flow.Body && sleep.Flags&ir.Deferred == 0 && ahead.Assertion != nil && !ahead.Waits
}
