package rules

import (
	"neuroflake/internal/analysis/flow"
	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
	"neuroflake/internal/core"
)

var unjoinedThread = &Rule{
	ID:      "unjoined-thread",
	Kind:    Hazard,
	Class:   core.Concurrency,
	Summary: "A thread or task may still be running when its result is checked.",
	Fix:     "Join the thread, or wait on its future, before asserting.",
	message: "starts a thread that is not joined before the assertion",
	Prior:   Prior{Risk: concurrencyRisk},

	Definite: true,

	onStart: func(p *pass, e *flow.Event, ahead flow.Ahead) {
		if e.Effect == library.Spawns && ahead.Assertion != nil && !ahead.Waits && e.Circumstances&(flow.Awaited|flow.ByFramework) == 0 {
			p.report(atEvent(e).weighted(perhapsHarmless).onlyRanks().before(ahead.Assertion))
		}
	},
	onWork: func(p *pass, w *flow.Work) {
		if !w.Start.InCallee && w.Start.Circumstances&flow.ByFramework == 0 {
			p.reportOutrun(w)
		}
	},
}

// reportOutrun reports a task whose effect an assertion looks at before the test has waited for it.
func (p *pass) reportOutrun(w *flow.Work) {
	if w.Outrun == nil {
		return
	}
	m := match{Moment: w.Start.Moment}.before(w.Outrun)
	if w.Start.Circumstances&flow.OnRealThread == 0 && (!p.backdrop().makesThread || w.Start.At.Innermost().Link().Has(ir.Periodic)) || w.Start.Flags&ir.Deferred != 0 || w.Start.Strength < likelyStarted {
		m = m.onlyRanks()
	}
	p.report(m)
}

// likelyStarted is the strength of a start that lies three calls away, or one call away and under a condition.
const likelyStarted = 0.5
