package flow

import (
	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
)

func (f *frame) call() Value {
	link, receiver := f.link(), f.target()
	switch {
	case receiver.Has(Mock):
		return receiver.only(Mock)
	case receiver.Has(Subject):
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
	if link.Has(ir.Scalar) {
		return result.only(dataKinds)
	}
	return result
}

// effect refines a call's listed effect by what is known of its receiver and arguments.
func (f *frame) effect(link *ir.Link) library.Effect {
	receiver := f.target()
	effect := link.Effect
	if link.Has(ir.DependsOnArguments) {
		effect = f.dialect().Refine(f.method, f.op, effect)
	}
	switch {
	case effect == library.Starts && receiver.Has(Thread),
		(effect == library.StartsAsync || link.Has(ir.RunsTask)) && receiver.Has(Thread):
		return library.Spawns
	case (effect == library.LooksUp || effect == library.Waits) && f.operands().Has(Duration):
		return library.WaitsBounded
	case effect == library.ExposesOrder && link.Has(ir.JoinsThread) && receiver.Has(Thread):
		return library.WaitsBounded
	case effect == library.None && link.Has(ir.AwaitsResult) && receiver.Has(Pending):
		return library.Waits
	case effect == library.ReadsClock && (receiver.Has(FixedClock) || f.operands().Has(FixedClock) || f.usesCallersClock()):
		return library.UsesDates
	case effect == library.Sleeps && len(link.Callees) > 0 && f.followsCalls:
		return library.None // The project's own method sleeps only if its summary says so.
	case f.test == nil && effect.IsAssertion():
		return library.None // The code under test checks its arguments under the same names.
	default:
		return effect
	}
}

// usesCallersClock recognises now(clock) in the code under test, which is real only if the test passes a real clock.
func (f *frame) usesCallersClock() bool {
	args := f.method.Args(f.op)
	return f.test == nil && len(args) == 1 && args[0] != ir.None &&
		f.method.LinkAt(args[0]).Has(ir.TimeSource) && !f.valueOf(args[0]).Has(Clock)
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

func (f *frame) inline(method *ir.Method) Value {
	refs := f.method.Args(f.op)
	args := make([]Value, len(refs))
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
func passThrough(receiver, args Value) Value {
	result := receiver.only(dataKinds&^FixedPath|Element|Unordered|Serialized|ObjectText|Composite|Pending|FixedClock).
		merge(receiver, partKinds|Hashed, orderThroughCall).
		merge(args, dataKinds&^(FixedPath|PortNumber), dataThroughCall).
		merge(args, Serialized|Element, dataThroughCall)
	return result.merge(args, Hashed|Unordered, orderThroughCall)
}

// unknownStatic guesses, from its name, at a static method of a class that was not given.
func (f *frame) unknownStatic(link *ir.Link, result Value) Value {
	if f.op.Target == ir.None || f.table.Knows(link.Owner) && !link.OwnerIsNamesake || !f.method.LinkAt(f.op.Target).IsClass {
		return result
	}
	at := f.here()
	at.state = State{name: link.Owner}
	switch {
	case link.Effect == library.Mutates && link.Has(ir.Registers):
		f.access(Writes, at.state, at, guessedFromName)
	case link.Effect == library.Resets:
		f.access(Resets, at.state, at, guessedFromName)
	case f.op.NumOperands == 0 && link.Has(ir.ReturnsSingleton):
		return result.with(Mark{Kind: Shared, Origin: at, Strength: guessedFromName})
	}
	return result
}
