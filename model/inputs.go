package model

import (
	"slices"
	"sync"

	"neuroflake/dtm"
	"neuroflake/features"
	"neuroflake/internal/lang/languages"
)

type inputKind string

const (
	factInput  inputKind = "fact"
	groupInput inputKind = "group" // Of known words, or of mined tokens.
	tokenInput inputKind = "token"
	sizeInput  inputKind = "size"
	totalInput inputKind = "total" // Over several facts or groups.
)

// Scopes of inputs that pool the real ones.
const (
	anyScope features.Scope = "any"
	// relative inputs are scaled against each other, since a cause is a matter of which signs outweigh the rest.
	relative features.Scope = "relative"
	// softened inputs hold the root of a hazard's strength, so that a call between it and the test takes little away.
	softened features.Scope = "softened"
)

// The totals. They grow slower than their parts, as the tenth sign of trouble says less than the first.
const (
	worstHazard = "worst hazard"
	// tracedHazard is the surest hazard that was followed all the way to what can fail.
	tracedHazard = "traced hazard"
	allUsages    = "usages"
	allKeywords  = "keywords"
)

// input names one symbolic value. Files store these names, so a model keeps
// working when later releases add rules: it just does not use them.
type input struct {
	Kind  inputKind      `json:"kind"`
	Name  string         `json:"name,omitempty"`
	Scope features.Scope `json:"scope"`
}

// layout turns tests into symbolic vectors.
type layout struct {
	inputs []input
	index  map[input]int
	tokens map[string]bool
	// mined takes the place of the known words, if it is set.
	mined   dtm.Grouping
	groups  []dtm.Group
	symbols Symbols
}

var codeScopes = []features.Scope{features.InBody, features.InFixture}

func listInputs(c *Config, vocabulary dtm.Vocabulary, repairTokens []string) (inputs []input) {
	if c.Channels == Neural {
		return nil
	}
	for _, group := range dtm.Groups() {
		inputs = append(inputs, input{groupInput, group.Name, features.InBody}, input{groupInput, group.Name, relative})
	}
	if c.Symbols != AllSymbols {
		return inputs
	}
	for _, group := range dtm.Groups() {
		inputs = append(inputs, input{groupInput, group.Name, features.InFixture})
	}
	for _, total := range []string{worstHazard, tracedHazard, allUsages, allKeywords} {
		inputs = append(inputs, input{totalInput, total, anyScope})
	}
	for _, scope := range []features.Scope{features.InBody, features.InFixture, features.InCallee} {
		inputs = append(inputs, input{sizeInput, "", scope})
	}
	for _, rule := range features.Rules() {
		scopes := []features.Scope{anyScope, relative, softened}
		// A hazard is the same fault wherever it lies. What a usage means depends on who uses it.
		if rule.Kind != features.Hazard {
			scopes = []features.Scope{anyScope, relative, features.InBody, features.InFixture, features.InCallee}
		}
		for _, scope := range scopes {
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
	for _, token := range repairTokens {
		if in := (input{tokenInput, token, features.InBody}); !slices.Contains(inputs, in) {
			inputs = append(inputs, in)
		}
	}
	return inputs
}

func newLayout(symbols Symbols, inputs []input, vocabulary dtm.Vocabulary) *layout {
	l := &layout{inputs: inputs, index: map[input]int{}, tokens: map[string]bool{}, symbols: symbols, groups: dtm.Groups()}
	if symbols == MinedSymbols {
		l.mined = vocabulary.Grouping()
	}
	for i, in := range inputs {
		l.index[in] = i
		if in.Kind == tokenInput {
			l.tokens[in.Name] = true
		}
	}
	return l
}

var knownWords = sync.OnceValue(func() map[string]dtm.Grouping {
	byLanguage := map[string]dtm.Grouping{}
	for _, language := range languages.Names() {
		byLanguage[language] = dtm.FixedFor(languages.SnippetPath("words", language))
	}
	return byLanguage
})

func (l *layout) grouping(test *features.Test) dtm.Grouping {
	if l.mined != nil {
		return l.mined
	}
	return knownWords()[test.Language()]
}

func termsOf(symbols Symbols, test *features.Test) []dtm.Term {
	// A raw test has tokens only.
	if symbols == AllSymbols && len(test.Names) > 0 {
		return slices.DeleteFunc(dtm.NameTerms(test), func(t dtm.Term) bool { return t.Weight < doubtful })
	}
	return dtm.TokenTerms(test)
}
