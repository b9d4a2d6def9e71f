package rules

import (
	"slices"

	"neuroflake/internal/analysis/flow"
	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
	"neuroflake/internal/core"
)

var parallelState = &Rule{
	ID:      "parallel-state",
	Kind:    Hazard,
	Class:   core.Concurrency,
	Summary: "Tests or subtests that run in parallel share a variable or a setting that one of them sets. Restoring it afterwards does not help.",
	Fix:     "Pass the value in, so that each test has its own, or do not run the test that sets it in parallel.",
	message: "sets while running in parallel, decides the outcome",
	Prior:   Prior{Risk: orderRisk},

	Definite: true,

	onTrace: func(p *pass) {
		for i := range p.shared.Races {
			race := &p.shared.Races[i]
			m := atDependency(race)
			if race.Assertion == nil {
				m.wording = "sets while running in parallel, is set here too"
			}
			if !race.Sure || p.takesLock() {
				m = m.weighted(perhapsHarmless).onlyRanks()
			}
			p.report(m)
		}
	},
	onTask: func(p *pass, _ *flow.Task, e *flow.Event) {
		if p.Test.Isolation.ParallelCases && e.Effect == library.SetsGlobal && e.Flags&(ir.InLoop|ir.Cleanup) == ir.InLoop {
			p.reportSharedByCases(atEvent(e), p.takesLock())
		}
	},
	onWork: func(p *pass, w *flow.Work) {
		for i := range w.Changes {
			change := &w.Changes[i]
			if p.Test.Isolation.ParallelCases && change.Contended && change.At.Op().Kind == ir.Write && change.At.Op().Flags&ir.Cleanup == 0 {
				field := change.At.Method().LinkAt(change.At.Op().Target).Field
				p.reportSharedByCases(atChange(w, change), change.Locked || field == nil || !field.Is(ir.Static) || !change.At.File().TestCode)
			}
		}
	},
}

func (p *pass) reportSharedByCases(m match, inDoubt bool) {
	m.wording = "changes what the subtests that run beside it share"
	if inDoubt {
		m = m.weighted(perhapsHarmless).onlyRanks()
	}
	p.report(m)
}

// takesLock reports whether the test's own code holds a lock, with which it may keep other tests out.
func (p *pass) takesLock() bool {
	return slices.ContainsFunc(p.Names, func(name flow.Name) bool {
		return p.Test.Class.File.Dialect.MemberTraits(name.Text)&ir.Excludes != 0
	})
}
