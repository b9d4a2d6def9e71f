package flow

import (
	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
)

// applyToCollection handles the effects that are too common to be events.
func (f *frame) applyToCollection(effect library.Effect, receiver, args, input Value) (result Value, ok bool) {
	switch effect {
	case library.MakesHashed:
		return f.makeHashed(args, input), true
	case library.MakesOrdered:
		if f.tracing && f.op.Kind == ir.New {
			f.record(effect, nil)
		}
		return f.marked(input.only(dataKinds|orderKinds&^Composite).Exposed(Hashed, Unordered), Ordered), true
	case library.Sorts:
		return f.sort(input), true
	case library.Views:
		return f.view(receiver, args), true
	case library.ExposesOrder:
		return f.exposeOrder(input), true
	case library.IgnoresOrder:
		return f.ignoreOrder(receiver, args, input), true
	case library.LooksUp:
		return f.lookUp(receiver), true
	case library.Appends, library.Mutates, library.Resets:
		return f.change(effect, receiver, args), true
	}
	return nil, false
}

func (f *frame) makeHashed(args, input Value) Value {
	f.record(library.MakesHashed, nil)
	at := f.here()
	table := Mark{Kind: Hashed, Strength: 1, Origin: at, Notes: notesOfMaking(at)}
	source, copies := args.Find(Hashed)
	entries, _ := args.Find(Composite)
	switch refs := f.method.Args(f.op); {
	case len(refs) == 0 || f.op.Kind == ir.New && isLiteral(f.method, refs[0]) && !args.Has(Composite):
		table.Entries = noEntry
	case len(refs) == 1 && copies:
		table.Entries = source.Entries
	case len(refs) == 1 && entries.Strength == 1, len(refs) > 1 && f.op.Kind == ir.Call && f.lambdaOf(refs[0]) == ir.None:
		table.Entries = SeveralEntries
	}
	return input.only(dataKinds).with(table)
}

func (f *frame) exposeOrder(input Value) Value {
	f.recordIteration(input)
	result := input.only(dataKinds|orderKinds|Thread|Pending|Indexed).Exposed(Hashed, Unordered)
	switch link := f.link(); {
	case link.Has(ir.Prints):
		if f.tracing && !input.Has(Ordered) && f.op.NumOperands == 0 {
			return f.markedAt(result, Indexed, firstOfSeveral) // Whatever it prints, it prints in some order.
		}
		return result.merge(input, Ordered, 1)
	case link.Has(ir.Formats): // The pattern's commas are not expected entries.
		return result.only(^Composite)
	case f.op.Flags&ir.InLoop != 0 && link.Has(ir.Advances):
		return result.Converted(Unordered, Element)
	case link.Has(ir.TakesAny) && input.Has(Parallel):
		return f.marked(result, Interleaved)
	case link.Has(ir.TakesFirst):
		order, _ := result.Find(Unordered)
		if link.Has(ir.Advances) {
			f.update(f.op.Target, func(v Value) Value { return v.noted(Unordered, advanced) })
		}
		return f.pick(result.merge(input, Ordered, 1), order.Has(advanced))
	}
	return result.merge(input, Parallel, 1)
}

// pick returns the element at some position of a sequence. A later one shows that there are several.
func (f *frame) pick(sequence Value, later bool) Value {
	count, _ := sequence.Find(filled)
	sequence, later = sequence.only(^filled), later || count.Entries == SeveralEntries
	if sequence.Has(Unordered) {
		return sequence.only(^(Composite | Ordered)).changed(Unordered, func(m *Mark) {
			switch {
			case later || m.Entries == SeveralEntries:
				m.Notes |= Picked
			case m.Entries == oneEntry:
				m.Strength = 0
			default:
				m.Strength *= firstOfSeveral
			}
		})
	}
	switch {
	case !f.tracing || sequence.Has(Ordered|Composite) || !later && count.Entries == oneEntry:
		return sequence.only(^(Composite | Ordered))
	case later:
		return f.marked(sequence, Indexed)
	}
	return f.markedAt(sequence, Indexed, firstOfSeveral)
}

// pickAt is pick for an index that may be a constant.
func (f *frame) pickAt(sequence Value, index ir.Ref) Value {
	if op := f.method.Source(index); op != nil && op.Kind == ir.Number && isLiteral(f.method, index) {
		return f.pick(sequence, f.method.NameOf(op) != "0")
	}
	return sequence.only(^(Composite | Ordered)).weakened(Unordered, unknownPosition)
}

func (f *frame) lookUp(receiver Value) Value {
	entry := receiver.only(dataKinds | Unordered | Element | Thread | Pending | Indexed)
	order, _ := receiver.Find(Unordered)
	switch args := f.method.Args(f.op); {
	case order.Has(Rows) && !f.link().Has(ir.Positional):
		return entry // A column of the current row.
	case receiver.Has(Hashed) && !receiver.Has(Unordered), len(args) != 1, args[0] != ir.None && f.method.LinkAt(args[0]).Has(ir.Textual):
		if order.Has(Picked) {
			return entry
		}
		return entry.weakened(Unordered, firstOfSeveral)
	case f.link().Has(ir.Positional):
		return f.pickAt(entry.merge(receiver, Ordered|Composite|filled, 1), args[0]).only(^filled)
	}
	return entry
}

func (f *frame) ignoreOrder(receiver, args, input Value) Value {
	link := f.link()
	switch {
	case link.Has(ir.Searches) && args.Has(Composite) && (args.Has(ObjectText) || f.op.Target != ir.None && f.method.LinkAt(f.op.Target).Has(ir.Textual)):
		return f.compare(receiver)
	case link.Has(ir.Tolerates) && f.tracing:
		return f.marked(nil, Tolerant)
	case link.Has(ir.Reduces):
		return f.reduce(receiver, input.only(dataKinds))
	case link.Has(ir.Extreme):
		return orderedByTime(input.only(dataKinds))
	}
	return input.only(Clock|Elapsed|Zone|Random|Wrapped).weakened(Clock|Zone, shapeOfData)
}

// orderedByTime notes that files are put in the order of their timestamps, or objects in that of their making.
func orderedByTime(v Value) Value {
	if stamp, ok := v.Find(FileTime); ok {
		return v.concluded(FileTie, stamp)
	}
	if clock, _ := v.Find(Clock); clock.Has(stored) && !clock.Has(shifted|fine) && clock.Strength >= isATime {
		return v.concluded(ClockTie, clock)
	}
	return v
}

func (f *frame) sort(input Value) Value {
	if f.tracing || input.Has(Unordered|Hashed) {
		f.record(library.Sorts, input)
	}
	result := orderedByTime(input.only(dataKinds &^ Interleaved)).with(Mark{Kind: Ordered, Strength: 1, Notes: sortedBy})
	if f.link().Has(ir.SortsInPlace) {
		sorted := func(v Value) Value {
			return v.only(^(Hashed | Unordered | Interleaved)).merge(result, Ordered|FileTie|ClockTie, 1)
		}
		f.update(f.op.Target, sorted)
		if args := f.method.Args(f.op); len(args) > 0 {
			f.update(args[0], sorted)
		}
	}
	return result
}

func (f *frame) view(receiver, args Value) Value {
	switch {
	case f.link().Has(ir.Collects) && args.Has(Hashed|Ordered):
		source, _ := receiver.Find(Unordered)
		if receiver.Has(Composite) {
			source.Entries = SeveralEntries
		}
		if order, ok := args.Find(Ordered); ok && !order.Has(sortedBy) {
			args = args.merge(receiver, Unordered, 1)
		}
		return args.changed(Hashed, func(m *Mark) { m.Entries = source.Entries }).merge(receiver, dataKinds, 1)
	case f.op.NumOperands > 0:
		return f.streamStep(receiver).merge(args, dataKinds|Hashed|Ordered|Unordered, 1)
	case f.op.Target == ir.None || f.method.LinkAt(f.op.Target).IsClass: // The values of an enumeration.
		return nil
	}
	return f.perhapsHashed(receiver)
}
