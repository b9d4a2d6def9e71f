package golang

import (
	"slices"

	"neuroflake/internal/analysis/flow"
	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
	"neuroflake/internal/analysis/rules"
)

// Temper weakens the shared rules where Go gives them less ground.
func (dialect) Temper(rule string, m flow.Moment) rules.Tempering {
	switch rule {
	case "assumed-order", "literal-object-text":
		return rules.Dropped // Slices keep their order, and fmt and encoding/json sort a map's keys. Other rules follow the maps.
	case "sleep-before-assertion":
		if !awaitsChange(m.At) {
			return rules.OnlyRanks
		}
	case "unawaited-async":
		// Whatever is checked of a result seems to depend on all that its maker has started.
		if maker := m.At.Link().Declared; maker != nil && maker.ResultName != "" && ir.SimpleName(maker.ResultName) != "error" {
			return rules.OnlyRanks
		}
	case "polluted-state", "self-pollution", "missing-setup":
		// Tests write to a fixed path mostly when a flag asks for new golden files, and an atomic counter mostly makes ids.
		if link := m.At.Innermost().Link(); link.Effect == library.ReadsFile || link.Use == library.Counts {
			return rules.OnlyRanks
		}
	case "clock-read-twice":
		if m.At.InCallee() && m.At.Innermost().Op().Flags&ir.Guarded != 0 { // It stands in for a time that is missing or past.
			return rules.OnlyRanks
		}
	}
	return rules.Stands
}

// Bounds on reading the code around a sleep. They are judgements.
const (
	maxCallsToCheck = 6 // More, and the sleep only paces the test's steps.
	maxOpsAround    = 200
	maxCompared     = 6 // The depth to which two expressions are compared.
)

// awaitsChange reports whether a check closely follows a sleep, and is one that fails if too little has happened.
func awaitsChange(sleep *flow.Site) bool {
	method, at := sleep.Method(), sleep.Op()
	from := 0
	for &method.Ops[from] != at {
		from++
	}
	calls := 0
	switch check, ends := nextCheck(method, from+1, &calls); {
	case check == nil:
		return !ends && sleep != sleep.Outermost() // A helper sleeps for its caller.
	case isUpperBound(method, check):
		return false
	default:
		return !repeats(method, check, method.Ops[max(from-maxOpsAround, 0):from])
	}
}

// nextCheck returns an assertion, or the call of a helper that soon makes one. ends is set if the search stopped before the method did.
func nextCheck(method *ir.Method, from int, calls *int) (check *ir.Op, ends bool) {
	for i := from; i < len(method.Ops); i++ {
		op := &method.Ops[i]
		link := method.Link(op)
		switch {
		case i > from+maxOpsAround:
			return nil, true
		case op.Kind != ir.Call || op.Flags&ir.Deferred != 0 || link.Effect == library.Locks || link.Effect == library.MakesDuration || link.Has(ir.Glances):
			continue
		case link.Effect.IsAssertion():
			return op, true
		}
		if *calls++; *calls > maxCallsToCheck || link.Effect == library.Sleeps {
			return nil, true
		}
		if helper := link.Declared; helper != nil && helper.Class.File.TestCode {
			if inner, ends := nextCheck(helper, 0, calls); inner != nil {
				return op, true
			} else if ends {
				return nil, true
			}
		}
	}
	return nil, false
}

func isUpperBound(method *ir.Method, check *ir.Op) bool {
	relation := goDialect.RelationOf(method.NameOf(check))
	if relation != ir.Below && relation != ir.AtMost || check.NumOperands != 2 {
		return false
	}
	bounded := method.Source(method.Args(check)[0])
	return bounded != nil && bounded.Kind != ir.Number
}

// repeats recognises a check that nothing has changed: it was made before, or compares two readings of one thing.
func repeats(method *ir.Method, check *ir.Op, earlier []ir.Op) bool {
	if sides := method.Args(check); len(sides) >= 2 && goDialect.RelationOf(method.NameOf(check)) == ir.Same &&
		isSame(method, method.Source(sides[0]), method.Source(sides[1]), maxCompared) {
		return true
	}
	return slices.ContainsFunc(earlier, func(op ir.Op) bool { return isSame(method, &op, check, maxCompared) })
}

func isSame(method *ir.Method, a, b *ir.Op, depth int) bool {
	if a == b || a == nil || b == nil || depth == 0 {
		return a == b
	}
	alike := func(x, y ir.Ref) bool { return isSame(method, method.Source(x), method.Source(y), depth-1) }
	return a.Kind == b.Kind && a.Name == b.Name && a.Kind != ir.Parameter && a.Kind != ir.New && a.Kind != ir.Lambda &&
		alike(a.Target, b.Target) && slices.EqualFunc(method.Args(a), method.Args(b), alike)
}
