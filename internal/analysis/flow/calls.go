package flow

import (
	"strings"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
)

// How much of what is known about an argument is presumed of an unknown method's result.
const (
	dataThroughCall  = 0.8
	orderThroughCall = 0.5
)

func (f *frame) call() value {
	link, receiver := f.link(), f.target()
	switch {
	case receiver.has(mock):
		return receiver.only(1 << mock)
	case receiver.has(subject):
		return f.continueAssertion(receiver)
	}
	if helper := f.helper(link); helper != nil {
		return f.inline(helper)
	}
	result := f.apply(f.effect(link), receiver, f.operands())
	for _, callee := range link.Callees {
		result = f.applySummary(callee, receiver, result)
	}
	if len(link.Callees) == 0 && link.Declared == nil {
		result = f.unknownStatic(link, result)
	}
	if isScalar(link.Type.Name) {
		return result.only(dataKinds)
	}
	return result
}

func isScalar(typeName string) bool {
	switch typeName {
	case "void", "boolean", "int", "long", "double", "float":
		return true
	}
	return false
}

// effect refines a call's listed effect by what is known of its receiver and arguments.
func (f *frame) effect(link *ir.Link) library.Effect {
	receiver := f.target()
	switch effect := link.Effect; {
	case effect == library.Starts && receiver.has(thread),
		(effect == library.StartsAsync || f.name() == "execute") && receiver.has(thread):
		return library.Spawns
	case (effect == library.LooksUp || effect == library.Waits) && f.operands().has(duration):
		return library.WaitsBounded
	case effect == library.ExposesOrder && f.name() == "join" && receiver.has(thread):
		return library.WaitsBounded
	case effect == library.None && f.name() == "get" && receiver.has(pending):
		return library.Waits
	case effect == library.ReadsClock && (receiver.has(fixedClock) || f.operands().has(fixedClock) || f.usesCallersClock()):
		return library.UsesDates
	case effect == library.Sleeps && len(link.Callees) > 0 && f.followsCalls:
		return library.None // The project's own method sleeps only if its summary says so.
	case f.test == nil && effect >= library.Asserts:
		return library.None // The code under test checks its arguments under the same names.
	default:
		return effect
	}
}

// usesCallersClock recognises now(clock) in the code under test, which is real only if the test passes a real clock.
func (f *frame) usesCallersClock() bool {
	args := f.method.Args(f.op)
	return f.test == nil && len(args) == 1 && args[0] != ir.None &&
		f.method.Link(&f.method.Ops[args[0]]).Type.Name == "Clock" && !f.valueOf(args[0]).has(clock)
}

// helper returns the test code that a call runs, if it can be run in place.
func (f *frame) helper(link *ir.Link) *ir.Method {
	if f.test == nil || link.Declared == nil || f.depth >= maxInlineDepth {
		return nil
	}
	method := link.Declared
	if f.op.Kind == ir.Call && f.op.Target == ir.None {
		method = f.test.Class.Override(method)
	}
	if !method.Class.File.TestCode || method.Is(ir.Abstract) || f.inlined+len(method.Ops) > maxInlinedOps {
		return nil
	}
	for at := f.here(); at != nil; at = at.caller {
		if at.method == method {
			return nil
		}
	}
	return method
}

func (f *frame) inline(method *ir.Method) value {
	refs := f.method.Args(f.op)
	args := make([]value, len(refs))
	for i, ref := range refs {
		args[i] = f.valueOf(ref)
	}
	inner := frame{method: method, caller: f.here(), args: args, flags: f.allFlags(), depth: f.depth + 1}
	result := f.run(inner)
	if f.op.Kind == ir.New {
		result = result.merge(f.operands(), dataKinds, dataThroughCall)
		if f.link().Effect == library.MakesThread {
			result = f.apply(library.MakesThread, nil, result)
		}
	}
	return result
}

// passThrough is the result of a method about which nothing is known.
func passThrough(receiver, args value) value {
	result := receiver.only(dataKinds&^(1<<fixedPath)|1<<element|1<<order|1<<serialized|1<<objectText|1<<composite|1<<pending|1<<fixedClock).
		merge(receiver, partKinds|1<<hashed, orderThroughCall).
		merge(args, dataKinds&^(1<<fixedPath|1<<portNumber), dataThroughCall).
		merge(args, 1<<serialized|1<<element, dataThroughCall)
	return result.merge(args, 1<<hashed|1<<order, orderThroughCall)
}

// unknownStatic guesses, from its name, at a static method of a class that was not given.
func (f *frame) unknownStatic(link *ir.Link, result value) value {
	if f.op.Target == ir.None || f.table.Knows(link.Owner) || !f.method.Link(&f.method.Ops[f.op.Target]).IsClass {
		return result
	}
	const guess = 0.6
	at := f.here()
	at.state = state{name: link.Owner}
	switch name := f.name(); {
	case link.Effect == library.Mutates && (strings.HasPrefix(name, "set") || strings.HasPrefix(name, "register")):
		f.access(writes, at.state, at, guess)
	case link.Effect == library.Resets:
		f.access(resets, at.state, at, guess)
	case f.op.NumOperands == 0 && isSingletonGetter(name):
		return result.with(mark{kind: shared, origin: at, strength: guess})
	}
	return result
}

func isSingletonGetter(name string) bool {
	switch name {
	case "getInstance", "instance", "getDefault", "getSingleton", "getGlobalInstance", "getContext", "getCurrent", "current", "get":
		return true
	}
	return false
}
