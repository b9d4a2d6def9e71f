package flow

import (
	"slices"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
)

func (f *frame) combine() Value {
	all := f.operands()
	switch f.name() {
	case ir.Minus:
		if args := f.method.Args(f.op); len(args) == 2 {
			all = shift(difference(f.valueOf(args[0]), f.valueOf(args[1])))
		}
		return all.only(dataKinds)
	case ir.Plus:
		if all.Has(Clock) && !f.joinsText() {
			all = shift(all)
		}
		return all.only(orderKinds|dataKinds|Indexed).Exposed(Hashed, Unordered)
	case ir.Accumulate:
		if f.accumulatesText() {
			return all.only(orderKinds|dataKinds).Exposed(Hashed|Element, Unordered)
		}
		return all.only(dataKinds).noted(Clock, shifted)
	case ir.List:
		if f.op.NumOperands >= 2 {
			all = f.marked(all.weakened(Hashed, orderThroughCall), Composite)
			if first := f.method.Source(f.method.Args(f.op)[0]); first != nil && first.Kind == ir.Number {
				return all.noted(Composite, Numbers)
			}
		}
		return all
	case ir.Index:
		if args := f.method.Args(f.op); len(args) == 2 {
			return f.pickAt(f.valueOf(args[0]), args[1])
		}
		return all
	case ir.Choice:
		return all
	case ir.Throw:
		f.noteThrow()
		return nil
	case ir.Not:
		return negated(all.only(checkedKinds))
	case ir.And:
		return all.only(checkedKinds)
	case ir.Or: // Any one of several outcomes will do.
		if all.Has(Matched) {
			return f.marked(all.only(dataKinds&^conclusions), Tolerant)
		}
		return all.only(dataKinds &^ conclusions)
	}
	if args := f.method.Args(f.op); len(args) == 2 && all.Has(dataKinds) {
		if relation := f.relation(f.op); relation != ir.Unrelated {
			return f.relate(relation, f.side(args[0]), f.side(args[1])).only(dataKinds | verdicts)
		}
	}
	return all.only(dataKinds).noted(Clock, shifted)
}

func (f *frame) joinsText() bool {
	return slices.ContainsFunc(f.method.Args(f.op), func(term ir.Ref) bool {
		return f.method.LinkAt(term).Has(ir.Textual) || f.method.Ops[term].Kind == ir.Combine
	})
}

// accumulatesText tells `text += x`, which depends on order, from `sum += x`.
func (f *frame) accumulatesText() bool {
	left := f.method.Args(f.op)[0]
	return left != ir.None && f.method.LinkAt(left).Has(ir.Textual)
}

func (f *frame) iterate() Value {
	container := f.target()
	if container.Has(Offloaded) {
		container = container.only(^Pending) // Its elements are results, and not handles.
	}
	if f.name() != ir.Presumed {
		f.recordIteration(container)
	}
	return container.only(Hashed|Unordered|dataKinds|Thread|Pending).Exposed(Hashed|Unordered, Element)
}

func (f *frame) recordIteration(container Value) {
	if m, ok := container.Find(Hashed); ok && !m.Has(borrowed) && m.Entries != oneEntry {
		f.record(library.ExposesOrder, container)
		f.events[len(f.events)-1].Strength *= m.Strength
	}
}

// lambda returns what a function's results are made of. A factory of sorted collections makes whatever it collects ordered.
func (f *frame) lambda() Value {
	v := f.operands().only(orderKinds | dataKinds)
	for _, result := range f.method.Args(f.op) {
		if made := f.method.Source(result); made != nil && made.Kind == ir.New && f.method.Link(made).Effect == library.Sorts {
			return v.with(Mark{Kind: Ordered, Strength: 1, Notes: sortedBy})
		} else if made != nil && made.Kind == ir.New && f.method.Link(made).Effect == library.MakesOrdered {
			return f.marked(v, Ordered)
		}
	}
	return v
}
