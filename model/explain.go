package model

import (
	"cmp"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"neuroflake/features"
)

// Evidence is something in a test that moved its score.
type Evidence struct {
	// Rule is an id from features.Rules, or "keyword", "mined-token" or "test-size".
	Rule    string
	Message string
	Span    features.Span
	// Weight is what it added to the log-odds of the risk, before the rise of a high score is slowed.
	Weight float64
	// Path, State and Polluters are those of the features.Fact, if there is one.
	Path      []features.Step
	State     string
	Polluters []string
}

// Contribution is Evidence with its effect on the cause.
type Contribution struct {
	Evidence
	// Cause is what it added to the predicted cause's score, relative to the mean of the five.
	Cause float64
}

// share is the part of the scores that is lost when one source is taken out of the inputs.
type share struct {
	reading
	scores scores
	// odds is what the source adds to the log-odds of the risk, and definite says that a definite finding is part of that.
	odds     float64
	definite bool
}

func (m *Model) shares(p *point) []share {
	var shares []share
	networkShare := m.stored.Info.Config.networkShare()
	var whole scores
	var at *pass
	without := point{symbols: slices.Clone(p.symbols), embedding: p.embedding}
	if n := m.stored.Network; n != nil {
		at = n.newPass()
		whole = n.forward(p, at)
	}
	for i, r := range p.symbols {
		// One fact, or one line's words, may set several inputs.
		k := slices.IndexFunc(shares, func(s share) bool { return s.sameSource(&r) })
		if k < 0 {
			k, shares = len(shares), append(shares, share{reading: r})
		}
		sum := &shares[k].scores
		if l := m.stored.Linear; l != nil {
			for j, w := range l {
				sum[j] += (1 - networkShare) * w[r.index] * r.value
			}
		}
		if n := m.stored.Network; n != nil && n.slots[r.index] >= 0 {
			without.symbols[i].value = 0
			rest := n.forward(&without, at)
			without.symbols[i].value = r.value
			for j := range sum {
				sum[j] += networkShare * (whole[j] - rest[j])
			}
		}
	}
	return shares
}

func (r *reading) sameSource(other *reading) bool {
	return r.fact != nil && r.fact == other.fact || r.term != nil && other.term != nil && r.term.Text == other.term.Text && r.term.Scope == other.term.Scope
}

const (
	// maxEvidence is a judgement of how many reasons a reader takes in.
	maxEvidence = 5
	// minEvidence is the log-odds below which a contribution is not worth a reader's time.
	minEvidence = 0.05
)

// evidence lists what raised the risk most. The hazard behind the cause has the first claim to
// a place, then other hazards, then usages, since a reader can check those in the code.
func (m *Model) evidence(test *features.Test, j *judgement) (list []Evidence) {
	shares := slices.DeleteFunc(slices.Clone(j.shares), func(s share) bool { return !s.isShown() })
	claim := func(s share) int {
		switch rule, isFact := s.rule(); {
		case rule.Kind == features.Hazard && rule.Cause == causes[j.cause]:
			return 0
		case rule.Kind == features.Hazard:
			return 1
		case isFact:
			return 2
		}
		return 3
	}
	slices.SortStableFunc(shares, func(a, b share) int { return claim(a) - claim(b) })
	shares = shares[:min(len(shares), maxEvidence)]
	slices.SortStableFunc(shares, heavierFirst)
	for i := range shares {
		list = append(list, m.describe(test, &shares[i]))
	}
	return list
}

func heavierFirst(a, b share) int { return cmp.Compare(b.odds, a.odds) }

func (s *share) isShown() bool { return s.definite || s.odds >= minEvidence }

func (s *share) rule() (rule features.Rule, isFact bool) {
	if s.fact == nil {
		return rule, false
	}
	return features.RuleByID(s.fact.Rule)
}

// favour is how far a cause's score is above the mean of the five.
func (s *scores) favour(cause int) float64 { return s[cause] - floats.Sum(s[:numCauses])/numCauses }

// Explain returns the contribution of everything symbolic in a test, from the
// one that raises the risk most to the one that lowers it most. The embedding
// cannot be traced to lines, so a fused model is explained at a typical one.
func (m *Model) Explain(test *features.Test) []Contribution {
	m = m.For(test)
	p := point{m.layout.read(test, termsOf(m.stored.Info.Config.Symbols, test)), make([]float64, len(m.stored.Scaling.Mean))}
	j := m.judge(test, &p)
	var list []Contribution
	for _, s := range j.shares {
		if s.definite || s.scores != (scores{}) {
			list = append(list, Contribution{m.describe(test, &s), s.scores.favour(j.cause)})
		}
	}
	return list
}

func (m *Model) describe(test *features.Test, s *share) Evidence {
	e := Evidence{Weight: s.odds}
	switch {
	case s.fact != nil:
		e.Rule, e.Message, e.Span = s.fact.Rule, s.fact.Message, s.fact.Span
		e.Path, e.State, e.Polluters = s.fact.Path, s.fact.State, s.fact.Polluters
	case s.term != nil:
		e.Span = features.Span{File: s.term.File, Line: s.term.Line, EndLine: s.term.Line}
		e.Rule, e.Message = "mined-token", `"`+s.term.Text+`" in a name tells classes of tests apart in the training data`
		if in := m.layout.inputs[s.index]; in.Kind == groupInput {
			e.Rule, e.Message = "keyword", `"`+s.term.Text+`" in a name belongs to the word group "`+in.Name+`"`
		}
	default:
		e.Rule, e.Span = "test-size", features.Span{File: test.File, Line: test.Line, EndLine: test.Line}
		e.Message = fmt.Sprintf("the test makes about %.0f calls", test.BodyCalls)
		if scope := m.layout.inputs[s.index].Scope; scope == features.InFixture {
			e.Message = fmt.Sprintf("its fixtures make about %.0f calls", test.FixtureCalls)
		} else if scope == features.InCallee {
			e.Message = fmt.Sprintf("it runs %d fixtures, fields and methods", len(test.Uses))
		}
	}
	return e
}

var usualFixes = map[features.Class]string{
	features.AsyncWait:            "Wait for the condition itself, with a generous limit, instead of relying on timing.",
	features.Concurrency:          "Join every thread before asserting, and assert only what holds for every interleaving.",
	features.Time:                 "Use a fixed clock, and name the time zone and locale.",
	features.UnorderedCollections: "Sort before comparing, or compare without regard to order.",
	features.OrderDependency:      "Set up all the state that the test reads, and restore whatever it changes.",
}

// Fix returns the usual repair for the strongest hazard of the predicted cause,
// or else for the strongest hazard, or else for the cause in general.
func Fix(prediction Prediction) string {
	fallback := ""
	for _, e := range prediction.Evidence {
		if rule, _ := features.RuleFor(e.Rule, e.Span.File); rule.Fix != "" && rule.Cause == prediction.Cause {
			return rule.Fix
		} else if fallback == "" {
			fallback = rule.Fix
		}
	}
	return cmp.Or(fallback, usualFixes[prediction.Cause])
}
