package flow

import (
	"strconv"
	"strings"
	"time"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
)

// quantity is a constant: a bare number, or a length of time in nanoseconds. Zero stands for unknown.
type quantity struct {
	value  float64
	isTime bool
}

// maxQuantityDepth bounds the constants, parameters and operators that a quantity is followed through.
const maxQuantityDepth = 8

// limit returns the time for which the current call sleeps or waits, or 0 if that is not a constant.
func (f *frame) limit() time.Duration {
	return time.Duration(min(f.length(f.here(), maxQuantityDepth), float64(maxLimit)))
}

// maxLimit stands for every longer time, such as the greatest number of days.
const maxLimit = 24 * time.Hour

// length returns the nanoseconds that a call is given.
func (a *Analysis) length(call *Site, depth int) float64 {
	method := call.method
	unit := float64(call.File().Dialect.UnitOf(method.NameOf(call.op)))
	if given := a.quantityOf(call, call.op.Target, depth); given.isTime {
		if call.op.NumOperands == 0 {
			return given.value
		}
		unit = given.value
	}
	var number quantity
	for _, ref := range method.Args(call.op) {
		q := a.quantityOf(call, ref, depth)
		switch {
		case q.isTime && number.value > 0:
			return number.value * q.value
		case q.isTime && isUnit(method, ref) && call.op.NumOperands > 1: // Its number is not a constant.
			return 0
		case q.isTime:
			return q.value
		}
		number = q
	}
	if call.op.NumOperands != 1 {
		return 0
	}
	return number.value * unit
}

func isUnit(method *ir.Method, ref ir.Ref) bool {
	op := method.Source(ref)
	return op.Kind != ir.Call && op.Kind != ir.Parameter && method.Link(op).Field == nil || method.LinkAt(ref).Has(ir.UnitOfTime)
}

// quantityOf evaluates a value in the method of a site.
func (a *Analysis) quantityOf(in *Site, ref ir.Ref, depth int) quantity {
	if ref == ir.None || depth == 0 {
		return quantity{}
	}
	method := in.method
	op := &method.Ops[ref]
	link, args := method.Link(op), method.Args(op)
	switch {
	case op.Kind == ir.Number:
		return number(method.NameOf(op))
	case op.Kind == ir.Local && len(args) == 0:
		return a.quantityOf(in, op.Target, depth-1)
	case op.Kind == ir.Parameter && in.caller != nil && int(ref) < int(in.caller.op.NumOperands):
		return a.quantityOf(in.caller, in.caller.method.Args(in.caller.op)[ref], depth-1)
	case op.Kind == ir.Read && link.Field != nil:
		return a.quantityOfField(link.Field, depth-1)
	case op.Kind == ir.Read && link.Has(ir.UnitOfTime):
		return quantity{float64(in.File().Dialect.UnitOf(ir.SimpleName(method.NameOf(op)))), true}
	case op.Kind == ir.Call && link.Effect == library.MakesDuration:
		length := a.length(&Site{method: method, op: op, caller: in.caller}, depth-1)
		return quantity{length, length > 0}
	case op.Kind == ir.Combine && len(args) == 2:
		return calculate(method.NameOf(op), a.quantityOf(in, args[0], depth-1), a.quantityOf(in, args[1], depth-1))
	}
	return quantity{}
}

func (a *Analysis) quantityOfField(field *ir.Field, depth int) quantity {
	if field.Constant != nil {
		return number(field.Class.File.Symbols[field.Constant.Name])
	}
	if made := a.makings[field]; made != nil && made.once {
		return a.quantityOf(&Site{method: made.by}, made.value, depth)
	}
	return quantity{}
}

func number(text string) quantity {
	value, _ := strconv.ParseFloat(strings.TrimRight(text, "Lf"), 64) // Anything else is unknown.
	return quantity{value: value}
}

func calculate(operator string, left, right quantity) quantity {
	switch {
	case left.value == 0 || right.value == 0:
	case operator == ir.Times:
		return quantity{left.value * right.value, left.isTime || right.isTime}
	case operator == ir.Plus && left.isTime == right.isTime:
		return quantity{left.value + right.value, left.isTime}
	}
	return quantity{}
}

// maxOutcomeOps is how far after a wait its outcome is looked for: about two short statements.
const maxOutcomeOps = 16

// expectsExpiry reports whether the test wants a wait to run out, as when it checks that nothing happens.
func expectsExpiry(wait *Site) (denied bool) {
	method := wait.method
	last := min(wait.index+maxOutcomeOps, ir.Ref(len(method.Ops)-1))
	chain := ir.None // The last link so far of a fluent assertion.
	for ref := wait.index + 1; ref <= last; ref++ {
		op := &method.Ops[ref]
		link := method.Link(op)
		if chain != ir.None && (op.Kind != ir.Call || op.Target != chain) {
			continue
		}
		if op.Kind == ir.Call && link.Has(ir.Denies|ir.Unfinished) || op.Kind == ir.Combine && method.NameOf(op) == ir.Not ||
			op.Kind == ir.Number && method.NameOf(op) == ir.False {
			denied = !denied
		}
		switch {
		case op.Kind == ir.Return && wait.caller != nil:
			return denied != expectsExpiry(wait.caller)
		case chain != ir.None, link.Effect == library.AssertsThat && op.NumOperands <= 1:
			chain = ref
		case op.Kind == ir.Call && link.Effect.IsAssertion():
			return denied
		}
	}
	return denied && chain != ir.None
}

// LimitSource returns the call that names a wait's limit: the wait itself, or the call to a helper that hands it on.
func (t *Trace) LimitSource(wait *Event) *Site {
	source := &Site{method: wait.At.method, op: wait.At.op, index: wait.At.index}
	switch {
	case wait.Circumstances&LimitGiven != 0:
		return source
	case wait.InCallee:
		return wait.At
	}
	known := *source
	for at, tail := wait.At, &known; at.caller != nil && t.run.length(&known, maxQuantityDepth) == 0; at = at.caller {
		tail.caller = &Site{method: at.caller.method, op: at.caller.op, index: at.caller.index}
		tail, source = tail.caller, at.caller
	}
	return source
}

// waitCircumstances describes the current wait, which has a limit.
func (f *frame) waitCircumstances() Circumstances {
	switch {
	case f.test != nil && expectsExpiry(f.here()):
		return MustExpire
	case f.link().Has(ir.FailsOnExpiry):
		return ThrowsOnExpiry
	}
	return 0
}
