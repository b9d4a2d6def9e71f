package flow

import (
	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
)

func (f *frame) combine() Value {
	all := f.operands()
	switch f.name() {
	case ir.Minus:
		if args := f.method.Args(f.op); len(args) == 2 && f.valueOf(args[0]).Has(Clock) && f.valueOf(args[1]).Has(Clock) {
			all = all.Converted(Clock, Elapsed)
		}
		return all.only(dataKinds &^ PortNumber)
	case ir.Plus:
		return all.only(orderKinds|dataKinds).Converted(Hashed, Unordered)
	case ir.Accumulate:
		if f.accumulatesText() {
			return all.only(orderKinds|dataKinds).Converted(Hashed|Element, Unordered)
		}
		return all.only(dataKinds)
	case ir.List:
		if f.op.NumOperands >= 2 {
			all = f.marked(all, Composite)
		}
		return all
	case ir.Choice, ir.Index:
		return all
	case ir.Not, ir.And, ir.Or, ir.Equal:
		return all.only(orderKinds | dataKinds)
	}
	return all.only(dataKinds &^ PortNumber)
}

// accumulatesText tells `text += x`, which depends on order, from `sum += x`.
func (f *frame) accumulatesText() bool {
	left := f.method.Args(f.op)[0]
	return left != ir.None && f.method.LinkAt(left).Has(ir.Textual)
}

func (f *frame) iterate() Value {
	container := f.target()
	if f.name() != ir.Presumed {
		f.recordIteration(container)
	}
	return container.only(Hashed|Unordered|dataKinds|Thread|Pending).Converted(Hashed|Unordered, Element)
}

func (f *frame) recordIteration(container Value) {
	if m, ok := container.Find(Hashed); ok {
		f.record(library.ExposesOrder, container)
		f.events[len(f.events)-1].Strength *= m.Strength
	}
}

// lambda returns what a function's results are made of. A factory of sorted collections makes whatever it collects ordered.
func (f *frame) lambda() Value {
	v := f.operands().only(orderKinds | dataKinds)
	for _, result := range f.method.Args(f.op) {
		if made := f.method.Source(result); made != nil && made.Kind == ir.New && f.method.Link(made).Effect == library.Sorts {
			return f.marked(v, Ordered)
		}
	}
	return v
}
