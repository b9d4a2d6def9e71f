package state

import (
	"slices"

	"neuroflake/internal/analysis/ir"
)

// conditions returns what decides whether the current operation runs.
func (f *frame) conditions() set {
	s := f.exits
	if f.op.Flags&ir.Guarded != 0 {
		s |= f.guards
	}
	if f.op.Flags&ir.InLoop != 0 {
		s |= f.loops
	}
	return s
}

func (f *frame) branch(condition set) {
	if f.op.Flags&ir.Guarded == 0 {
		f.guards, f.missing = 0, 0
	}
	f.guards |= condition
	f.tested |= condition
	ref := f.method.Args(f.op)[0]
	f.noteChecked(ref, maxConditionDepth)
	if f.asksForNothing(f.method.Source(ref)) {
		f.missing |= condition
	}
}

// asksForNothing recognises a negation, and a comparison with null.
func (f *frame) asksForNothing(condition *ir.Op) bool {
	if condition == nil || condition.Kind != ir.Combine {
		return false
	}
	isNull := func(ref ir.Ref) bool { return ref != ir.None && f.method.Ops[ref].Kind == ir.Null }
	name := f.method.NameOf(condition)
	return name == ir.Not || name == ir.Equal && slices.ContainsFunc(f.method.Args(condition), isNull)
}

func (f *frame) throw() {
	if f.op.Flags&ir.Guarded != 0 {
		f.raises |= f.guards
		f.fail(f.guards)
		f.eachRead(f.missing, func(r *read) { r.needed = true })
	}
}

func (f *frame) leave(v value) {
	v.sway |= f.conditions()
	if f.op.Flags&ir.Guarded != 0 {
		f.exits |= f.guards
	}
	if f.returns++; f.returns > 1 {
		v = either(f.returned, v)
	}
	f.returned = v
}

// maxConditionDepth is how far into a condition its fields are looked for: enough for a null check of a local copy.
const maxConditionDepth = 4

func (f *frame) noteChecked(ref ir.Ref, depth int) {
	switch op := f.method.Source(ref); {
	case op == nil || depth == 0 || len(f.checked) == maxKept:
	case op.Kind == ir.Read && f.method.Link(op).Field != nil:
		f.checked = append(f.checked, f.method.Link(op).Field)
	case op.Kind == ir.Combine && op.NumOperands <= 2:
		for _, operand := range f.method.Args(op) {
			f.noteChecked(operand, depth-1)
		}
	}
}
