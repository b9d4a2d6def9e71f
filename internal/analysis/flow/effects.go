package flow

import (
	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
)

// apply performs a library method's effect and returns its result.
func (f *frame) apply(effect library.Effect, receiver, args Value) Value {
	if effect == library.None {
		return f.unknownCall(receiver, args)
	}
	input := receiver.merge(args, allKinds, 1)
	if result, ok := f.applyToCollection(effect, receiver, args, input); ok {
		return result
	}
	if effect == library.Seeds && args.Has(Clock|Random) {
		effect, input = library.Randomizes, nil
	}
	if effect == library.Offloads {
		return f.offload(input)
	}
	if effect == library.Waits && f.link().Has(ir.RunsEach) { // It runs all the tasks in a collection, and waits for them.
		f.record(library.Spawns, input)
	}
	f.record(effect, input)
	if effect == library.MakesThread {
		at := f.here()
		f.recordTasks(effect)
		return f.keptBy(effect, input).with(Mark{Kind: Thread, Strength: 1, Notes: notesOfMaking(at)})
	}
	if kind, ok := marksResult[effect]; ok {
		if effect == library.Randomizes && f.link().Has(ir.Shuffles) && f.op.NumOperands > 0 {
			f.update(f.method.Args(f.op)[0], func(v Value) Value { return f.marked(v, Random) })
		}
		if effect == library.Spawns || effect == library.StartsAsync {
			f.recordTasks(effect)
		}
		if effect == library.Spawns {
			return f.marked(f.keptBy(effect, input), kind).noted(Pending, running)
		}
		return f.marked(f.keptBy(effect, input), kind)
	}
	switch effect {
	case library.Mocks:
		return f.marked(nil, Mock)
	case library.FixesClock:
		f.update(f.op.Target, func(v Value) Value { return v.only(^Clock).merge(args, Clock|Instant, 1) })
		return f.marked(args.only(Clock), FixedClock)
	case library.SetsZone:
		f.update(f.op.Target, func(v Value) Value { return v.only(^Zone) })
		return receiver.only(^Zone)
	case library.Seeds:
		f.update(f.op.Target, func(v Value) Value { return v.only(^Random) })
		return nil
	case library.RunsProcess:
		return f.marked(passThrough(receiver, args), Thread)
	case library.NamesFile:
		return input.only(dataKinds)
	case library.Serializes:
		return f.serialize(input)
	case library.ParsesStructure:
		return f.parse(input)
	case library.UsesDatabase:
		return rows(input, passThrough(receiver, args))
	case library.ListsRows:
		return passThrough(receiver, args).with(Mark{Kind: Unordered, Strength: declaredHashed, Origin: f.here(), Notes: Rows})
	case library.UsesDates:
		return f.dates(receiver, args)
	case library.GetsGlobal, library.MakesTemporary:
		return nil
	case library.Asserts, library.AssertsEqual, library.AssertsOrder, library.AssertsAnyOrder, library.AssertsThat:
		return f.assert(effect)
	case library.Verifies:
		return f.marked(nil, Mock)
	}
	return passThrough(receiver, args)
}
