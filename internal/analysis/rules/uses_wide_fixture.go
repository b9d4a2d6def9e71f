package rules

import (
	"neuroflake/internal/analysis/flow"
	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/core"
)

var usesWideFixture = &Rule{
	ID:      "uses-wide-fixture",
	Kind:    Usage,
	Class:   core.OrderDependency,
	Summary: "The test works on an object that a fixture makes once for several tests, as pytest's wider scopes and `setUpClass` do.",
	message: "is made once for several tests",

	onTrace: func(p *pass) {
		body := p.Test.Method
		for i := range body.Ops {
			if field := body.LinkAt(ir.Ref(i)).Field; field != nil && field.Is(ir.Static) && field.Is(ir.Implicit) && field.Class.File.TestCode {
				p.report(match{Moment: flow.Moment{At: flow.NewSite(body, ir.Ref(i), nil), Strength: 1, Phase: flow.Body}})
				return
			}
		}
	},
}
