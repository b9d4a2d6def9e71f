package flow

import (
	"slices"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
)

func (t *Trace) newWork(start *Event, position int) Work {
	w := Work{Start: start, position: position, task: footprint{Analysis: t.run.Analysis}}
	at := start.At.Innermost()
	in := &Site{method: at.method, caller: at.caller}
	if start.InCallee {
		in.caller = start.At
		for in.caller.inner != at {
			in.caller = in.caller.inner.calledBy(in.caller)
		}
	}
	w.addCode(in, at.op, ir.MaxAliases)
	if len(w.code) == 0 { // The threads or tasks were made in one place, and are started in another.
		for i := range at.method.Ops[:at.index] {
			if op := &at.method.Ops[i]; op.Kind == ir.New && at.method.Link(op).Effect == library.MakesThread {
				w.addCode(in, op, 1)
			} else if op.Kind == ir.Call && at.method.Link(op).Effect == library.Appends && at.Link().Has(ir.RunsEach) {
				w.addCode(in, op, 2)
			}
		}
	}
	for _, s := range w.code {
		w.task.scan(s)
	}
	if w.task.callsBack {
		t.addCallbacks(&w)
	}
	w.Changes, w.Gated = w.task.changes, w.task.waits
	return w
}

// calledBy returns a site of a summary as one that a call has led to.
func (s *Site) calledBy(call *Site) *Site {
	reached := *s
	reached.caller = call
	return &reached
}

// entryAt stands for the unseen call that runs a method of an object. It lies where the object is made, and passes no arguments.
func entryAt(in *Site, made *ir.Op) *Site {
	entry := *made
	entry.NumOperands = 0
	return &Site{method: in.method, op: &entry, caller: in.caller}
}

// addCode finds the task of a call: its lambdas, those of the chain that it ends, and the objects that can be run.
func (w *Work) addCode(in *Site, op *ir.Op, depth int) {
	if op == nil || depth == 0 {
		return
	}
	link := in.method.Link(op)
	if op.Kind == ir.New && link.Type.Class != nil {
		for _, method := range link.Type.Class.Methods {
			if len(method.Parameters) == 0 && in.File().Dialect.MemberTraits(method.Name)&ir.CallsBack != 0 {
				s := whole(method, entryAt(in, op))
				s.own = op.Flags&ir.InLoop != 0 || w.Start.Flags&ir.InLoop == 0
				w.code = append(w.code, s)
			}
		}
		return
	}
	if link.Declared != nil && link.Declared.Is(ir.Asynchronous) {
		w.code = append(w.code, whole(link.Declared, &Site{method: in.method, op: op, caller: in.caller}))
		return
	}
	if op.Kind != ir.New && op.Kind != ir.Call {
		return
	}
	for _, ref := range in.method.Args(op) {
		if lambda := lambdaOf(in.method, ref); lambda != ir.None {
			w.code = append(w.code, stretch{in: in, from: in.method.Ops[lambda].Target, upTo: lambda})
		} else if source := in.method.Source(ref); source != nil && source.Kind == ir.Parameter {
			w.task.callsBack = true
		} else {
			w.addCode(in, source, depth-1)
		}
	}
	if w.Start.Circumstances&Trailing == 0 {
		if lambda := lambdaOf(in.method, op.Target); lambda != ir.None { // A thread of an anonymous class.
			w.code = append(w.code, stretch{in: in, from: in.method.Ops[lambda].Target, upTo: lambda})
		}
		w.addCode(in, in.method.Source(op.Target), depth-1)
	}
}

// addCallbacks presumes that the functions and listeners that the test has given away are what the task calls.
func (t *Trace) addCallbacks(w *Work) {
	w.task.inCallback = true
	start, called := w.Start.At.Outermost(), slices.Clone(w.task.calls)
	for _, method := range append(slices.Clip(t.Test.Fixtures.BeforeEach), start.method) {
		in, ops := &Site{method: method}, method.Ops
		if method == start.method {
			ops = ops[:start.index+1]
		}
		for i := range ops[:min(len(ops), maxInlinedOps)] {
			op := &ops[i]
			link := method.Link(op)
			if op.Kind == ir.New && link.Type.Class != nil && link.Type.Class.File.TestCode {
				for _, listener := range link.Type.Class.Methods {
					if slices.Contains(called, listener.Name) {
						w.task.scan(whole(listener, entryAt(in, op)))
					}
				}
			}
			if link.Declared == nil && link.Type.Class == nil && op.Kind != ir.Write || link.Effect.IsAssertion() {
				continue
			}
			for _, ref := range append(slices.Clip(method.Args(op)), op.Target) {
				if lambda := lambdaOf(method, ref); lambda != ir.None && !w.runs(method, lambda-1) {
					s := stretch{in: in, from: ops[lambda].Target, upTo: lambda}
					w.code = append(w.code, s)
					w.task.scan(s)
				}
			}
		}
	}
}

// runs reports whether an operation is part of the task's own code.
func (w *Work) runs(method *ir.Method, ref ir.Ref) bool {
	return slices.ContainsFunc(w.code, func(s stretch) bool { return s.in.method == method && s.from <= ref && ref < s.upTo })
}

func (t *Trace) isInTask(e *Event) bool {
	for at := e.At; at != nil && e.Flags&ir.Deferred != 0; at = at.caller {
		if slices.ContainsFunc(t.works, func(w Work) bool { return w.runs(at.method, at.index) }) {
			return true
		}
	}
	return false
}
