package golang

import (
	"regexp"
	"slices"
	"sort"

	"neuroflake/internal/analysis/flow"
	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
)

// Bounds on reading the code around a sleep. They are judgements.
const (
	maxCallsToCheck = 6 // More, and the sleep only paces the test's steps.
	maxOpsAround    = 200
	maxCompared     = 6 // The depth to which two expressions are compared.
)

// awaitsChange reports whether a check closely follows a sleep, and is one that fails if too little has happened.
func awaitsChange(sleep *flow.Site) bool {
	method, at := sleep.Method(), sleep.Op()
	from := sort.Search(len(method.Ops), func(i int) bool { return method.Ops[i].FirstArg >= at.FirstArg })
	for &method.Ops[from] != at {
		from++
	}
	var search checkSearch
	check := search.next(method, from+1)
	if check == nil {
		return !search.gaveUp && sleep != sleep.Outermost() // A helper sleeps for its caller.
	}
	isOld := func(op *ir.Op) bool {
		return slices.ContainsFunc(method.Ops[max(from-maxOpsAround, 0):from], func(earlier ir.Op) bool { return isSame(method, &earlier, op, maxCompared) })
	}
	var sides []*ir.Op
	for _, ref := range method.Args(check) {
		if side := method.Source(ref); side != nil && side.Kind == ir.Combine && method.NameOf(side) == ir.Equal {
			for _, ref := range method.Args(side) {
				sides = append(sides, method.Source(ref))
			}
		} else if side != nil && side.Kind != ir.Parameter {
			sides = append(sides, side)
		}
	}
	sides = slices.DeleteFunc(sides, func(side *ir.Op) bool { return side == nil })
	switch relation := goDialect.RelationOf(search.name); {
	case isOld(check), len(sides) == 2 && relation == ir.Same && isSame(method, sides[0], sides[1], maxCompared): // Nothing may have changed.
		return false
	case relation == ir.Below, relation == ir.AtMost:
		return len(sides) > 0 && sides[0].Kind == ir.Number
	case relation == ir.Differs, relation == ir.Above:
		return true
	case search.denies, slices.ContainsFunc(sides, func(side *ir.Op) bool { return isNothing(method, side) }):
		// Something may have to go away, if the test has looked at it before. Otherwise it mostly must not come.
		return slices.ContainsFunc(sides, func(side *ir.Op) bool { return (side.Kind == ir.Call || side.Kind == ir.Read) && isOld(side) })
	}
	return true
}

// checkSearch looks for the assertion after a sleep.
type checkSearch struct {
	calls  int
	gaveUp bool
	// Of the assertion that was found.
	name   string
	denies bool
}

// acts matches the calls that change something. A sleep before one mostly lets time pass.
var acts = regexp.MustCompile(`^(?i:add|create|delete|insert|publish|put|reload|remove|restart|send|set|shutdown|stop|store|update|write)([A-Z]|$)`)

// next returns an assertion, or the call of a helper that soon makes one, or nil.
func (s *checkSearch) next(method *ir.Method, from int) *ir.Op {
	for i := from; i < len(method.Ops) && !s.gaveUp; i++ {
		op := &method.Ops[i]
		link := method.Link(op)
		switch {
		case i > from+maxOpsAround:
			s.gaveUp = true
		case op.Kind != ir.Call || op.Flags&ir.Deferred != 0 || link.Effect == library.Locks || link.Effect == library.MakesDuration || link.Has(ir.Glances):
		case link.Effect.IsAssertion():
			s.name, s.denies = method.NameOf(op), link.Has(ir.Denies)
			return op
		case s.calls == maxCallsToCheck, link.Effect == library.Sleeps, link.Effect != library.UsesDates && acts.MatchString(method.NameOf(op)):
			s.gaveUp = true
		default:
			if s.calls++; link.Declared != nil && link.Declared.Class.File.TestCode && s.next(link.Declared, 0) != nil {
				return op
			}
		}
	}
	return nil
}

func isNothing(method *ir.Method, op *ir.Op) bool {
	name := method.NameOf(op)
	return op.Kind == ir.Null || op.Kind == ir.Number && (name == "0" || name == ir.False) || op.Kind == ir.New && op.NumOperands == 0
}

func isSame(method *ir.Method, a, b *ir.Op, depth int) bool {
	if a == b || a == nil || b == nil || depth == 0 {
		return a == b
	}
	alike := func(x, y ir.Ref) bool { return isSame(method, method.Source(x), method.Source(y), depth-1) }
	return a.Kind == b.Kind && a.Name == b.Name && a.Kind != ir.Parameter && a.Kind != ir.New && a.Kind != ir.Lambda &&
		alike(a.Target, b.Target) && slices.EqualFunc(method.Args(a), method.Args(b), alike)
}
