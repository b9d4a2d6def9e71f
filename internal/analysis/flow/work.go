package flow

import (
	"math"
	"slices"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
)

// Work is a task that runs beside the test's own thread, started by the test or by the code under test.
type Work struct {
	Start   *Event
	Changes []Change
	// Outrun is an assertion that looks at what the task does, or a connection to its port, before anything has waited for that, and with no sleep in between. It may be nil.
	Outrun *Event
	// Gated says that the task itself waits or sleeps, so that the test may control when it acts.
	Gated bool

	task     footprint
	code     []stretch
	position int // Of Start in the timeline.
	waited   int // The position of the first wait after it.
}

// MayAnswerAtOnce reports whether the code under test that starts the task has another way to its result: it can
// return before the start, or call back by itself. A test that does not wait is mostly a test of that way.
func (w *Work) MayAnswerAtOnce() bool {
	if !w.Start.InCallee {
		return false
	}
	start := w.Start.At.Innermost()
	for i := range start.method.Ops {
		op := &start.method.Ops[i]
		returns := op.Kind == ir.Return && ir.Ref(i) < start.index
		if op.Flags&(ir.Guarded|ir.Deferred) == ir.Guarded && (returns || op.Kind == ir.Call && start.method.Link(op).Has(ir.CallsBack)) {
			return true
		}
	}
	return false
}

// maxWorks and maxChecks bound the tasks of a test that are read, and the assertions after each. They are judgements.
const (
	maxWorks  = 16
	maxChecks = 16
)

// Works returns the tasks that the body starts. It reads their code on the first call.
func (t *Trace) Works() []Work {
	if !t.hasWorks {
		t.hasWorks = true
		if slices.ContainsFunc(t.run.events, func(e Event) bool { return e.Effect == library.Spawns }) {
			t.findWorks()
		}
	}
	return t.works
}

func (t *Trace) findWorks() {
	var timeline []*Event
	for e := range t.Events {
		if e.Phase == Body {
			timeline = append(timeline, e)
		}
	}
	slices.Reverse(timeline)
	for i, e := range timeline {
		if e.Effect == library.Spawns && len(t.works) < maxWorks {
			t.works = append(t.works, t.newWork(e, i))
		}
	}
	looks := map[*Event]*footprint{}
	for i := range t.works {
		t.follow(&t.works[i], timeline, looks)
	}
	for i := range t.works {
		t.findContention(&t.works[i], timeline)
	}
}

// follow goes through what the test does after it has started a task.
func (t *Trace) follow(w *Work, timeline []*Event, looks map[*Event]*footprint) {
	w.waited = len(timeline)
	if w.Start.Circumstances&Awaited != 0 {
		w.waited = w.position
	}
	// done is the turn up to which the test knows the task's changes to have been made.
	paused, checks, done := false, 0, 0
	if w.waited == w.position {
		done = math.MaxInt
	}
	for i := w.position + 1; i < len(timeline) && checks < maxChecks; i++ {
		e := timeline[i]
		switch {
		case t.isInTask(e):
		case e.waitsFor(w.Start):
			if e.Polls() && !e.InCallee && (i < w.waited || endsChainOf(e.At, timeline[w.waited].At)) {
				w.notePoll(t.looksAt(e, looks))
			}
			w.waited = min(w.waited, i)
			if !beginsPoll(e, timeline[i+1:]) {
				done = max(done, w.turnAwaited(t.looksAt(e, looks), e))
			}
		case e.Effect == library.Sleeps:
			paused = true
		case e.Effect == library.Locks && w.Gated && e.At.op.Kind == ir.Call && w.task.has(t.receiverOf(e)):
			w.Outrun = nil // The test holds the task back until here, so it has only checked that nothing has happened yet.
		case w.task.listens && e.Effect == library.Connects && e.At.Innermost().Link().Use == library.OpensConnection:
			if done == 0 && !paused && w.Outrun == nil && e.Flags&(ir.InLoop|ir.Deferred) == 0 {
				w.Outrun = e
			}
		case e.Effect.IsAssertion() && e.Flags&ir.Deferred == 0:
			checks++
			if w.noteAssertion(e, t.looksAt(e, looks), done) && !paused && w.Outrun == nil && (!e.Denies() || w.onlyClears(e)) {
				w.Outrun = e
			}
		}
	}
}

func (t *Trace) receiverOf(e *Event) object {
	o, _ := t.run.objectAt(e.At, e.At.op.Target)
	return o
}

// onlyClears reports whether the task takes away what an assertion looks at, and never puts it there.
func (w *Work) onlyClears(assertion *Event) (clears bool) {
	for i := range w.Changes {
		if change := &w.Changes[i]; change.Asserted == assertion {
			if clears = change.Clears; !clears {
				break
			}
		}
	}
	return clears
}

// beginsPoll recognises a wait that only begins a chain of calls, which ends in a poll.
func beginsPoll(wait *Event, later []*Event) bool {
	i := slices.IndexFunc(later[:min(len(later), maxTaskEvents)], (*Event).Polls)
	return i >= 0 && endsChainOf(later[i].At, wait.At)
}

// turnAwaited returns the turn of the last change that a wait looks at. A wait that is seen to look at none may be for the whole task.
func (w *Work) turnAwaited(looks *footprint, wait *Event) int {
	turn := 0
	for i := range w.Changes {
		if change := &w.Changes[i]; looks.has(change.object) {
			if change.Locked || change.At.op.Flags&ir.Guarded != 0 {
				return math.MaxInt
			}
			turn = max(turn, change.turn)
		}
	}
	if turn == 0 || wait.InCallee {
		return math.MaxInt
	}
	return turn
}

// endsChainOf reports whether a call is made on the result of another, directly or through further calls.
func endsChainOf(last, first *Site) bool {
	ref := last.index
	for ref > first.index && last.method.Ops[ref].Kind == ir.Call {
		ref = last.method.Ops[ref].Target
	}
	return last.method == first.method && ref == first.index
}

// waitsFor reports whether an event may be the wait for a task.
func (e *Event) waitsFor(start *Event) bool {
	if start.Circumstances&Trailing != 0 && (e.Effect == HandsOverWork || e.At.Innermost().Link().Has(ir.AwaitsSignal)) {
		return false
	}
	return e.Polls() || e.Effect == library.Waits || e.Effect == library.WaitsBounded || e.Effect == HandsOverWork
}

// looksAt returns what an assertion or a poll reads.
func (t *Trace) looksAt(e *Event, known map[*Event]*footprint) *footprint {
	if p := known[e]; p != nil {
		return p
	}
	p, at := &footprint{Analysis: t.run.Analysis}, e.At
	known[e] = p
	if e.Effect == library.Sleeps { // A loop that polls by hand.
		from := at.index
		for from > 0 && at.method.Ops[from-1].Flags&ir.Retried != 0 {
			from--
		}
		p.scan(stretch{in: at, from: from, upTo: at.index, depth: 1})
	}
	if isWait(e.Effect) {
		p.read(at, at.op.Target, false)
	}
	for _, ref := range at.method.Args(at.op) {
		p.slice(at, ref)
	}
	p.calls = nil
	if e.Effect == library.Verifies {
		rest := at.method.Ops[at.index:]
		if i := slices.IndexFunc(rest, func(op ir.Op) bool { return op.Kind == ir.Call && op.Target == at.index }); i >= 0 {
			p.calls = []string{at.method.NameOf(&rest[i])}
		}
	}
	return p
}

func (w *Work) notePoll(poll *footprint) {
	for i := range w.Changes {
		change := &w.Changes[i]
		change.Iterated, change.Polled = poll.reads[change.object], poll.has(change.object)
	}
}

func (p *footprint) has(o object) bool {
	_, ok := p.reads[o]
	return ok
}

// noteAssertion reports whether an assertion looks at anything that the task does after a turn.
func (w *Work) noteAssertion(e *Event, looks *footprint, done int) (sees bool) {
	for i := range w.Changes {
		if change := &w.Changes[i]; looks.has(change.object) {
			if sees = sees || change.turn > done; change.Asserted == nil {
				change.Asserted = e
			}
		}
	}
	if done > 0 {
		return sees
	}
	// A task's handle shows whether it is done.
	return sees || len(looks.calls) > 0 && slices.Contains(w.task.calls, looks.calls[0]) || !w.Start.InCallee && looks.has(object{made: w.Start.At.op})
}

// findContention marks the changes that the task makes at the same time as other threads.
func (t *Trace) findContention(w *Work, timeline []*Event) {
	if w.Start.Circumstances&OneAtATime != 0 {
		return
	}
	inLoop := w.Start.Flags&ir.InLoop != 0 && !t.isAwaitedInItsLoop(w, timeline) || w.Start.Circumstances&ForEachElement != 0
	for i := range w.Changes {
		change := &w.Changes[i]
		change.Contended = !change.own && (inLoop || slices.ContainsFunc(t.works, func(other Work) bool {
			return other.position != w.position && other.position < w.waited && w.position < other.waited &&
				slices.ContainsFunc(other.task.changes, func(c Change) bool { return c.object == change.object && !c.own })
		}))
	}
}

// isAwaitedInItsLoop recognises a loop that waits for each task before it starts the next.
func (t *Trace) isAwaitedInItsLoop(w *Work, timeline []*Event) bool {
	if w.waited == len(timeline) || w.waited == w.position {
		return w.waited == w.position
	}
	start, wait := w.Start.At.Outermost(), timeline[w.waited].At.Outermost()
	return start.method == wait.method && start.index <= wait.index &&
		!slices.ContainsFunc(start.method.Ops[start.index:wait.index+1], func(op ir.Op) bool { return op.Flags&ir.InLoop == 0 })
}
