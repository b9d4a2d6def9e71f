package flow

import (
	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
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
	if effect == library.None {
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
	if f.op.Kind == ir.New || f.name() == "create" || f.name() == "newBuilder" || f.name() == "url" || f.name() == "uri" {
		result = result.merge(args, 1<<remoteAddress|1<<portNumber, 1)
	}
	return result
}

func (f *frame) serialize(input value) value {
	result := f.marked(input.only(dataKinds&^(1<<fixedPath)|1<<hashed|1<<order).turned(1<<hashed, order), serialized)
	// Many serialisers write into an argument instead of returning the text.
	for _, ref := range f.method.Args(f.op) {
		if made := source(f.method, ref); made != nil && made.Kind == ir.New && isTextSink(f.method.Link(made).Type.Name) {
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
	if args := f.method.Args(f.op); len(args) > 0 && (first == ir.None || f.method.Link(&f.method.Ops[first]).IsClass) {
		first = args[0]
	}
	if !f.valueOf(first).has(fixedPath) || input.has(random) || input.has(clock) {
		return input.only(dataKinds &^ (1 << fixedPath))
	}
	return input.only(dataKinds)
}
