package rules

import (
	"neuroflake/internal/analysis/flow"
	"neuroflake/internal/analysis/library"
	"neuroflake/internal/core"
)

var boundedWait = &Rule{
	ID:      "bounded-wait",
	Kind:    Hazard,
	Class:   core.AsyncWait,
	Summary: "A wait has a limit of a few seconds, or one that is not a constant, which a loaded machine can exceed.",
	Fix:     "Raise the limit well above the slowest CI run, and assert that the wait succeeded.",
	message: "gives up after a time limit",
	Prior:   Prior{Risk: 2 * waitRisk},

	effects: []library.Effect{library.WaitsBounded},
	onEvent: func(p *pass, e *flow.Event, ahead flow.Ahead) {
		// A limit that is set on the way to a poll belongs to that poll.
		switch {
		case e.InCallee, ahead.Polls, isTight(e), e.Limit >= generousFrom:
		case e.Limit == 0, e.Circumstances&flow.MustExpire != 0:
			p.report(atEvent(e).weighted(perhapsHarmless))
		default: // From 1 at a second, down to a third.
			p.report(atEvent(e).weighted(float32(2*tightBelow) / float32(tightBelow+e.Limit)))
		}
	},
}
