package hazard

import (
	"neuroflake/internal/library"
	"neuroflake/internal/program"
)

// marksResult lists effects whose result simply gains one mark.
var marksResult = map[library.Effect]markKind{
	library.MakesDuration: duration, library.MakesThread: thread, library.Spawns: pending, library.StartsAsync: pending,
	library.ThreadSafe: threadSafe, library.ReadsClock: clock, library.UsesDefaultZone: zone, library.ReadsFileTime: fileTime,
	library.ReflectsOrder: order, library.ListsDirectory: order, library.MakesTemporary: temporary, library.Randomizes: random,
	library.MakesSequence: composite,
}

// apply performs a library method's effect and returns its result.
func (f *frame) apply(effect library.Effect, receiver, args value) value {
	if effect == library.None || effect == library.Pure {
		return f.unknownCall(receiver, args)
	}
	input := receiver.merge(args, allKinds, 1)
	if result, ok := f.applyToCollection(effect, receiver, args, input); ok {
		return result
	}
	if effect == library.Seeds && (args.has(clock) || args.has(random)) {
		effect, input = library.Randomizes, nil
	}
	f.record(effect, input)
	if kind, ok := marksResult[effect]; ok {
		if effect == library.Randomizes && f.name() == "shuffle" && f.op.NumOperands > 0 {
			f.update(f.method.Args(f.op)[0], func(v value) value { return f.marked(v, random) })
		}
		if effect == library.Spawns || effect == library.MakesThread || effect == library.StartsAsync {
			f.markConcurrent(effect)
		}
		return f.marked(input.only(dataKinds&^(1<<fixedPath)|1<<order|1<<element), kind)
	}
	switch effect {
	case library.Mocks:
		return f.marked(nil, mock)
	case library.FixesClock:
		f.update(f.op.Target, func(v value) value { return v.only(^kinds(1<<clock)).merge(args, 1<<clock, 1) })
		return f.marked(args.only(1<<clock), fixedClock)
	case library.SetsZone:
		f.update(f.op.Target, func(v value) value { return v.only(^kinds(1 << zone)) })
		return receiver.only(^kinds(1 << zone))
	case library.Seeds:
		f.update(f.op.Target, func(v value) value { return v.only(^kinds(1 << random)) })
		return nil
	case library.NamesFile:
		return f.fileName(input)
	case library.Serializes:
		return f.serialize(input)
	case library.ParsesStructure:
		return input.only(dataKinds)
	case library.SetsGlobal:
		f.access(writes, f.global(), f.here(), 1)
	case library.GetsGlobal:
		setting := f.global()
		f.access(reads, setting, f.here(), 1)
		if isFolderProperty(setting.name) {
			return f.marked(nil, fixedPath)
		}
		return nil
	case library.Asserts, library.AssertsEqual, library.AssertsOrder, library.AssertsAnyOrder, library.AssertsThat:
		return f.assert(effect, args)
	case library.Verifies:
		return f.marked(nil, mock)
	}
	return passThrough(receiver, args)
}

func (f *frame) unknownCall(receiver, args value) value {
	if name := f.name(); name == "equals" || name == "equalsIgnoreCase" || name == "deepEquals" {
		return receiver.merge(args, allKinds, 1).only(orderKinds&^(1<<hashed) | dataKinds)
	}
	result := passThrough(receiver, args)
	if f.op.Kind == program.New || f.name() == "create" || f.name() == "newBuilder" || f.name() == "url" || f.name() == "uri" {
		result = result.merge(args, 1<<remoteAddress|1<<portNumber, 1)
	}
	return result
}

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
		f.recordIteration(input)
		result = input.only(dataKinds|orderKinds|1<<ordered|1<<thread|1<<pending).turned(1<<hashed, order)
		if f.name() != "toString" {
			result = result.only(^kinds(1 << ordered))
		}
		if name := f.name(); f.op.Flags&program.InLoop != 0 && (name == "next" || name == "nextElement") {
			result = result.turned(1<<order, element)
		}
		return result, true
	case library.IgnoresOrder:
		return input.only(1<<clock | 1<<elapsed | 1<<zone | 1<<random), true
	case library.LooksUp:
		return receiver.only(dataKinds|1<<order|1<<element|1<<thread|1<<pending).merge(receiver, partKinds, dataThroughCall), true
	case library.Appends, library.Mutates, library.Resets:
		return f.change(effect, receiver, args), true
	}
	return nil, false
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
	case f.op.Target == program.None || f.method.Link(&f.method.Ops[f.op.Target]).IsClass: // An enum's values().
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
	if f.op.Flags&program.Deferred != 0 && f.test != nil {
		f.recordUnsafeWrite(receiver)
	}
	stored := args.only(dataKinds&^(1<<fixedPath|1<<portNumber) | 1<<thread | 1<<pending)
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

func (f *frame) serialize(input value) value {
	result := f.marked(input.only(dataKinds&^(1<<fixedPath)|1<<hashed|1<<order).turned(1<<hashed, order), serialized)
	// Many serialisers write into an argument instead of returning the text.
	for _, ref := range f.method.Args(f.op) {
		if made := source(f.method, ref); made != nil && made.Kind == program.New && isTextSink(f.method.Link(made).Type.Name) {
			f.update(ref, func(v value) value { return v.merge(result, allKinds, 1) })
		}
	}
	return result
}

func isFolderProperty(name string) bool {
	return name == "system property java.io.tmpdir" || name == "system property user.dir" || name == "system property user.home"
}

func isTextSink(class string) bool {
	return class == "StringWriter" || class == "ByteArrayOutputStream"
}

// fileName keeps fixedPath only for a path that is literal from its start.
func (f *frame) fileName(input value) value {
	first := f.op.Target
	if args := f.method.Args(f.op); len(args) > 0 && (first == program.None || f.method.Link(&f.method.Ops[first]).IsClass) {
		first = args[0]
	}
	if !f.valueOf(first).has(fixedPath) || input.has(random) || input.has(clock) {
		return input.only(dataKinds &^ (1 << fixedPath))
	}
	return input.only(dataKinds)
}
