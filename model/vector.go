package model

import (
	"cmp"
	"math"
	"slices"

	"neuroflake/dtm"
	"neuroflake/features"
)

// reading is an input's value for one test, or one source's part of it.
type reading struct {
	index int
	value float64
	fact  *features.Fact
	term  *dtm.Term
}

// vector is a sparse symbolic vector. Readings of one input add up.
type vector []reading

// fixtureWeight discounts, for the cause, what all tests of a class share.
const fixtureWeight = 0.5

// usualCalls is the size that counts as zero, so that only a large test has its size as evidence.
const usualCalls = 20

// usualUses is the same for the number of fixtures, fields and methods that a test runs.
const usualUses = 20

// reader builds one test's vector.
type reader struct {
	*layout
	vector
	// Parts of inputs that are known only once all are seen.
	relatives, usages, keywords vector
}

func (l *layout) read(test *features.Test, terms []dtm.Term) vector {
	r := reader{layout: l, vector: make(vector, 0, 48)}
	r.put(&r.vector, input{sizeInput, "", features.InBody}, reading{value: math.Log((1 + test.BodyCalls) / usualCalls)})
	r.put(&r.vector, input{sizeInput, "", features.InFixture}, reading{value: math.Log((1 + test.FixtureCalls) / usualCalls)})
	r.put(&r.vector, input{sizeInput, "", features.InCallee}, reading{value: math.Log(float64(1+len(test.Uses)) / usualUses)})
	r.readFacts(test.Facts)
	r.readTerms(terms, l.grouping(test))
	r.addTotal(allUsages, r.usages)
	r.addTotal(allKeywords, r.keywords)
	var squares float64
	for _, part := range sorted(r.relatives) {
		squares += part.value * part.value
	}
	for _, part := range r.relatives {
		part.value *= 2 / math.Sqrt(1+squares)
		r.vector = append(r.vector, part)
	}
	return sorted(r.vector)
}

// sorted gives sums a fixed order, so that equivalent tests score the same to the last bit.
func sorted(v vector) vector {
	slices.SortFunc(v, func(a, b reading) int { return cmp.Or(a.index-b.index, cmp.Compare(a.value, b.value)) })
	return v
}

// put keeps the larger of two readings of one input.
func (l *layout) put(v *vector, in input, r reading) {
	var known bool
	r.index, known = l.index[in]
	if !known || r.value == 0 {
		return
	}
	if i := slices.IndexFunc(*v, func(old reading) bool { return old.index == r.index }); i < 0 {
		*v = append(*v, r)
	} else if (*v)[i].value < r.value {
		(*v)[i] = r
	}
}

func (r *reader) readFacts(facts []features.Fact) {
	for i := range facts {
		fact := &facts[i]
		if _, known := r.index[input{factInput, fact.Rule, anyScope}]; !known {
			continue
		}
		rule, _ := features.RuleByID(fact.Rule)
		whole := reading{value: fact.Strength, fact: fact}
		r.put(&r.vector, input{factInput, fact.Rule, fact.Scope}, whole)
		r.put(&r.vector, input{factInput, fact.Rule, anyScope}, whole)
		if rule.Kind == features.Hazard {
			r.put(&r.vector, input{factInput, fact.Rule, softened}, reading{value: math.Sqrt(fact.Strength), fact: fact})
			r.put(&r.vector, input{totalInput, worstHazard, anyScope}, whole)
			if isTraced(fact) {
				r.put(&r.vector, input{totalInput, tracedHazard, anyScope}, reading{value: fact.Strength * fact.Strength, fact: fact})
			}
		}
		if rule.Cause == "" {
			continue
		}
		if rule.Kind == features.Usage {
			r.put(&r.usages, input{factInput, fact.Rule, anyScope}, whole)
		}
		repeated := reading{value: beyondDoubt(fact.Strength) * (1 + 0.4*math.Log(max(fact.Amount, 1))), fact: fact}
		if fact.Scope == features.InFixture {
			repeated.value *= fixtureWeight
		}
		r.put(&r.relatives, input{factInput, fact.Rule, relative}, repeated)
	}
}

// beyondDoubt keeps code that may well not run from deciding the cause, as it would in a test with no other sign.
func beyondDoubt(strength float64) float64 { return max(strength-doubtful, 0) / (1 - doubtful) }

func (r *reader) readTerms(terms []dtm.Term, grouping dtm.Grouping) {
	for _, scope := range codeScopes {
		for i, match := range grouping.Vector(terms, scope) {
			if match.Best == nil {
				continue
			}
			group, damped := r.groups[i], reading{value: math.Log1p(match.Sum), term: match.Best}
			r.put(&r.vector, input{groupInput, group.Name, scope}, damped)
			if scope == features.InBody {
				r.put(&r.relatives, input{groupInput, group.Name, relative}, damped)
			}
			// Nearly every test names a collection, so those words add nothing to the total.
			if group.Class != features.UnorderedCollections {
				r.put(&r.keywords, input{groupInput, group.Name, scope}, reading{value: match.Sum, term: match.Best})
			}
		}
	}
	for i := range terms {
		if term := &terms[i]; term.Scope == features.InBody && r.tokens[term.Text] {
			r.put(&r.vector, input{tokenInput, term.Text, features.InBody}, reading{value: term.Weight, term: term})
		}
	}
}

// addTotal adds the logarithm of a sum, divided among its parts so that evidence can name them.
func (r *reader) addTotal(name string, parts vector) {
	index, known := r.index[input{totalInput, name, anyScope}]
	if !known {
		return
	}
	var sum float64
	for _, part := range sorted(parts) {
		sum += part.value
	}
	for _, part := range parts {
		part.index, part.value = index, part.value/sum*math.Log1p(sum)
		r.vector = append(r.vector, part)
	}
}
