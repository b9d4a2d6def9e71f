package rules

import (
	"neuroflake/internal/analysis/flow"
	"neuroflake/internal/analysis/library"
)

const (
	// perhapsOneEntry weighs a comparison whose expected value may have a single entry, and so no order. It is a judgement.
	perhapsOneEntry = 0.5
	// followed is the strength from which a value is known to have come from its origin, and is not just presumed to.
	followed = 0.7
)

// comparison is an assertion whose outcome can depend on an order.
type comparison struct {
	*flow.Assertion
	// compared is the assertion's input, in which a hash table counts as a sequence if it is compared with one.
	compared flow.Value
	// ofSeveral says that several entries are expected in one order.
	ofSeveral bool
}

// comparisonOf returns nil for an assertion that no order can fail.
func comparisonOf(a *flow.Assertion) *comparison {
	several := a.Input.Has(flow.Composite)
	switch {
	case len(a.Input) == 0 || a.ChecksShapeOnly() || a.Denies || a.Input.Has(flow.Tolerant):
		return nil
	case a.Effect == library.AssertsOrder:
		return &comparison{a, a.Input.Exposed(flow.Hashed, flow.Unordered), several}
	case a.Effect == library.AssertsEqual && several:
		// A hash table never equals a sequence, so this is at most something that was made of one.
		table, _ := a.Input.Find(flow.Hashed)
		if table.Strength < followed {
			return &comparison{a, a.Input.Exposed(flow.Hashed, flow.Unordered), true}
		}
		return &comparison{a, a.Input, true}
	case a.Effect == library.AssertsEqual || several:
		return &comparison{a, a.Input, false}
	}
	return nil
}

// isFollowed reports whether an unspecified order is known to reach the comparison.
func (c *comparison) isFollowed() bool {
	order, _ := c.compared.Find(flow.Unordered)
	text, _ := c.compared.Find(flow.Serialized)
	return max(order.Strength, text.Strength) >= followed
}

// exactness is lower for an assertion of unknown meaning, which may not compare at all.
func (c *comparison) exactness() float32 {
	if c.Effect == library.Asserts {
		return perhapsOneEntry
	}
	return 1
}

// unordered returns the unspecified order that is compared, if there is one, and the effect of the call that made it.
func (c *comparison) unordered() (m match, madeBy library.Effect, ok bool) {
	order, ok := c.compared.Find(flow.Unordered)
	if !ok {
		return match{}, library.None, false
	}
	m = atOrigin(order, c.exactness(), c.Assertion)
	entries, _ := c.compared.Find(flow.Composite)
	several := c.ofSeveral && entries.Strength >= followed || order.Entries == flow.SeveralEntries || order.Has(flow.Picked)
	if !several {
		m = m.weighted(perhapsOneEntry)
	}
	if !several || order.Strength < followed || c.Effect == library.Asserts {
		m = m.onlyRanks()
	}
	if order.Has(flow.Rows) {
		return m, library.ListsRows, true
	}
	if order.Has(flow.Varies) {
		m.wording = "has another order in each run, which reaches the assertion"
	}
	return m, order.Origin.Innermost().Link().Effect, true
}

// reportConclusion reports what a comparison has concluded from a value, if that reaches the assertion.
func (p *pass) reportConclusion(a *flow.Assertion, kind flow.Kinds, sure float32) (reported bool) {
	conclusion, ok := a.Input.Find(kind)
	if !ok || a.ChecksShapeOnly() {
		return false
	}
	m := atOrigin(conclusion, 1, a)
	if conclusion.Strength < sure {
		m = m.onlyRanks()
	}
	p.report(m)
	return true
}
