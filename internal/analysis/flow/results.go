package flow

import (
	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
)

// effect refines a call's listed effect by what is known of its receiver and arguments.
func (f *frame) effect(link *ir.Link) library.Effect {
	receiver := f.target()
	effect := link.Effect
	if link.Has(ir.DependsOnArguments) {
		effect = f.dialect().Refine(f.method, f.op, effect)
	}
	switch {
	case effect == library.Starts && receiver.Has(Thread),
		(effect == library.StartsAsync || link.Has(ir.RunsTask)) && receiver.Has(Thread),
		f.startsOnStream(link, receiver), f.trailsFuture(link, receiver), f.runsElsewhere(link):
		return library.Spawns
	case (effect == library.LooksUp || effect == library.Waits || link.Has(ir.SetsLimit)) && f.operands().Has(Duration):
		return library.WaitsBounded
	case effect == library.ExposesOrder && link.Has(ir.JoinsThread) && (receiver.Has(Thread) || f.operands().Has(Duration)):
		return library.WaitsBounded
	case effect == library.Verifies && f.op.NumOperands == 0, effect == library.None && link.Has(ir.AwaitsResult) && receiver.Has(Pending|Thread):
		return library.Waits
	case effect == library.ReadsClock && (receiver.Has(FixedClock) || f.operands().Has(FixedClock) || f.usesCallersClock()):
		return library.UsesDates
	case f.isKnownBetter(link, effect):
		return library.None
	case f.test == nil && effect.IsAssertion():
		return library.None // The code under test checks its arguments under the same names.
	default:
		return effect
	}
}

// isKnownBetter recognises a method of the project that only its name gives an effect. Its summary says what it does.
func (f *frame) isKnownBetter(link *ir.Link, effect library.Effect) bool {
	if len(link.Callees) == 0 || !f.followsCalls {
		return false
	}
	if effect == library.UsesDefaultZone && f.op.Kind == ir.Call { // A subclass of a date overrides the method.
		return true
	}
	// A serialiser's own code is too deep to follow, unlike an object's method that writes it by hand.
	if effect != library.Sleeps && (f.op.Kind != ir.Call || effect != library.ReadsClock && (effect != library.Serializes || f.op.NumOperands > 0)) {
		return false
	}
	_, described := f.table.Find(link.Owner, f.name(), int(f.op.NumOperands))
	return !described
}

// usesCallersClock recognises now(clock) in the code under test, which is real only if the test passes a real clock.
func (f *frame) usesCallersClock() bool {
	args := f.method.Args(f.op)
	return f.test == nil && len(args) == 1 && args[0] != ir.None &&
		f.method.LinkAt(args[0]).Has(ir.TimeSource) && !f.valueOf(args[0]).Has(Clock)
}

// passThrough is the result of a method about which nothing is known.
func passThrough(receiver, args Value) Value {
	result := receiver.only(dataKinds|Element|Unordered|Serialized|ObjectText|Composite|Pending|FixedClock|Indexed|Tolerant|Parallel|Offloaded).
		merge(receiver, Hashed, orderThroughCall).
		merge(args, dataKinds, dataThroughCall).
		merge(args, Serialized|Element|Indexed|Offloaded, dataThroughCall)
	return result.merge(withOrder(args), Hashed|Unordered, orderThroughCall)
}

// marksResult lists effects whose result simply gains one mark.
var marksResult = map[library.Effect]Kinds{
	library.MakesDuration: Duration, library.MakesThread: Thread, library.Spawns: Pending, library.StartsAsync: Pending,
	library.ThreadSafe: ThreadSafe, library.ReadsClock: Clock, library.UsesDefaultZone: Zone, library.ReadsFileTime: FileTime,
	library.ReflectsOrder: Unordered, library.ListsDirectory: Unordered, library.Randomizes: Random,
	library.MakesSequence: Composite, library.MakesInstant: Instant, library.Parallelises: Parallel, library.Measures: Elapsed,
}

// keptBy returns the marks of its input that the result of one of the effects in marksResult keeps.
func (f *frame) keptBy(effect library.Effect, input Value) Value {
	const kept = dataKinds | Unordered | Element
	switch {
	case effect == library.ReadsClock, effect == library.Measures: // Each reading is a new one.
		return input.only(kept &^ Clock)
	case effect == library.MakesInstant && input.Has(Clock):
		return input.only(kept)
	case effect == library.Spawns, effect == library.StartsAsync:
		return input.only(kept | Offloaded)
	case effect == library.Parallelises:
		return input.Exposed(Hashed, Unordered).only(kept)
	case effect == library.ThreadSafe && f.op.Kind == ir.Call: // A wrapper has the order of what it wraps.
		return input.only(kept | Hashed | Ordered)
	case effect == library.ThreadSafe, f.link().Has(ir.Formats): // A copy, and text, take it on.
		return input.Exposed(Hashed, Unordered).only(kept)
	}
	return input.only(kept)
}

func (f *frame) unknownCall(receiver, args Value) Value {
	link := f.link()
	switch {
	case link.Has(ir.Compares | ir.Searches):
		return f.compare(receiver)
	case link.Has(ir.Formats):
		return passThrough(receiver, args).merge(args, Clock|Zone|Instant, 1)
	case args.Has(Pending|Thread) && f.tracing && f.op.Kind == ir.Call, receiver.Has(Thread) && link.Has(ir.Closes):
		f.record(HandsOverWork, nil)
	}
	f.handOver(args)
	result := passThrough(f.streamStep(receiver), args)
	if f.tracing && args.Has(ObjectText) && f.rewritesText() {
		return result.merge(args, ObjectText|Composite, dataThroughCall)
	}
	return result
}

// rewritesText recognises a helper that is given one text and may well return another, as one that swaps its quotes does.
func (f *frame) rewritesText() bool {
	link := f.link()
	isStatic := f.op.Target == ir.None || f.method.LinkAt(f.op.Target).IsClass
	return f.op.Kind == ir.Call && f.op.NumOperands == 1 && isStatic && (link.Has(ir.Textual) || link.Declared == nil && f.op.Target == ir.None)
}
