package features

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"

	"neuroflake/internal/analysis/flow"
	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/lang/languages"
	"neuroflake/internal/lang/reuse"
)

// Index holds a project's tests in a compact form, ordered by file and line. It is safe for concurrent use.
type Index struct{ places []place }

// place is a position among the tests of a program.
type place struct {
	*program
	position int
}

func (p place) source() *ir.Test { return &p.tests[p.position] }

func newIndex(programs []*program, options Options, cache *reuse.Cache) *Index {
	x := &Index{}
	for _, p := range programs {
		isDue := p.analyse(options, cache)
		for i := range p.tests {
			if isDue[i] {
				x.places = append(x.places, place{p, i})
			}
		}
	}
	slices.SortStableFunc(x.places, func(a, b place) int { return compareTests(a.source(), b.source()) })
	return x
}

// Entry identifies a test without analysing it.
type Entry struct {
	ID   string
	File string
	Line int
}

// Len returns the number of tests.
func (x *Index) Len() int { return len(x.places) }

// Entry returns the identity of the i-th test.
func (x *Index) Entry(i int) Entry { return entryOf(x.places[i].source()) }

func entryOf(test *ir.Test) Entry {
	return Entry{testID(test), test.Class.File.Path, int(listedLine(test))}
}

func testID(test *ir.Test) string { return languages.For(test.Class.File.Path).TestID(test) }

func listedLine(test *ir.Test) int32 {
	if test.Method.Class != test.Class {
		return test.Class.NameLine
	}
	return test.Method.NameLine
}

// Test analyses the i-th test. Each call does the work again, so that a large project need not be held in this form.
func (x *Index) Test(i int) *Test { return x.places[i].test(x.places[i].position) }

func (p *program) test(i int) *Test {
	source, entry := &p.tests[i], entryOf(&p.tests[i])
	method := source.Method
	test := &Test{
		ID: entry.ID, File: entry.File, Line: entry.Line,
		Body:      Span{method.Class.File.Path, int(method.Line), int(method.EndLine)},
		Framework: source.Framework, Disabled: source.Disabled, Parameterized: source.Parameterized,
		Context: p.context(source),
	}
	test.addTokens(method)
	for _, part := range source.Cases {
		test.addTokens(part)
	}
	p.analysis.Run(i, func(trace *flow.Trace) { p.addTrace(test, trace, p.shared.Report(i)) })
	return test
}

func (t *Test) addTokens(method *ir.Method) {
	tokens, edges := method.Canonical.Unpack()
	first := len(t.Tokens)
	t.Tokens = append(t.Tokens, convert(tokens, func(t *ir.Token) Token {
		return Token{method.Class.File.Symbols[t.Text], TokenKind(t.Kind), int(t.Line)}
	})...)
	t.Flow = append(t.Flow, convert(edges, func(e *ir.Edge) Edge { return Edge{first + int(e.From), first + int(e.To)} })...)
}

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

func (p *program) context(test *ir.Test) Context {
	switch {
	case test.Class.Name == "":
		return MethodContext
	case p.severalFiles:
		return ProjectContext
	}
	return ClassContext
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
