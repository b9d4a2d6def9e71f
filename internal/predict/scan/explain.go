package scan

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"neuroflake/features"
	"neuroflake/internal/core"
)

// Explanation is the full picture of the tests that have one id.
type Explanation struct {
	Schema int      `json:"schema"`
	Model  Model    `json:"model"`
	Tests  []Detail `json:"tests"`
}

// Detail is a Test with all that was found in it and all that the model made of it.
type Detail struct {
	Test
	Body Span `json:"body"`
	// Uses lists the fixtures, fields and methods that the test runs.
	Uses []Span `json:"uses"`
	// Contributions has the inputs that raise the risk first, and those that lower it last.
	Contributions []Contribution `json:"contributions"`
	Facts         []Fact         `json:"facts"`
	// Canonical is the body as models see it.
	Canonical string `json:"canonical"`
}

// Span is a range of source lines.
type Span struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	EndLine int    `json:"end_line"`
}

// Contribution is one input's part in the risk, as Weight, and in the predicted cause.
type Contribution struct {
	Evidence
	CauseWeight float64 `json:"cause_weight"`
}

// Fact is one match of a rule, whatever the model made of it.
type Fact struct {
	Rule string            `json:"rule"`
	Kind features.RuleKind `json:"kind"`
	Span
	Message  string         `json:"message"`
	Scope    features.Scope `json:"scope"`
	Strength float64        `json:"strength"`
	Path     []Step         `json:"path,omitempty"`
}

// UnknownTestError means that a name fits no test, or several ids.
type UnknownTestError struct{ message string }

func (e *UnknownTestError) Error() string { return e.message }

// Explain details the tests that name stands for: an id, or its unambiguous end, such as Class#method.
func (s *Scanner) Explain(ctx context.Context, input *Input, name string) (*Explanation, error) {
	p, err := s.load(ctx, "reading", input, s.openCache(input))
	if err != nil {
		return nil, err
	}
	positions, err := p.lookup(name)
	if err != nil {
		return nil, err
	}
	explanation := &Explanation{Schema: Schema, Model: describe(s.Model)}
	for _, position := range positions {
		test := p.index.test(position)
		explanation.Model = describe(s.Model.For(test))
		detail, err := s.detail(ctx, p, test)
		if err != nil {
			return nil, err
		}
		explanation.Tests = append(explanation.Tests, detail)
	}
	return explanation, nil
}

func (s *Scanner) detail(ctx context.Context, p *project, test *features.Test) (Detail, error) {
	prediction, err := s.predict(ctx, test)
	if err != nil {
		return Detail{}, err
	}
	d := Detail{Test: newTest(test, prediction, s.Model), Body: Span(test.Body),
		Uses: []Span{}, Contributions: []Contribution{}, Facts: []Fact{}}
	d.expose(p.exposures(test))
	d.suppress(p.covering(test.File, test.Body))
	for _, span := range test.Uses {
		d.Uses = append(d.Uses, Span(span))
	}
	for _, c := range s.Model.Explain(test) {
		d.Contributions = append(d.Contributions, Contribution{newEvidence(c.Evidence), rounded(c.Cause)})
	}
	slices.SortStableFunc(d.Contributions, func(a, b Contribution) int { return cmp.Compare(b.Weight, a.Weight) })
	for _, fact := range test.Facts {
		rule, _ := features.RuleByID(fact.Rule)
		d.Facts = append(d.Facts, Fact{fact.Rule, rule.Kind, Span(fact.Span), fact.Message, fact.Scope, rounded(fact.Strength), newPath(fact.Path)})
	}
	tokens := make([]string, len(test.Tokens))
	for i, token := range test.Tokens {
		tokens[i] = token.Text
	}
	d.Canonical = strings.Join(tokens, " ")
	return d, nil
}

func (p *project) lookup(name string) ([]int, error) {
	// A title may hold brackets, and a method's name may be given with its parameters.
	method := name
	_, fitting := p.matching(core.IDMatcher(method))
	if fitting == nil {
		method, _, _ = strings.Cut(name, "(")
		_, fitting = p.matching(core.IDMatcher(method))
	}
	full, err := core.CompleteID(method, fitting)
	if err != nil {
		return nil, &UnknownTestError{err.Error()}
	}
	if positions, _ := p.matching(func(id string) bool { return id == full }); positions != nil {
		return positions, nil
	}
	message := fmt.Sprintf("no test %s among the %d tests found", name, len(p.reported()))
	class, method := core.SplitID(strings.ToLower(name))
	for _, part := range []string{class, method} {
		if _, ids := p.matching(func(id string) bool { return part != "" && strings.Contains(strings.ToLower(id), part) }); ids != nil {
			return nil, &UnknownTestError{message + "; these are similar:" + core.ListIDs(ids)}
		}
	}
	return nil, &UnknownTestError{message}
}

func (p *project) matching(fits func(id string) bool) (positions []int, ids []string) {
	for _, position := range p.reported() {
		if id := p.index.entry(position).ID; fits(id) {
			positions, ids = append(positions, position), append(ids, id)
		}
	}
	slices.Sort(ids)
	return positions, slices.Compact(ids)
}

// Document returns the explained tests as a scan would list them.
func (e *Explanation) Document() *Document {
	d := &Document{Schema: Schema, Model: e.Model}
	for i := range e.Tests {
		d.Tests = append(d.Tests, e.Tests[i].Test)
	}
	return d
}

// Update takes over the changes that were made to the tests of Document.
func (e *Explanation) Update(d *Document) {
	for _, test := range d.Tests {
		for i := range e.Tests {
			if detail := &e.Tests[i]; detail.File == test.File && detail.Line == test.Line {
				detail.Test = test
			}
		}
	}
}
