package flow

import (
	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
)

// Ahead is what a test goes on to do after some event.
type Ahead struct {
	// Assertion is the next one on the body's own thread, or nil.
	Assertion *Event
	// Waits and Polls say whether the body does so before that assertion, or before its end.
	Waits, Polls bool
	// Spawns counts the later places where test code starts a thread or task.
	Spawns int
}

// repeat is an Event with Repeat set, and how many other events came before it.
type repeat struct {
	Event
	position int
}

// Events yields each event with what lies ahead of it, and so from the last to the first.
func (t *Trace) Events(yield func(*Event, Ahead) bool) {
	var ahead Ahead
	events, repeats := t.run.events, t.run.repeats
	for i := len(events) - 1; i >= 0; i-- {
		for ; len(repeats) > 0 && repeats[len(repeats)-1].position > i; repeats = repeats[:len(repeats)-1] {
			if !yield(&repeats[len(repeats)-1].Event, ahead) {
				return
			}
			ahead.prepend(&repeats[len(repeats)-1].Event)
		}
		if !yield(&events[i], ahead) {
			return
		}
		ahead.prepend(&events[i])
	}
}

func (a *Ahead) prepend(e *Event) {
	if e.Effect == library.Spawns && !e.InCallee {
		a.Spawns++
	}
	if e.Flags&ir.Deferred != 0 || e.Phase != Body {
		return
	}
	switch {
	case e.Effect.IsAssertion():
		a.Assertion, a.Waits, a.Polls = e, e.Input.Has(Duration), false
	case e.InCallee && e.Strength < sureWait:
	case e.Polls():
		a.Waits, a.Polls = true, true
	case e.Effect == library.Waits || e.Effect == library.WaitsBounded:
		a.Waits = true
	}
}

// sureWait is the strength from which a wait in the code under test counts as the test's own.
const sureWait = 0.4

// Denies reports whether an assertion demands that something is false or absent, or has never happened.
func (e *Event) Denies() bool {
	at := e.At
	if at.Link().Has(ir.Denies) {
		return at.op.Flags&ir.Guarded == 0
	}
	denies := func(op *ir.Op) bool {
		return op != nil && op.Kind == ir.Call && at.method.Link(op).Has(ir.Denies) && !at.method.Link(op).Has(ir.Glances)
	}
	if args := at.method.Args(at.op); len(args) > 1 && denies(at.method.Source(args[len(args)-1])) {
		return true
	}
	next := int(at.index) + 1
	return next < len(at.method.Ops) && at.method.Ops[next].Target == at.index && denies(&at.method.Ops[next])
}

// Polls reports whether the event polls for a condition, through a library or by sleeping in a loop that waits.
func (e *Event) Polls() bool {
	return e.Effect == library.Polls || e.Effect == library.Sleeps && e.Flags&ir.Retried != 0
}
