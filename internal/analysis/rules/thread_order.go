package rules

import (
	"neuroflake/internal/analysis/flow"
	"neuroflake/internal/analysis/library"
	"neuroflake/internal/core"
)

var threadOrder = &Rule{
	ID:      "thread-order",
	Kind:    Hazard,
	Class:   core.Concurrency,
	Summary: "An asserted value depends on the order in which threads run: a parallel sum of fractions, any one element, or a list that several threads fill.",
	Fix:     "Work in sequence, sort the results, or assert with a tolerance or without regard to order.",
	message: "lets threads run in any order, which reaches the assertion",
	Prior:   Prior{Risk: concurrencyRisk},

	Definite: true,

	onAssertion: func(p *pass, a *flow.Assertion) {
		if a.Effect == library.AssertsEqual || a.Effect == library.AssertsOrder {
			p.reportConclusion(a, flow.Interleaved, followed)
		}
	},
	onWork: func(p *pass, w *flow.Work) {
		for i := range w.Changes {
			change := &w.Changes[i]
			if change.Appends && change.Contended && (change.Made == nil || change.Locked) && !w.Gated && p.expectsSequence(change.Asserted) {
				m := atChange(w, change).before(change.Asserted)
				m.wording = "adds entries in the order in which threads run, which reaches the assertion"
				p.report(m)
			}
		}
	},
}

// expectsSequence reports whether the statement of an assertion compares with several entries in one order.
func (p *pass) expectsSequence(statement *flow.Event) bool {
	if statement == nil {
		return false
	}
	from := statement.At.Op()
	for i := range p.Assertions {
		a := &p.Assertions[i]
		if a.At.File() == statement.At.File() && a.At.Op().End >= from.End && a.At.Op().Line <= from.EndLine+1 {
			if c := comparisonOf(a); c != nil && c.ofSeveral && !a.Input.Has(flow.Ordered) {
				return true
			}
		}
	}
	return false
}
