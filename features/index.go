package features

import (
	"crypto/sha256"
	"encoding/hex"

	"neuroflake/internal/analysis/flow"
	"neuroflake/internal/analysis/ir"
)

// Index holds a project's tests in a compact form, ordered by file and line. It is safe for concurrent use.
type Index struct {
	tests        []ir.Test
	analysis     *flow.Analysis
	severalFiles bool
}

// Entry identifies a test without analysing it.
type Entry struct {
	ID   string
	File string
	Line int
}

// Len returns the number of tests.
func (x *Index) Len() int { return len(x.tests) }

// Entry returns the identity of the i-th test.
func (x *Index) Entry(i int) Entry {
	test := &x.tests[i]
	return Entry{testID(test), test.Class.File.Path, int(listedLine(test))}
}

func testID(test *ir.Test) string { return test.Class.BinaryName() + "#" + test.Method.Name }

func listedLine(test *ir.Test) int32 {
	if test.Method.Class != test.Class {
		return test.Class.NameLine
	}
	return test.Method.NameLine
}

// Test analyses the i-th test. Each call does the work again, so that a large project need not be held in this form.
func (x *Index) Test(i int) *Test {
	source, entry, report := &x.tests[i], x.Entry(i), x.analysis.Report(i)
	method := source.Method
	test := &Test{
		ID: entry.ID, File: entry.File, Line: entry.Line,
		Body:      Span{method.Class.File.Path, int(method.Line), int(method.EndLine)},
		Framework: source.Framework, Disabled: source.Disabled, Parameterized: source.Parameterized,
		Context:   x.context(source),
		BodyCalls: float64(report.Calls[flow.InBody]), FixtureCalls: float64(report.Calls[flow.InFixture]),
	}
	test.Tokens = convert(method.Tokens, func(t *ir.Token) Token {
		return Token{method.Class.File.Symbols[t.Text], TokenKind(t.Kind), int(t.Line)}
	})
	test.Flow = convert(method.Flow, func(e *ir.Edge) Edge { return Edge{int(e.From), int(e.To)} })
	test.Uses = convert(report.Uses, func(u *flow.Use) Span { return Span{u.File.Path, int(u.Line), int(u.EndLine)} })
	test.Names = convert(report.Names, func(n *flow.Name) Name {
		return Name{Text: n.Text, Owner: n.Owner, Scope: scopes[n.Scope], Strength: float64(n.Strength), File: n.File, Line: int(n.Line)}
	})
	test.Facts = convert(report.Findings, x.fact)
	return test
}

var scopes = [...]Scope{flow.InBody: InBody, flow.InFixture: InFixture, flow.InCallee: InCallee}

func convert[From, To any](from []From, one func(*From) To) []To {
	if len(from) == 0 {
		return nil
	}
	to := make([]To, len(from))
	for i := range from {
		to[i] = one(&from[i])
	}
	return to
}

func (x *Index) context(test *ir.Test) Context {
	switch {
	case test.Class.Name == "":
		return MethodContext
	case x.severalFiles:
		return ProjectContext
	}
	return ClassContext
}

func (x *Index) fact(finding *flow.Finding) Fact {
	path := finding.Path()
	last := path[len(path)-1]
	return Fact{
		Rule: finding.Rule.ID, Message: finding.Message(last.What), Span: Span{last.File, last.Line, last.Line},
		Scope: scopes[finding.Scope], Strength: float64(finding.Strength), Amount: float64(finding.Amount),
		Path:      convert(path[:len(path)-1], func(s *flow.Step) Step { return Step{s.What, s.File, s.Line} }),
		State:     finding.State(),
		Polluters: convert(finding.Polluters, func(i *int) string { return testID(&x.tests[*i]) }),
	}
}

// Digest returns a hash of the canonical tokens, which equivalent bodies share.
func (t *Test) Digest() string {
	var text []byte
	for _, token := range t.Tokens {
		text = append(append(text, token.Text...), '\n')
	}
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:])
}
