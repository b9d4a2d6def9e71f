package flow

import (
	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
)

func (f *frame) call() Value {
	link, receiver := f.link(), f.target()
	switch {
	case receiver.Has(Mock):
		return f.callMock(receiver)
	case receiver.Has(Subject):
		return f.continueAssertion(receiver)
	}
	if helper := f.helper(link); helper != nil {
		return f.inline(helper)
	}
	result := f.apply(f.effect(link), receiver, f.operands())
	for _, callee := range link.Callees {
		result = f.applySummary(callee, result)
	}
	result = f.countEntries(receiver, f.declaredRows(link.Declared, result))
	result = f.timeOfCall(link, receiver, result).merge(f.progress(receiver), allKinds, 1)
	if link.Has(ir.Explains) && f.tracing {
		result = result.merge(f.thrown, allKinds, 1)
	}
	if link.Has(ir.Scalar) && !result.Has(Matched) {
		return result.only(dataKinds | verdicts | Indexed | Tolerant)
	}
	return result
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
