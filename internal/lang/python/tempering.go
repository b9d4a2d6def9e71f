package python

import (
	"neuroflake/internal/analysis/flow"
	"neuroflake/internal/analysis/rules"
)

// SeldomNamesTypes makes the dialect a state.Untyped.
func (dialect) SeldomNamesTypes() {}

// Temper weakens the shared rules where Python gives them less ground.
func (dialect) Temper(rule string, m flow.Moment) rules.Tempering {
	switch rule {
	case "assumed-order", "literal-object-text":
		return rules.Dropped // Lists and dicts keep their order, and so does the JSON made of them. Sets are followed by other rules.
	case "static-state", "system-state", "maybe-polluted":
		if isRoutine(m) || rule == "static-state" && callsInto(m.At) > maxCallsToLeak {
			return rules.Dropped
		}
	case "sleep-before-assertion":
		if !standsInForWait(m.At) {
			return rules.OnlyRanks
		}
	}
	return rules.Stands
}

// maxCallsToLeak is a judgement: what lies deeper is the start-up of a framework, such as that of its logging.
const maxCallsToLeak = 2

// isRoutine recognises a use of state that is the same for all tests around, and so tells none from another.
func isRoutine(m flow.Moment) bool {
	return m.Phase != flow.Body && (automatic.on(&m.At.Outermost().Method().Declaration) || callsInto(m.At) > 1)
}

func callsInto(at *flow.Site) (calls int) {
	for ; at.Inner() != nil; at = at.Inner() {
		calls++
	}
	return calls
}
