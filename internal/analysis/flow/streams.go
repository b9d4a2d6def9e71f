package flow

import (
	"slices"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
)

// streamStep notes that the current step makes fractions of a parallel stream's elements.
func (f *frame) streamStep(stream Value) Value {
	if f.link().Has(ir.Fractional) {
		return stream.noted(Parallel, fractional)
	}
	return stream
}

// reduce finds fractions that several threads add up, in an order that changes the last digits.
func (f *frame) reduce(stream, result Value) Value {
	parallel, ok := stream.Find(Parallel)
	if ok && (parallel.Has(fractional) || slices.ContainsFunc(f.method.Args(f.op), f.isFraction)) {
		parallel.Notes |= Rounds
		return result.concluded(Interleaved, parallel)
	}
	return result
}

// isFraction recognises a literal with a point, and a function that belongs to a type of fractions.
func (f *frame) isFraction(ref ir.Ref) bool {
	op := f.method.Source(ref)
	switch {
	case op == nil:
		return false
	case op.Kind == ir.Lambda:
		return slices.ContainsFunc(f.method.Ops[op.Target:ref], func(inner ir.Op) bool { return f.method.Link(&inner).Has(ir.Fractional) })
	}
	return op.Kind == ir.Number && slices.Contains([]byte(f.method.NameOf(op)), '.') || f.method.LinkAt(ref).Has(ir.Fractional)
}

// offload handles a step that moves a stream's work to a scheduler.
func (f *frame) offload(input Value) Value {
	result := f.marked(f.keptBy(library.StartsAsync, input), Pending)
	for _, ref := range f.method.Args(f.op) {
		if op := f.method.Source(ref); op != nil && (f.method.Link(op).Has(ir.OnCaller) || op.Kind == ir.Parameter) || f.valueOf(ref).Has(FixedClock) {
			return result
		}
	}
	f.record(library.StartsAsync, input)
	return f.marked(result, Offloaded)
}

// startsOnStream reports whether the current call runs its argument on the threads of a stream.
func (f *frame) startsOnStream(link *ir.Link, stream Value) bool {
	switch {
	case link.Has(ir.RunsEach):
		return stream.Has(Parallel)
	case !link.Has(ir.RunsTask):
		return false
	case link.Has(ir.Trails) && !stream.Has(Offloaded): // The scheduler may be named further down the chain.
		rest := f.method.Ops[f.index:]
		return slices.ContainsFunc(rest[:min(len(rest), maxOutcomeOps)], func(op ir.Op) bool { return f.method.Link(&op).Effect == library.Offloads })
	}
	return stream.Has(Offloaded)
}
