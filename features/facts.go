package features

import (
	"neuroflake/internal/analysis/flow"
	"neuroflake/internal/analysis/rules"
	"neuroflake/internal/analysis/state"
	"neuroflake/internal/core"
)

var scopes = [...]Scope{flow.InBody: InBody, flow.InFixture: InFixture, flow.InCallee: InCallee}

// addTrace fills in what the analysis knows about a test.
func (p *program) addTrace(test *Test, trace *flow.Trace, shared *state.Report) {
	test.BodyCalls, test.FixtureCalls = float64(trace.Calls[flow.InBody]), float64(trace.Calls[flow.InFixture])
	test.Uses = convert(trace.Uses, func(u *flow.Use) Span { return Span{u.File.Path, int(u.Line), int(u.EndLine)} })
	test.Names = convert(trace.Names, func(n *flow.Name) Name {
		return Name{Text: n.Text, Owner: n.Owner, Scope: scopes[n.Scope], Strength: float64(n.Strength), File: n.File, Line: int(n.Line)}
	})
	result := rules.Check(trace, shared)
	test.Facts = convert(result.Facts, p.fact)
	test.Findings = convert(result.Findings, newFinding)
}

func (p *program) fact(fact *rules.Fact) Fact {
	at := fact.At.Innermost()
	line := int(at.Op().Line)
	return Fact{
		Rule: fact.Rule.ID, Message: fact.Message, Span: Span{at.File().Path, line, line},
		Scope: scopes[fact.Scope], Strength: float64(fact.Strength), Amount: float64(fact.Amount),
		Path:      convert(fact.At.Callers(), func(call **flow.Site) Step { return newStep(*call) }),
		State:     fact.State,
		Polluters: convert(fact.Polluters, func(i *int) string { return testID(&p.tests[*i]) }),
	}
}

func newStep(call *flow.Site) Step { return Step{call.String(), call.File().Path, int(call.Op().Line)} }

func newFinding(f *core.Finding) Finding {
	return Finding{
		Rule: f.Rule, Cause: Class(f.Class), Message: f.Message, Strength: f.Strength, Root: Place(f.Root), Definite: f.Definite,
		Occurrences: convert(f.Occurrences, func(o *core.Occurrence) Occurrence {
			return Occurrence{At: Place(o.At), Entry: Place(o.Entry), Assertion: Place(o.Assertion)}
		}),
	}
}
