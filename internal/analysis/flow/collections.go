package flow

import (
	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
)

// applyToCollection handles the effects that are too common to be events.
func (f *frame) applyToCollection(effect library.Effect, receiver, args, input value) (result value, ok bool) {
	switch effect {
	case library.MakesHashed:
		f.record(effect, nil)
		return f.marked(input.only(dataKinds), hashed), true
	case library.MakesOrdered:
		return f.marked(input.only(dataKinds|orderKinds).turned(1<<hashed, order), ordered), true
	case library.Sorts:
		return f.sort(input), true
	case library.Views:
		return f.view(receiver, args), true
	case library.ExposesOrder:
		return f.exposeOrder(input), true
	case library.IgnoresOrder:
		return input.only(1<<clock | 1<<elapsed | 1<<zone | 1<<random), true
	case library.LooksUp:
		return receiver.only(dataKinds|1<<order|1<<element|1<<thread|1<<pending).merge(receiver, partKinds, dataThroughCall), true
	case library.Appends, library.Mutates, library.Resets:
		return f.change(effect, receiver, args), true
	}
	return nil, false
}

func (f *frame) exposeOrder(input value) value {
	f.recordIteration(input)
	result := input.only(dataKinds|orderKinds|1<<thread|1<<pending).turned(1<<hashed, order)
	switch name := f.name(); {
	case name == "toString":
		return result.merge(input, 1<<ordered, 1)
	case name == "format": // The pattern's commas are not expected entries.
		return result.only(^kinds(1 << composite))
	case f.op.Flags&ir.InLoop != 0 && (name == "next" || name == "nextElement"):
		return result.turned(1<<order, element)
	case name == "next" || name == "findFirst" || name == "findAny":
		// Tests mostly take the first element of a collection that has just one.
		return result.only(^kinds(1<<order)).merge(result, 1<<order, 0.4)
	}
	return result
}

func (f *frame) sort(input value) value {
	if input.has(order) || input.has(hashed) {
		f.record(library.Sorts, input)
	}
	sorted := func(v value) value { return v.only(^kinds(1<<hashed | 1<<order)) }
	if f.name() == "sort" { // In place.
		f.update(f.op.Target, sorted)
		if args := f.method.Args(f.op); len(args) > 0 {
			f.update(args[0], sorted)
		}
	}
	return f.marked(input.only(dataKinds), ordered)
}

func (f *frame) view(receiver, args value) value {
	switch {
	case f.name() == "collect" && (args.has(hashed) || args.has(ordered)):
		return args.merge(receiver, dataKinds, 1)
	case f.op.NumOperands > 0:
		return receiver.merge(args, dataKinds|1<<hashed|1<<ordered|1<<order, 1)
	case f.op.Target == ir.None || f.method.Link(&f.method.Ops[f.op.Target]).IsClass: // An enum's values().
		return nil
	}
	return f.perhapsHashed(receiver)
}

// change handles a method that stores its arguments in its receiver, or empties it.
func (f *frame) change(effect library.Effect, receiver, args value) value {
	kind := writes
	if effect == library.Resets {
		kind = resets
	}
	// A project's own method is judged by its summary, not by its name.
	if len(f.link().Callees) == 0 {
		f.mutate(receiver, kind)
	}
	if f.op.Flags&ir.Deferred != 0 && f.test != nil {
		f.recordUnsafeWrite(receiver)
	}
	stored := args.only(dataKinds&^(1<<fixedPath|1<<portNumber) | 1<<thread | 1<<pending)
	if len(f.link().Callees) > 0 {
		// Most of what a configured object later returns has nothing to do with one setting.
		stored = value(nil).merge(stored, allKinds, 0.4)
	}
	switch {
	case receiver.has(hashed):
	case effect == library.Appends && !receiver.has(ordered):
		stored = stored.merge(args.turned(1<<hashed|1<<element, order), 1<<order|1<<serialized, 1)
	default:
		stored = stored.merge(args, 1<<hashed|1<<order, orderThroughCall)
	}
	if len(stored) == 0 {
		return receiver
	}
	f.update(f.op.Target, func(v value) value { return v.merge(stored, allKinds, 1) })
	return receiver.merge(stored, allKinds, 1)
}
