package script

import (
	"slices"
	"strings"

	"neuroflake/internal/analysis/flow"
	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/rules"
)

// SeldomNamesTypes makes the dialect a state.Untyped.
func (dialect) SeldomNamesTypes() {}

// Temper weakens the shared rules where these languages give them less ground.
func (dialect) Temper(rule string, m flow.Moment) rules.Tempering {
	outermost := m.At.Outermost()
	switch rule {
	case "assumed-order", "literal-object-text":
		return rules.Dropped // Arrays, objects, maps and sets all keep their order.
	case "self-pollution":
		return rules.OnlyRanks // A file is loaded afresh for each run, and only a retry sees what a test has left.
	case "static-state", "system-state", "maybe-polluted":
		if outermost.Method().IsStaticInit() || !declaresTests(outermost.File()) {
			return rules.Dropped // It is the same for all tests around, and tells none from another.
		}
	case "sleep-before-assertion":
		if isOption := m.At != outermost && m.At.Op().Flags&ir.Guarded != 0; isOption || awaitsNoChange(outermost) {
			return rules.OnlyRanks
		}
	}
	return rules.Stands
}

// maxOpsToCheck is how far around a sleep its assertions are looked for. It is a judgement: some twenty statements.
const maxOpsToCheck = 200

// awaitsNoChange recognises a sleep whose next assertion wants nothing to have happened, or repeats one from before it.
// A slow machine cannot fail that.
func awaitsNoChange(sleep *flow.Site) bool {
	m, at := sleep.Method(), 0
	for &m.Ops[at] != sleep.Op() {
		at++
	}
	before, after := checksIn(m, max(at-maxOpsToCheck, 0), at), checksIn(m, at+1, min(at+maxOpsToCheck, len(m.Ops)))
	if len(after) == 0 {
		return false
	}
	next := after[0]
	if name := m.NameOf(&m.Ops[next]); name == "toBeNone" || strings.HasPrefix(name, "notToHaveBeen") || name == "notCalled" {
		return true
	}
	for _, earlier := range slices.Backward(before) {
		if isAlike(m, m.Args(&m.Ops[earlier])[0], m.Args(&m.Ops[next])[0], ir.MaxAliases) {
			return isAlike(m, earlier, next, ir.MaxAliases)
		}
	}
	return false
}

// checksIn lists the assertions among some of a method's operations.
func checksIn(m *ir.Method, from, upTo int) (checks []ir.Ref) {
	for i := from; i < upTo; i++ {
		if op := &m.Ops[i]; op.Kind == ir.Call && op.NumOperands > 0 && op.Flags&ir.Deferred == 0 && m.Link(op).Owner == assertion {
			checks = append(checks, ir.Ref(i))
		}
	}
	return checks
}

// isAlike reports whether two values are computed in the same way from the same locals.
func isAlike(m *ir.Method, a, b ir.Ref, depth int) bool {
	if a == b || a == ir.None || b == ir.None || depth == 0 {
		return a == b
	}
	one, other := &m.Ops[a], &m.Ops[b]
	isVariable := one.Kind == ir.Parameter || one.Kind == ir.Lambda || one.Kind == ir.Local && !strings.HasSuffix(m.NameOf(one), orderedType)
	return !isVariable && one.Kind == other.Kind && one.Name == other.Name && isAlike(m, one.Target, other.Target, depth-1) &&
		slices.EqualFunc(m.Args(one), m.Args(other), func(a, b ir.Ref) bool { return isAlike(m, a, b, depth-1) })
}
