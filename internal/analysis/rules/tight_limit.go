package rules

import (
	"time"

	"neuroflake/internal/analysis/flow"
	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
	"neuroflake/internal/core"
)

var tightLimit = &Rule{
	ID:      "tight-limit",
	Kind:    Hazard,
	Class:   core.AsyncWait,
	Summary: "A wait that must succeed, or the whole test, has a limit of under a second, which one pause of a loaded machine exceeds.",
	Fix:     "Raise the limit to ten seconds or more. A wait that succeeds returns at once, so the test gets no slower.",
	message: "gives up too soon",
	Prior:   Prior{Risk: replacedRisk},

	Definite: true,

	effects: []library.Effect{library.WaitsBounded},
	onEvent: func(p *pass, e *flow.Event, ahead flow.Ahead) {
		if !isTight(e) {
			return
		}
		m := atEvent(e).causedBy(p.LimitSource(e))
		m.wording = "gives up after only " + e.Limit.String()
		// Nothing need fail when a clean-up or a task stops waiting, or the code under test does so by design.
		throws := e.Circumstances&flow.ThrowsOnExpiry != 0
		matters := e.Phase == flow.Body && e.Flags&(ir.Deferred|ir.Cleanup) == 0 && (throws || ahead.Assertion != nil && !ahead.Waits)
		if !matters || (e.InCallee || e.At.Link().Has(ir.AwaitsResult)) && (!p.backdrop().startsWork || e.Strength < followed) {
			m = m.weighted(perhapsHarmless).onlyRanks()
		}
		p.report(m)
	},
	onTrace: func(p *pass) {
		limit, start := p.TimeLimit()
		if limit <= 0 || limit >= tightBelow {
			return
		}
		m := match{Moment: flow.Moment{At: start, Strength: 1, Phase: flow.Body}, subject: "the test", wording: "is stopped after only " + limit.String()}
		m.rootSpan = core.Span{File: start.File().Path, Line: int(p.Test.Method.Line), EndLine: int(p.Test.Method.Line)}
		// A limit on plain computation mostly guards against an endless loop, with room to spare.
		if does := p.backdrop(); !does.startsWork && !does.startsService && !does.sleeps && !does.writesFiles {
			m = m.weighted(perhapsHarmless).onlyRanks()
		}
		p.report(m)
	},
}

// The limits that divide waits into tight, middling and generous ones. They are judgements.
const (
	tightBelow   = time.Second
	generousFrom = 5 * time.Second
)

// perhapsHarmless weighs a timing hazard that was not followed to something that can fail. It is a judgement.
const perhapsHarmless = 0.5

// isTight leaves out a wait that is meant to run out, or is tried again.
func isTight(wait *flow.Event) bool {
	return 0 < wait.Limit && wait.Limit < tightBelow && wait.Circumstances&flow.MustExpire == 0 && wait.Flags&ir.Retried == 0
}
