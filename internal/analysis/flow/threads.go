package flow

import (
	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
)

// Effects that only the analysis gives, for operations inside a lambda that runs on another thread.
const (
	unsafeWrite = library.NumEffects + iota
	numEvents
)

// recordUnsafeWrite notes a lambda's change to a plain collection that was made outside it.
func (f *frame) recordUnsafeWrite(receiver value) {
	made := source(f.method, f.op.Target)
	if made == nil || made.Kind != ir.New || made.Flags&ir.Deferred != 0 || receiver.has(threadSafe) {
		return
	}
	switch f.method.Link(made).Type.Name {
	case "ArrayList", "LinkedList", "ArrayDeque", "HashMap", "HashSet", "LinkedHashMap", "LinkedHashSet", "TreeMap", "TreeSet", "StringBuilder":
		f.record(unsafeWrite, nil)
	}
}

// markConcurrent reports what the lambdas given to the current call do on the other thread.
func (f *frame) markConcurrent(effect library.Effect) {
	if f.report == nil {
		return
	}
	for _, ref := range f.method.Args(f.op) {
		f.checkTask(f.lambdaOf(ref), effect)
	}
}

// lambdaOf returns the Lambda operation behind a value, or None.
func (f *frame) lambdaOf(ref ir.Ref) ir.Ref {
	for steps := 0; ref != ir.None && steps < maxAliases; steps++ {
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

// maxTaskEvents bounds the look back from a call to the events of its lambda.
const maxTaskEvents = 200

func (f *frame) checkTask(lambda ir.Ref, effect library.Effect) {
	if lambda == ir.None {
		return
	}
	first := f.method.Ops[lambda].Target
	for _, e := range f.events[max(len(f.events)-maxTaskEvents, 0):] {
		if e.at.method != f.method || e.at.index < first || e.at.index >= lambda {
			continue
		}
		if e.effect == unsafeWrite {
			f.found(unsynchronizedWrite, e.at, e.strength, e.phase, nil)
		} else if isAssertion(e.effect) && effect != library.StartsAsync {
			f.found(assertionInThread, e.at, e.strength, e.phase, nil)
		}
	}
}

func isAssertion(effect library.Effect) bool {
	return library.Asserts <= effect && effect <= library.Verifies
}
