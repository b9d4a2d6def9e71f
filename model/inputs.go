package model

import (
	"math"
	"slices"

	"neuroflake/dtm"
	"neuroflake/features"
)

type inputKind string

const (
	factInput  inputKind = "fact"
	groupInput inputKind = "group" // Of known words, or of mined tokens.
	tokenInput inputKind = "token"
	sizeInput  inputKind = "size"
)

// anyScope is the scope of an input that pools all scopes.
const anyScope features.Scope = "any"

// input names one symbolic value. Files store these names, so a model keeps
// working when later releases add rules: it just does not use them.
type input struct {
	Kind  inputKind      `json:"kind"`
	Name  string         `json:"name,omitempty"`
	Scope features.Scope `json:"scope"`
}

// reading is the value of an input for one test, with what it was read from.
type reading struct {
	index int
	value float64
	fact  *features.Fact
	term  *dtm.Term
}

// layout turns tests into symbolic vectors.
type layout struct {
	inputs   []input
	index    map[input]int
	tokens   map[string]int
	grouping dtm.Grouping
	groups   []dtm.Group
	symbols  Symbols
}

var codeScopes = []features.Scope{features.InBody, features.InFixture}

func listInputs(c *Config, vocabulary dtm.Vocabulary) (inputs []input) {
	if c.Channels == Neural {
		return nil
	}
	for _, group := range dtm.Groups() {
		inputs = append(inputs, input{groupInput, group.Name, features.InBody})
	}
	if c.Symbols != AllSymbols {
		return inputs
	}
	for _, group := range dtm.Groups() {
		inputs = append(inputs, input{groupInput, group.Name, features.InFixture})
	}
	for _, scope := range codeScopes {
		inputs = append(inputs, input{sizeInput, "", scope})
	}
	for _, rule := range features.Rules() {
		for _, scope := range []features.Scope{anyScope, features.InBody, features.InFixture, features.InCallee} {
			inputs = append(inputs, input{factInput, rule.ID, scope})
		}
	}
	for _, class := range features.Classes() {
		for _, token := range vocabulary[class] {
			if in := (input{tokenInput, token.Text, features.InBody}); !slices.Contains(inputs, in) {
				inputs = append(inputs, in)
			}
		}
	}
	return inputs
}

func newLayout(symbols Symbols, inputs []input, vocabulary dtm.Vocabulary) *layout {
	l := &layout{inputs: inputs, index: map[input]int{}, tokens: map[string]int{}, symbols: symbols, grouping: dtm.Fixed(), groups: dtm.Groups()}
	if symbols == MinedSymbols {
		l.grouping = vocabulary.Grouping()
	}
	for i, in := range inputs {
		l.index[in] = i
		if in.Kind == tokenInput {
			l.tokens[in.Name] = i
		}
	}
	return l
}

func termsOf(symbols Symbols, test *features.Test) []dtm.Term {
	// A raw test has tokens only.
	if symbols == AllSymbols && len(test.Names) > 0 {
		return dtm.NameTerms(test)
	}
	return dtm.TokenTerms(test)
}

// vector is a sparse symbolic vector.
type vector []reading

// put keeps the larger of two readings of one input.
func (v vector) put(r reading) vector {
	for i := range v {
		if v[i].index == r.index {
			if v[i].value < r.value {
				v[i] = r
			}
			return v
		}
	}
	return append(v, r)
}

func (l *layout) read(test *features.Test, terms []dtm.Term) vector {
	v := make(vector, 0, 32)
	put := func(in input, r reading) {
		var known bool
		if r.index, known = l.index[in]; known && r.value > 0 {
			v = v.put(r)
		}
	}
	for _, scope := range codeScopes {
		for i, match := range l.grouping.Vector(terms, scope) {
			if match.Best != nil {
				put(input{groupInput, l.groups[i].Name, scope}, reading{value: math.Log1p(match.Sum), term: match.Best})
			}
		}
	}
	put(input{sizeInput, "", features.InBody}, reading{value: math.Log1p(test.BodyCalls)})
	put(input{sizeInput, "", features.InFixture}, reading{value: math.Log1p(test.FixtureCalls)})
	for i := range test.Facts {
		fact := &test.Facts[i]
		put(input{factInput, fact.Rule, fact.Scope}, reading{value: fact.Strength, fact: fact})
		put(input{factInput, fact.Rule, anyScope}, reading{value: fact.Strength * scopeWeight(fact.Scope), fact: fact})
	}
	for i := range terms {
		if index, ok := l.tokens[terms[i].Text]; ok && terms[i].Scope == features.InBody {
			v = v.put(reading{index: index, value: terms[i].Weight, term: &terms[i]})
		}
	}
	// A fixed order makes sums, and so scores, equal to the last bit.
	slices.SortFunc(v, func(a, b reading) int { return a.index - b.index })
	return v
}

// scopeWeight discounts a fixture's facts, which all tests of a class share.
func scopeWeight(scope features.Scope) float64 {
	if scope == features.InFixture {
		return 0.5
	}
	return 1
}
