package flow

import (
	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
)

// recordPlainChange notes a lambda's change to a plain collection that was made outside it.
func (f *frame) recordPlainChange(receiver Value) {
	made := f.method.Source(f.op.Target)
	if made == nil || made.Kind != ir.New || made.Flags&ir.Deferred != 0 || receiver.Has(ThreadSafe) {
		return
	}
	if f.method.Link(made).Has(ir.PlainCollection) {
		f.record(ChangesPlainCollection, Value{{Kind: Plain, Strength: 1, Origin: &Site{method: f.method, op: made}}})
	}
}

// recordTasks notes what the lambdas given to the current call do on the other thread.
func (f *frame) recordTasks(start library.Effect) {
	if !f.tracing {
		return
	}
	for _, ref := range f.method.Args(f.op) {
		if lambda := f.lambdaOf(ref); lambda != ir.None {
			f.tasks = append(f.tasks, Task{Start: start, Events: f.eventsOf(lambda), AssertionsBefore: len(f.assertions)})
		}
	}
}

// lambdaOf returns the Lambda operation behind a value, or None.
func (f *frame) lambdaOf(ref ir.Ref) ir.Ref {
	for steps := 0; ref != ir.None && steps < ir.MaxAliases; steps++ {
		switch op := &f.method.Ops[ref]; {
		case op.Kind == ir.Lambda:
			return ref
		case op.Kind != ir.Local:
			return ir.None
		case op.NumOperands == 1 && f.method.Ops[f.method.Args(op)[0]].Kind == ir.Lambda: // An anonymous class.
			return f.method.Args(op)[0]
		default:
			ref = op.Target
		}
	}
	return ir.None
}

// maxTaskEvents bounds the look back from a call to the events of its lambda, which
// keeps a test with many tasks linear. It is a judgement, at far more than a task has.
const maxTaskEvents = 200

func (f *frame) eventsOf(lambda ir.Ref) (events []Event) {
	first := f.method.Ops[lambda].Target
	for _, e := range f.events[max(len(f.events)-maxTaskEvents, 0):] {
		if e.At.method == f.method && first <= e.At.index && e.At.index < lambda {
			events = append(events, e)
		}
	}
	return events
}
