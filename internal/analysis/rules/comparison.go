package rules

import (
	"neuroflake/internal/analysis/flow"
	"neuroflake/internal/analysis/library"
)

// perhapsOneEntry weighs a comparison whose expected value may have a single entry, and so no order. It is a judgement.
const perhapsOneEntry = 0.5

// comparison is an assertion whose outcome can depend on an order.
type comparison struct {
	*flow.Assertion
	// compared is the assertion's input, in which a hash table counts as a sequence if it is compared with one.
	compared flow.Value
	// weight says how surely an order in compared matters.
	weight float32
}

// comparisonOf returns nil for an assertion that no order can fail.
func comparisonOf(a *flow.Assertion) *comparison {
	switch {
	case len(a.Input) == 0 || a.ChecksShapeOnly():
		return nil
	case a.Effect == library.AssertsOrder || a.Input.Has(flow.Composite):
		return &comparison{a, a.Input.Converted(flow.Hashed, flow.Unordered), 1}
	case a.Effect != library.AssertsEqual:
		return nil
	}
	if order, ok := a.Input.Find(flow.Unordered); ok && order.Strength == 1 {
		return &comparison{a, a.Input, 1} // The test itself made a sequence of a hash table.
	}
	return &comparison{a, a.Input, perhapsOneEntry}
}

// unordered returns the unspecified order that is compared, if there is one, and the effect of the call that made it.
func (c *comparison) unordered() (m match, madeBy library.Effect, ok bool) {
	order, ok := c.compared.Find(flow.Unordered)
	if !ok {
		return match{}, library.None, false
	}
	return atOrigin(order, c.weight, c.Assertion), order.Origin.Innermost().Link().Effect, true
}
