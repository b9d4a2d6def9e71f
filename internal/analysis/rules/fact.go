package rules

import "neuroflake/internal/analysis/flow"

// Fact is the strongest match of a rule within a scope.
type Fact struct {
	Rule    *Rule
	Scope   flow.Scope
	At      *flow.Site
	Message string
	// Amount is the sum of the strengths of all matches.
	Strength, Amount float32
	// State names the shared state concerned, and Polluters holds the indices of tests that leave it changed.
	State     string
	Polluters []int
}

// tally sums up the matches of one rule within one scope.
type tally struct {
	strongest match
	scope     flow.Scope
	amount    float32
}

func (p *pass) count(m *match) {
	scope := m.Phase.Scope()
	if m.At.InCallee() {
		scope = flow.InCallee
	}
	for i := range p.tallies {
		if t := &p.tallies[i]; t.strongest.rule == m.rule && t.scope == scope {
			t.amount += m.Strength
			if m.Strength > t.strongest.Strength {
				t.strongest = *m
			}
			return
		}
	}
	p.tallies = append(p.tallies, tally{*m, scope, m.Strength})
}

func (p *pass) facts() []Fact {
	facts := make([]Fact, len(p.tallies))
	for i := range p.tallies {
		t := &p.tallies[i]
		m := &t.strongest
		facts[i] = Fact{Rule: m.rule, Scope: t.scope, At: m.At, Message: m.String(), Strength: m.Strength, Amount: t.amount, State: m.state.String(), Polluters: m.polluters}
	}
	return facts
}
