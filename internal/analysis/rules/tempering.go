package rules

import "neuroflake/internal/analysis/flow"

// Temperer is an ir.Dialect that knows where a shared rule says less in its language than in others.
type Temperer interface {
	// Temper judges one match of the rule with this id.
	Temper(rule string, at flow.Moment) Tempering
}

// Tempering is what a language makes of a match.
type Tempering uint8

// The temperings.
const (
	Stands Tempering = iota
	OnlyRanks
	Dropped
)

// tempered returns the match as the test's language sees it.
func (p *pass) tempered(m match) match {
	language, ok := p.Test.Class.File.Dialect.(Temperer)
	if !ok || m.At == nil {
		return m
	}
	switch language.Temper(p.rule.ID, m.Moment) {
	case OnlyRanks:
		return m.weighted(perhapsHarmless).onlyRanks()
	case Dropped:
		return m.weighted(0)
	}
	return m
}
