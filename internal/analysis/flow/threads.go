package flow

import (
	"slices"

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
		if input.Has(Parallel) || link.Has(ir.RunsEach) {
			known |= Awaited | ForEachElement
		}
		if link.Has(ir.Periodic) {
			return known // It runs again and again, and tests seldom depend on any one run.
		}
		if f.runsElsewhere(link) {
			known |= ByFramework
		}
		if link.Has(ir.Trails) || link.Effect == library.StartsAsync && f.trailsFuture(link, f.target()) {
			known |= Trailing | ByFramework
		}
		if input.Has(Offloaded) {
			known |= ByFramework
		}
		if pool.Strength >= storedData || known&(ByFramework|ForEachElement) != 0 && (f.test != nil || !f.runsElsewhere(link)) || f.op.Target != ir.None && f.method.LinkAt(f.op.Target).IsClass && f.op.NumOperands == 1 {
			known |= OnRealThread
		}
	}
	return known
}

// trailsFuture recognises a callback on running work whose own future is dropped. Whoever waits for the work does not wait for it.
func (f *frame) trailsFuture(link *ir.Link, receiver Value) bool {
	if work, _ := receiver.Find(Pending); link.Effect != library.StartsAsync || !work.Has(running) || f.op.NumOperands == 0 {
		return false
	}
	rest := f.method.Ops[f.index+1:]
	return !slices.ContainsFunc(rest[:min(len(rest), maxOutcomeOps)], func(op ir.Op) bool {
		return op.Kind != ir.Lambda && op.Target == f.index || slices.Contains(f.method.Args(&op), f.index)
	})
}

// runsElsewhere recognises a call that a container intercepts, to run it on a pool.
func (f *frame) runsElsewhere(link *ir.Link) bool {
	if link.Declared == nil || !link.Declared.Is(ir.Asynchronous) || f.op.Target == ir.None {
		return false
	}
	bean := f.method.LinkAt(f.op.Target).Field
	return bean != nil && (bean.Injected || f.test == nil)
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
