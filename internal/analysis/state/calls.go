package state

import (
	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
)

func (f *frame) call() value {
	receiver := f.target()
	if f.op.Kind == ir.Call && f.op.Target == ir.None && f.link.Declared != nil {
		receiver = f.receiver
	}
	if f.op.Flags&ir.Guarded == 0 {
		f.guards, f.missing = 0, 0 // The branch has ended, so a later handler is no part of it.
	}
	if s := f.conditions(); s != 0 {
		f.steer(s)
	}
	switch {
	case receiver.traits&isVerified != 0:
		f.verify(receiver, key(f.name()))
		return value{traits: isMock}
	case receiver.root != nil && receiver.root.kind == mockRoot:
		return f.callInterception(receiver)
	case receiver.traits&isMock != 0:
		return value{traits: isMock}
	case receiver.traits&isSubject != 0:
		return f.continueAssertion(receiver)
	}
	if f.test != nil && f.op.Kind == ir.New {
		f.wiring.addMade(f.link.Type.Class)
	}
	f.dereference(receiver)
	var result value
	if helper := f.helper(); helper != nil {
		result = f.inline(helper, receiver)
	} else if len(f.link.Callees) > 0 && f.followsCalls {
		result = f.callSummarised(receiver)
		if f.op.Target != ir.None {
			result.sway |= receiver.data &^ inputBits // Another object in its place may have other methods.
		}
	} else {
		result = f.callLibrary(receiver)
	}
	if len(f.intercepted) > 0 {
		result.origins = result.and(f.readInterception())
	}
	return result
}

// dereference notes a call on what is read from a static field that starts empty, with no check before it.
func (f *frame) dereference(receiver value) {
	if f.op.Target == ir.None || receiver.root == nil || receiver.root.kind != staticRoot || receiver.part != nil || receiver.inEntry || f.survey[receiver.root.field].initialised {
		return
	}
	unchecked := receiver.data & f.readsOf(receiver.place, true) &^ f.tested
	f.eachRead(unchecked, func(r *read) { r.needed = true })
}

// helper returns the test code that a call runs, if it can be run in place.
func (f *frame) helper() *ir.Method {
	method := f.link.Declared
	if f.test == nil || method == nil || f.depth >= maxInlineDepth {
		return nil
	}
	if f.op.Kind == ir.Call && f.op.Target == ir.None {
		method = f.test.Class.Override(method)
	}
	if !method.Class.File.TestCode || method.Is(ir.Abstract) || f.inlined+len(method.Ops) > maxInlinedOps || method == f.method {
		return nil
	}
	return method
}

func (f *frame) inline(method *ir.Method, receiver value) value {
	args := make([]value, f.op.NumOperands)
	for i := range args {
		args[i] = f.arg(i)
	}
	enter := func(method *ir.Method) value {
		return f.run(&frame{method: method, receiver: receiver, args: args, caller: f.here(), flags: f.flags | f.op.Flags, depth: f.depth + 1})
	}
	if f.op.Kind != ir.New {
		return enter(method)
	}
	if fields := method.Class.InstanceInit; fields != nil {
		enter(fields)
	}
	enter(method)
	return computed(f.operands().loosely())
}

// useOf falls back on a call's effect, so that a row which gives only that is heeded too.
func useOf(link *ir.Link) library.Use {
	switch {
	case link.Effect == library.GetsGlobal && link.Use != library.Unconfigures:
		return library.Consults
	case link.Effect == library.SetsGlobal && link.Use != library.Unconfigures:
		return library.Configures
	case link.Use != library.Unlisted:
		return link.Use
	case link.Effect == library.Appends:
		return library.Adds
	case link.Effect == library.Mutates:
		return library.Stores
	case link.Effect == library.Resets:
		return library.Empties
	}
	return library.Unlisted
}

func (f *frame) callLibrary(receiver value) value {
	if result, ok := f.callAssertion(); ok {
		return result
	}
	if result, ok := f.callResource(receiver); ok {
		return result
	}
	switch use := useOf(f.link); use {
	case library.Configures, library.Unconfigures, library.Consults:
		return f.callSetting(use)
	case library.Intercepts:
		return f.intercept()
	case library.ResetsMock:
		f.resetMocks()
	case library.NamesField, library.GetsField, library.SetsField:
		return f.reflect()
	case library.OpensDatabase:
		return f.openDatabase(receiver)
	case library.RunsSQL:
		return f.runSQL(receiver)
	case library.Inert:
		return computed(receiver.and(f.asLabel(f.operands())))
	default:
		return f.callObject(use, receiver)
	}
	return value{}
}

// callObject handles a library's method that looks into its receiver, changes it, or is not known.
func (f *frame) callObject(use library.Use, receiver value) value {
	switch {
	case f.link.Effect == library.Mocks:
		if class := f.arg(0).constant; class != nil && class.kind == ir.ClassLiteral {
			f.wiring.addMocked(ir.SimpleName(class.text))
		}
		return value{origins: f.asDouble(), traits: isMock}
	case f.link.Effect == library.SetsZone:
		return f.overrideSettings(receiver)
	case f.op.Kind == ir.New && f.op.NumOperands == 0:
		return value{traits: isFresh}
	case f.op.Target == ir.None:
		return f.unknownResult(receiver)
	}
	owner := f.method.LinkAt(f.op.Target).Type
	if result, ok := f.callGenerated(owner.Class, receiver); ok {
		return result
	}
	if service := f.dialect().Service(owner); service.Name != "" && !service.IsDatabase {
		receiver = value{place: place{root: f.root(root{kind: serviceRoot, name: service.Name})}}
	} else if f.onForeignClass(f.op) && f.sharesStatically(use) {
		receiver = f.foreignClass(f.link.Owner)
		if f.link.Has(ir.ReturnsSingleton) {
			return receiver
		}
	}
	switch use {
	case library.Finds:
		if bean, ok := f.lookUpBean(receiver); ok {
			return bean
		}
		return entryOf(receiver, f.readContents(receiver, f.soughtKey(receiver)).and(f.operands().loosely()))
	case library.Holds:
		return value{place: receiver.place, origins: f.readContents(receiver, held)}
	case library.Lists:
		return entryOf(receiver, f.readContents(receiver, contents))
	case library.Stores, library.Replaces, library.Adds, library.Counts, library.Fills, library.Removes, library.Empties:
		return f.changeObject(use, receiver)
	}
	if property := f.dialect().Property(f.name()); property != "" && f.op.NumOperands == 0 && receiver.root != nil && receiver.traits&isName == 0 {
		return entryOf(receiver, f.readContents(receiver, key(property)))
	}
	return f.unknownResult(receiver)
}

// lookUpBean handles a container that is asked for the object of a class.
func (f *frame) lookUpBean(container value) (bean value, ok bool) {
	class := f.lastArg().constant
	if container.root == nil || container.root.kind != beanRoot || class == nil || class.kind != ir.ClassLiteral {
		return value{}, false
	}
	t := ir.Type{Name: ir.SimpleName(class.text), Class: f.program.FindClass(f.method.Class, class.text)}
	return value{place: f.bean(container.root.container, t, f.dialect())}, true
}

// soughtKey returns the entry that a look-up names: with its first argument or, in a service, with the first literal.
func (f *frame) soughtKey(in value) key {
	for i := 0; i < int(f.op.NumOperands) && in.root != nil && in.root.kind == serviceRoot; i++ {
		if k := f.asKey(f.arg(i)); k.isLiteral() {
			return k
		}
	}
	return f.asKey(f.arg(0))
}

// sharesStatically guesses, from its name, whether a static method of a class that was not given keeps state.
func (f *frame) sharesStatically(use library.Use) bool {
	switch f.op.NumOperands {
	case 0:
		return f.link.Has(ir.ReturnsSingleton) || use == library.Empties || f.dialect().Property(f.name()) != ""
	case 1:
		return use == library.Stores || use == library.Adds || use == library.Removes
	}
	return false
}

// callGenerated handles an accessor of one of the program's classes that a tool generates.
func (f *frame) callGenerated(class *ir.Class, receiver value) (result value, ok bool) {
	if class == nil || f.link.Declared != nil || f.op.NumOperands > 1 {
		return value{}, false
	}
	field := class.Field(f.dialect().Property(f.name()))
	switch {
	case field == nil:
		return value{}, false
	case f.op.NumOperands == 0:
		return f.load(receiver, field), true
	}
	f.store(receiver, field, f.arg(0))
	return receiver, true
}

// unknownResult is made from the receiver and the arguments, and may depend on all that they hold.
func (f *frame) unknownResult(receiver value) value {
	result := value{origins: receiver.and(f.asLabel(f.operands())), expects: expectationOf(f.link.Use)}
	if receiver.traits&isName != 0 {
		receiver.origins = result.origins
		return receiver
	}
	if receiver.isShared() && receiver.root.kind != serviceRoot && f.link.Use != library.Releases {
		result.sway |= f.readContents(receiver, contents).all()
	}
	for i := range int(f.op.NumOperands) {
		switch arg := f.arg(i); {
		case arg.root != nil && arg.root.kind == inputRoot && f.link.Owner == ir.Global: // A built-in function, such as len.
			result.origins = result.and(f.readContents(arg, contents))
		case !arg.isShared():
			if f.op.Target == ir.None || f.link.Has(ir.Compares) {
				result.expects = max(result.expects, arg.expectation())
			}
		case arg.root.kind == mockRoot: // Whatever takes it is trusted to close it.
			f.release(arg)
		case f.op.Target == ir.None || f.method.LinkAt(f.op.Target).IsClass || f.link.Effect == library.Serializes:
			result.origins = result.and(f.readContents(arg, contents))
		}
	}
	if f.link.Effect == library.Views && receiver.root == nil && f.op.NumOperands == 1 {
		result.place = f.arg(0).place
	}
	return result
}

func (f *frame) changeObject(use library.Use, object value) value {
	given, entry := f.lastArg(), f.asKey(f.arg(0))
	given.origins = f.operands()
	if given.root != nil && given.root.kind == mockRoot {
		f.release(given)
	}
	if object.root == nil || object.traits&isName != 0 {
		given.sway |= f.conditions() &^ inputBits
		if use == library.Stores && object.data&^inputBits != 0 { // What a calendar is given in the default zone, it gives back in that zone.
			f.eachRead(object.data&f.defaults(), func(r *read) { r.twice = true })
		}
		if given.all() != 0 {
			f.update(f.op.Target, func(v *value) { v.origins = v.and(given.origins) })
		}
		object.origins, object.traits = object.and(given.origins), object.traits&^isFresh
		return object
	}
	result := computed(object.origins)
	var how change
	switch use {
	case library.Stores:
		if property := f.dialect().Property(f.name()); f.op.NumOperands == 1 && property != "" {
			entry = key(property)
		} else if !entry.isLiteral() && entry.input() == 0 && f.keyFields[entry] == nil {
			how = adds
		}
	case library.Replaces:
		entry = contents
	case library.Adds:
		how = adds
	case library.Counts:
		how, entry = counts, contents
		result.origins = f.readContents(object, contents)
	case library.Fills:
		how, result = fills, entryOf(object, f.readContents(object, entry).and(given.origins))
		if given.isParameter() {
			how = adds
		}
	case library.Removes:
		how = removes
	default:
		how, entry = restores, contents
	}
	// The name of a method that the program declares is only a hint, unless it is a database's.
	object.inEntry = object.inEntry || f.link.Declared != nil && object.root.kind != databaseRoot && object.root.kind != inputRoot
	if object.inEntry && how != restores {
		entry = anEntry
	}
	f.ownWrite(object.place, entry, how, given)
	return result
}
