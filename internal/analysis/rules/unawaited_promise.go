package rules

import (
	"slices"

	"neuroflake/internal/analysis/flow"
	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
	"neuroflake/internal/core"
)

var unawaitedPromise = &Rule{
	ID:      "unawaited-promise",
	Kind:    Hazard,
	Class:   core.AsyncWait,
	Summary: "In JavaScript, a test or its set-up drops a promise. It is definite for work on files, the network or a browser, when an assertion follows with no wait.",
	Fix:     "Await the promise. If it is meant to run beside the test, keep it and await it at the end.",
	message: "is not awaited, and races with the assertion",
	Prior:   Prior{Risk: waitRisk},

	Definite: true,

	onTrace: func(p *pass) {
		if _, hasPromises := p.Test.Class.File.Dialect.(ir.Promiser); !hasPromises {
			return
		}
		dropped := map[*ir.Op]*flow.Site{}
		var calls []*flow.Site
		for _, method := range append(slices.Clip(p.Test.Fixtures.BeforeEach), p.Test.Method) {
			for call, promise := range droppedPromises(method) {
				if promise == ir.OfCode || promise == ir.OfInputOutput {
					dropped[call.Op()], calls = call, append(calls, call)
				}
			}
		}
		if len(calls) > 0 {
			p.reportDropped(calls, dropped)
		}
	},
}

var leavesProcess = []library.Effect{
	library.Connects, library.ReadsFile, library.WritesFile, library.DeletesFile, library.UsesDatabase, library.RunsProcess,
}

// maxDropped bounds the promises of one test that are followed to an assertion. It is a judgement.
const maxDropped = 16

func (p *pass) reportDropped(calls []*flow.Site, dropped map[*ir.Op]*flow.Site) {
	slow := map[*flow.Site]bool{}
	for e := range p.Events {
		if call := dropped[e.At.Outermost().Op()]; call != nil && e.Strength >= likelyStarted && slices.Contains(leavesProcess, e.Effect) {
			slow[call] = true
		}
	}
	for _, call := range calls[:min(len(calls), maxDropped)] {
		m := match{Moment: flow.Moment{At: call, Strength: 1, Phase: flow.Body}}
		if call.Method() != p.Test.Method {
			m.Phase = flow.SetUp
		}
		next, waits := p.nextAssertion(call)
		if next == nil {
			continue
		}
		isSlow := slow[call] || call.File().Dialect.(ir.Promiser).PromiseOf(call.Method(), call.Op()) == ir.OfInputOutput
		if m = m.before(next); waits || !isSlow {
			m = m.weighted(perhapsHarmless).onlyRanks()
		}
		p.report(m)
	}
}

// nextAssertion returns the body's first one after a call of the body or its set-up, and whether the body waits for something before it.
func (p *pass) nextAssertion(call *flow.Site) (next *flow.Event, waits bool) {
	for e := range p.Events {
		at := e.At.Outermost()
		switch {
		case e.Phase != flow.Body || e.Flags&ir.Deferred != 0 || at.Method() == call.Method() && at.Op().End <= call.Op().End:
		case e.Effect.IsAssertion():
			next, waits = e, false
		case e.Polls() || e.Effect == library.Waits || e.Effect == library.Sleeps:
			waits = true
		}
	}
	return next, waits
}
