package flow

import (
	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
)

// learnSize takes a test's word for how many entries a collection has, from an assertion that compares two values.
func (f *frame) learnSize(measured, expected ir.Ref) {
	if op := f.method.Source(measured); op != nil && op.Target != ir.None && op.NumOperands == 0 && f.method.Link(op).Has(ir.Sizes) {
		f.setSize(op.Target, expected)
	}
}

// learnSizeOfSubject does the same for the current link of a fluent chain.
func (f *frame) learnSizeOfSubject() {
	first := f.method.Source(f.op.Target)
	for steps := 0; first != nil && f.method.Link(first).Effect != library.AssertsThat && steps < ir.MaxAliases; steps++ {
		first = f.method.Source(first.Target)
	}
	if first == nil || first.NumOperands != 1 || f.op.NumOperands != 1 {
		return
	}
	subject, expected := f.method.Args(first)[0], f.method.Args(f.op)[0]
	if f.link().Has(ir.Sizes) {
		f.setSize(subject, expected)
	} else if f.relation(f.op) == ir.Same {
		f.learnSize(subject, expected)
	}
}

func (f *frame) setSize(collection, size ir.Ref) {
	op := f.method.Source(size)
	if !f.tracing || op == nil || op.Kind != ir.Number {
		return
	}
	count := Mark{Kind: filled, Strength: 1, Origin: f.here()}
	switch n := number(f.method.NameOf(op)).value; {
	case n == 1:
		count.Entries = oneEntry
	case n > 1:
		count.Entries = SeveralEntries
	default:
		return
	}
	f.update(collection, func(v Value) Value {
		return v.only(^filled).changed(Hashed|Unordered, func(m *Mark) { m.Entries = count.Entries }).with(count)
	})
}
