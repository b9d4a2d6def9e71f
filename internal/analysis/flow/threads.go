package flow

import (
	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
)

// circumstances says what is known of the current call, which has an effect.
func (f *frame) circumstances(effect library.Effect, input Value) (known Circumstances) {
	link := f.link()
	switch effect {
	case library.WaitsBounded:
		return f.waitCircumstances()
	case library.Spawns:
		pool, _ := input.Find(Thread)
		if pool.Has(oneThread) {
			known |= OneAtATime
		}
		if input.Has(Parallel) {
			known |= Awaited | ForEachElement
		}
		if link.Has(ir.Trails) {
			known |= Trailing | OnStream
		}
		if input.Has(Offloaded) {
			known |= OnStream
		}
		if pool.Strength >= storedData || known&(OnStream|ForEachElement) != 0 || f.op.Target != ir.None && f.method.LinkAt(f.op.Target).IsClass && f.op.NumOperands == 1 {
			known |= OnRealThread
		}
	}
	return known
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

func (f *frame) lambdaOf(ref ir.Ref) ir.Ref { return lambdaOf(f.method, ref) }

// lambdaOf returns the Lambda operation behind a value, or None.
func lambdaOf(method *ir.Method, ref ir.Ref) ir.Ref {
	for steps := 0; ref != ir.None && steps < ir.MaxAliases; steps++ {
		switch op := &method.Ops[ref]; {
		case op.Kind == ir.Lambda:
			return ref
		case op.Kind != ir.Local:
			return ir.None
		case op.NumOperands == 1 && method.Ops[method.Args(op)[0]].Kind == ir.Lambda: // An anonymous class.
			return method.Args(op)[0]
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
