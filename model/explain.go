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
	// Weight is what it added to the log-odds of the risk.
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
}

func (m *Model) shares(p *point) []share {
	var shares []share
	networkShare := m.stored.Info.Config.NetworkShare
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
	slices.SortStableFunc(shares, func(a, b share) int { return cmp.Compare(b.scores[riskScore], a.scores[riskScore]) })
	return shares
}

func (r *reading) sameSource(other *reading) bool {
	return r.fact != nil && r.fact == other.fact || r.term != nil && other.term != nil && r.term.Text == other.term.Text && r.term.Scope == other.term.Scope
}

const (
	maxEvidence = 5
	// minEvidence is the log-odds below which a contribution is not worth a reader's time.
	minEvidence = 0.05
)

func (m *Model) evidence(test *features.Test, p *point) (list []Evidence) {
	for _, s := range m.shares(p) {
		if len(list) < maxEvidence && s.scores[riskScore]*m.stored.Calibration.Slope >= minEvidence {
			list = append(list, m.describe(test, &s))
		}
	}
	return list
}

// Explain returns the contribution of everything symbolic in a test, from the
// one that raises the risk most to the one that lowers it most. The embedding
// cannot be traced to lines, so a fused model is explained at a typical one.
func (m *Model) Explain(test *features.Test) []Contribution {
	p := point{m.layout.read(test, termsOf(m.stored.Info.Config.Symbols, test)), make([]float64, len(m.stored.Scaling.Mean))}
	whole := m.forward(&p)
	cause := floats.MaxIdx(whole[:numCauses])
	var list []Contribution
	for _, s := range m.shares(&p) {
		if s.scores != (scores{}) {
			list = append(list, Contribution{m.describe(test, &s), s.scores[cause] - floats.Sum(s.scores[:numCauses])/numCauses})
		}
	}
	return list
}

func (m *Model) describe(test *features.Test, s *share) Evidence {
	e := Evidence{Weight: s.scores[riskScore] * m.stored.Calibration.Slope}
	in := m.layout.inputs[s.index]
	switch {
	case s.fact != nil:
		e.Rule, e.Message, e.Span = s.fact.Rule, s.fact.Message, s.fact.Span
		e.Path, e.State, e.Polluters = s.fact.Path, s.fact.State, s.fact.Polluters
	case s.term != nil:
		e.Span = features.Span{File: s.term.File, Line: s.term.Line, EndLine: s.term.Line}
		e.Rule, e.Message = "mined-token", `"`+s.term.Text+`" in a name tells classes of tests apart in the training data`
		if in.Kind == groupInput {
			e.Rule, e.Message = "keyword", `"`+s.term.Text+`" in a name belongs to the word group "`+in.Name+`"`
		}
	default:
		e.Rule, e.Span = "test-size", features.Span{File: test.File, Line: test.Line, EndLine: test.Line}
		if e.Message = fmt.Sprintf("the test makes about %.0f calls", test.BodyCalls); in.Scope == features.InFixture {
			e.Message = fmt.Sprintf("its fixtures make about %.0f calls", test.FixtureCalls)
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

// Fix returns the usual repair for the strongest hazard of the predicted cause, or else for that cause.
func Fix(prediction Prediction) string {
	for _, e := range prediction.Evidence {
		if rule, _ := features.RuleByID(e.Rule); rule.Fix != "" && (rule.Cause == prediction.Cause || rule.Cause == "") {
			return rule.Fix
		}
	}
	return usualFixes[prediction.Cause]
}
