package flow

import (
	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
)

// applyToCollection handles the effects that are too common to be events.
func (f *frame) applyToCollection(effect library.Effect, receiver, args, input Value) (result Value, ok bool) {
	switch effect {
	case library.MakesHashed:
		f.record(effect, nil)
		return f.marked(input.only(dataKinds), Hashed), true
	case library.MakesOrdered:
		return f.marked(input.only(dataKinds|orderKinds).Converted(Hashed, Unordered), Ordered), true
	case library.Sorts:
		return f.sort(input), true
	case library.Views:
		return f.view(receiver, args), true
	case library.ExposesOrder:
		return f.exposeOrder(input), true
	case library.IgnoresOrder:
		return input.only(Clock | Elapsed | Zone | Random), true
	case library.LooksUp:
		return receiver.only(dataKinds|Unordered|Element|Thread|Pending).merge(receiver, partKinds, dataThroughCall), true
	case library.Appends, library.Mutates, library.Resets:
		return f.change(effect, receiver, args), true
	}
	return nil, false
}

func (f *frame) exposeOrder(input Value) Value {
	f.recordIteration(input)
	result := input.only(dataKinds|orderKinds|Thread|Pending).Converted(Hashed, Unordered)
	switch link := f.link(); {
	case link.Has(ir.Prints):
		return result.merge(input, Ordered, 1)
	case link.Has(ir.Formats): // The pattern's commas are not expected entries.
		return result.only(^Composite)
	case f.op.Flags&ir.InLoop != 0 && link.Has(ir.Advances):
		return result.Converted(Unordered, Element)
	case link.Has(ir.TakesFirst):
		return result.only(^Unordered).merge(result, Unordered, firstOfSeveral)
	}
	return result
}

func (f *frame) sort(input Value) Value {
	if input.Has(Unordered | Hashed) {
		f.record(library.Sorts, input)
	}
	sorted := func(v Value) Value { return v.only(^(Hashed | Unordered)) }
	if f.link().Has(ir.SortsInPlace) {
		f.update(f.op.Target, sorted)
		if args := f.method.Args(f.op); len(args) > 0 {
			f.update(args[0], sorted)
		}
	}
	return f.marked(input.only(dataKinds), Ordered)
}

func (f *frame) view(receiver, args Value) Value {
	switch {
	case f.link().Has(ir.Collects) && args.Has(Hashed|Ordered):
		return args.merge(receiver, dataKinds, 1)
	case f.op.NumOperands > 0:
		return receiver.merge(args, dataKinds|Hashed|Ordered|Unordered, 1)
	case f.op.Target == ir.None || f.method.LinkAt(f.op.Target).IsClass: // The values of an enumeration.
		return nil
	}
	return f.perhapsHashed(receiver)
}

// change handles a method that stores its arguments in its receiver, or empties it.
func (f *frame) change(effect library.Effect, receiver, args Value) Value {
	kind := Writes
	if effect == library.Resets {
		kind = Resets
	}
	// A project's own method is judged by its summary, not by its name.
	if len(f.link().Callees) == 0 {
		f.mutate(receiver, kind)
	}
	if f.op.Flags&ir.Deferred != 0 && f.tracing {
		f.recordPlainChange(receiver)
	}
	stored := args.only(dataKinds&^(FixedPath|PortNumber) | Thread | Pending)
	if len(f.link().Callees) > 0 {
		stored = Value(nil).merge(stored, allKinds, storedInObject)
	}
	switch {
	case receiver.Has(Hashed):
	case effect == library.Appends && !receiver.Has(Ordered):
		stored = stored.merge(args.Converted(Hashed|Element, Unordered), Unordered|Serialized, 1)
	default:
		stored = stored.merge(args, Hashed|Unordered, orderThroughCall)
	}
	if len(stored) == 0 {
		return receiver
	}
	f.update(f.op.Target, func(v Value) Value { return v.merge(stored, allKinds, 1) })
	return receiver.merge(stored, allKinds, 1)
}
