package python

import (
	"slices"

	"neuroflake/internal/analysis/flow"
	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
)

// maxOpsToCheck is how far after a sleep its assertion is looked for: about ten statements.
const maxOpsToCheck = 80

// standsInForWait is false for a sleep that more likely lets time pass, where a longer one does no harm.
func standsInForWait(sleep *flow.Site) bool {
	method, op, at := sleep.Method(), sleep.Op(), sleep.Index()
	followsPoll := slices.ContainsFunc(method.Ops[max(at-3, 0):at], isRetried) // It checks that nothing more happens.
	return !followsPoll && leadsStraightToCheck(method, at) && (sleep == sleep.Outermost() || isPlainPause(method, op))
}

func isRetried(op ir.Op) bool { return op.Flags&ir.Retried != 0 }

// isPlainPause is false for a helper's sleep that is optional, has a length from elsewhere, or goes with a poll.
func isPlainPause(helper *ir.Method, sleep *ir.Op) bool {
	if sleep.Flags&ir.Guarded != 0 || sleep.NumOperands == 0 || slices.ContainsFunc(helper.Ops, isRetried) {
		return false
	}
	length := helper.Source(helper.Args(sleep)[0])
	return length != nil && (length.Kind == ir.Number || length.Kind == ir.Parameter || length.Kind == ir.Read)
}

// leadsStraightToCheck is false if the test acts again after a sleep, as it does to space timestamps,
// or if it then expects an error or unfinished work.
func leadsStraightToCheck(method *ir.Method, sleep ir.Ref) bool {
	end := min(sleep+maxOpsToCheck, ir.Ref(len(method.Ops)))
	check := sleep + 1
	for check < end && !method.LinkAt(check).Effect.IsAssertion() {
		check++
	}
	if check == end {
		return true
	}
	checked := map[ir.Ref]bool{check: true}
	for ref := check; ref > sleep; ref-- {
		op, link := &method.Ops[ref], method.LinkAt(ref)
		switch {
		case link.Use == library.ExpectsError, link.Has(ir.Unfinished) && !method.LinkAt(check).Has(ir.Denies):
			return false
		case checked[ref] || op.Kind != ir.Call:
		case link.Effect == library.None && method.NameOf(op) != "__enter__" && method.NameOf(op) != "__exit__":
			return false
		}
		if checked[ref] || op.Kind == ir.Combine || link.Effect == library.Appends { // The latter two are steps of a comprehension.
			checked[op.Target] = true
			for _, operand := range method.Args(op) {
				checked[operand] = true
			}
		}
	}
	return true
}
