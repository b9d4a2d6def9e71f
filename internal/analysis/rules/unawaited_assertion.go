package rules

import (
	"iter"
	"slices"

	"neuroflake/internal/analysis/flow"
	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/core"
)

var unawaitedAssertion = &Rule{
	ID:      "unawaited-assertion",
	Kind:    Hazard,
	Class:   core.AsyncWait,
	Summary: "In JavaScript, nothing waits for the promise of an assertion. The test may end first, and the failure is lost or blamed on another test.",
	Fix:     "Await the promise or return it. Replace forEach by a for loop.",
	message: "is not awaited, so the test can end before it is checked",
	Prior:   Prior{Risk: waitRisk},

	Definite: true,

	onTrace: func(p *pass) {
		for call, promise := range droppedPromises(p.Test.Method) {
			m := match{Moment: flow.Moment{At: call, Strength: 1, Phase: flow.Body}}
			switch {
			case promise == ir.OfCheck:
			case promise == ir.OfCallback && p.assertsWithin(call):
				m.subject, m.wording = "the promise of a callback", "that asserts is dropped, so the test can end before it is checked"
				if awaitsAfter(call) { // That may well outlast the callback.
					m = m.weighted(perhapsHarmless).onlyRanks()
				}
			default:
				continue
			}
			p.report(m)
		}
	},
}

// droppedPromises yields the calls that a method itself makes, and whose promises it does nothing with.
func droppedPromises(method *ir.Method) iter.Seq2[*flow.Site, ir.Promise] {
	return func(yield func(*flow.Site, ir.Promise) bool) {
		language, hasPromises := method.Class.File.Dialect.(ir.Promiser)
		if !hasPromises {
			return
		}
		used := make([]bool, len(method.Ops)+1) // From ir.None on.
		for _, ref := range method.Operands {
			used[ref+1] = true
		}
		for i := range method.Ops {
			if op := &method.Ops[i]; op.Kind != ir.Lambda {
				used[op.Target+1] = true
			}
		}
		for i := range method.Ops {
			if op := &method.Ops[i]; op.Kind == ir.Call && !used[i+1] && op.Flags&(ir.Deferred|ir.Cleanup) == 0 {
				if promise := language.PromiseOf(method, op); promise != ir.NoPromise && !yield(flow.NewSite(method, ir.Ref(i), nil), promise) {
					return
				}
			}
		}
	}
}

// assertsWithin reports whether an assertion stands among a call's arguments.
func (p *pass) assertsWithin(call *flow.Site) bool {
	return slices.ContainsFunc(p.Assertions, func(a flow.Assertion) bool {
		at := a.At.Outermost()
		return at.Method() == call.Method() && call.Op().Start <= at.Op().Start && at.Op().End <= call.Op().End
	})
}

func awaitsAfter(call *flow.Site) bool {
	method := call.Method()
	for i := len(method.Ops) - 1; &method.Ops[i] != call.Op(); i-- {
		op := &method.Ops[i]
		if op.Flags&ir.Deferred == 0 && (op.Kind == ir.Return || method.Link(op).Has(ir.AwaitsResult)) {
			return true
		}
	}
	return false
}
