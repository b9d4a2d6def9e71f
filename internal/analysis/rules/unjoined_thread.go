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
	Prior:   Prior{Risk: 2 * waitRisk},

	Definite: true,

	onStart: func(p *pass, e *flow.Event, ahead flow.Ahead) {
		if e.Effect == library.Spawns && ahead.Assertion != nil && !ahead.Waits && e.Circumstances&(flow.Awaited|flow.ByFramework) == 0 {
			p.report(atEvent(e).weighted(perhapsHarmless).onlyRanks().before(ahead.Assertion))
		}
	},
	onWork: func(p *pass, w *flow.Work) {
		if isOwnThread(w) {
			p.reportOutrun(w)
		}
	},
	onAssertion: func(p *pass, a *flow.Assertion) { p.reportUnsettled(a, true) },
}

// reportUnsettled reports work that must have ended, although nothing has waited for it: either the test's own threads, or any other.
func (p *pass) reportUnsettled(a *flow.Assertion, ofOwnThread bool) {
	if answer, _ := a.Input.Find(flow.Unsettled); answer.DemandsEnd() && ofOwnThread == (!answer.Origin.InCallee() && answer.Origin.Link().Effect != library.RunsProcess) {
		p.reportConclusion(a, flow.Unsettled, likelyStarted)
	}
}

// reportOutrun reports a task whose effect an assertion looks at before the test has waited for it.
func (p *pass) reportOutrun(w *flow.Work) {
	if w.Outrun == nil {
		return
	}
	m := match{Moment: w.Start.Moment}.before(w.Outrun)
	if w.Outrun.Effect == library.Connects {
		m.wording = "starts a server that may not listen yet when the test connects"
	}
	if w.Start.Circumstances&flow.OnRealThread == 0 && (!p.backdrop().makesThread || w.Start.At.Innermost().Link().Has(ir.Periodic)) || w.Start.Flags&ir.Deferred != 0 || w.Start.Strength < likelyStarted || w.MayAnswerAtOnce() {
		m = m.onlyRanks()
	}
	p.report(m)
}

// isOwnThread tells a race with a task that the test starts from a missing wait for the code under test, a framework or a server.
func isOwnThread(w *flow.Work) bool {
	return !w.Start.InCallee && w.Start.Circumstances&flow.ByFramework == 0 && (w.Outrun == nil || w.Outrun.Effect != library.Connects)
}

// likelyStarted is the strength of a start that lies three calls away, or one call away and under a condition.
const likelyStarted = 0.5
