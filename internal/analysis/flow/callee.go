package flow

import (
	"slices"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
)

// travels lists the effects that a caller inherits from the methods that it calls.
var travels = [NumEffects]bool{
	library.Sleeps: true, library.Waits: true, library.WaitsBounded: true, library.Spawns: true, library.MakesThread: true, library.Locks: true,
	library.ReadsClock: true, library.UsesDefaultZone: true, library.ExposesOrder: true, library.ReflectsOrder: true, library.ListsDirectory: true,
	library.Serializes: true, library.Connects: true, library.Binds: true, library.WritesFile: true, library.DeletesFile: true,
	library.UsesDatabase: true, library.RunsProcess: true, library.Randomizes: true, library.Polls: true,
}

const returnedKinds = orderKinds&^(Composite|ObjectText) | dataKinds | Bounded | Ordered | Pending | Offloaded | Thread

func isWait(effect library.Effect) bool {
	return effect == library.Waits || effect == library.WaitsBounded || effect == library.Polls
}

func (m *machine) travellingEvents() (events []Event) {
	for at, e := range m.events {
		if !travels[e.Effect] {
			continue
		}
		e.Input = nil
		if e.Effect == library.Spawns && slices.ContainsFunc(m.events[at:min(at+maxTaskEvents, len(m.events))], func(later Event) bool { return later.waitsFor(&e) }) {
			e.Circumstances |= Awaited
		}
		if i := slices.IndexFunc(events, func(old Event) bool {
			return old.Effect == e.Effect && old.Circumstances&Trailing == e.Circumstances&Trailing
		}); i < 0 {
			events = append(events, e)
		} else if events[i].Strength < e.Strength {
			events[i] = e
		}
	}
	return events
}

// through returns the current call as the way to a site in its callee.
func (f *frame) through(inner *Site) *Site {
	at := f.here()
	at.inner = inner
	return at
}

func (f *frame) inheritEvents(s *summary, trust float32) {
	for _, e := range s.events {
		strength := e.Strength * trust * f.certainty()
		if strength < Faintest {
			continue
		}
		strongest := &f.strongest[f.phase][e.Effect]
		isRepeat := strength <= *strongest
		if isRepeat && (!f.tracing || e.Effect != library.Spawns && !isWait(e.Effect)) {
			continue
		}
		event := Event{Moment: Moment{f.through(e.At), strength, f.phase}, Effect: e.Effect, Flags: f.allFlags(), InCallee: true, Repeat: isRepeat,
			Limit: e.Limit, Circumstances: e.Circumstances}
		switch {
		case e.Effect == library.Spawns:
			event.Flags |= e.Flags & ir.InLoop
		case isWait(e.Effect) || e.Effect == library.Sleeps:
			event.Flags |= e.Flags & (ir.Deferred | ir.Retried)
		}
		if e.Effect == library.WaitsBounded && f.tracing {
			f.limitCallee(&event)
		}
		if isRepeat {
			f.repeats = append(f.repeats, repeat{event, len(f.events)})
		} else {
			*strongest, f.events = strength, append(f.events, event)
		}
	}
}

// limitCallee gives a wait in the code under test the limit that the test passes, and what the test expects of it.
func (f *frame) limitCallee(wait *Event) {
	if wait.Limit == 0 && f.operands().Has(Duration) {
		wait.Limit, wait.Circumstances = f.limit(), wait.Circumstances|LimitGiven
	}
	if wait.Limit > 0 && expectsExpiry(f.here()) {
		wait.Circumstances = MustExpire
	}
}

func (f *frame) inheritResult(s *summary, certainty float32, result Value) Value {
	if s.result.Has(Ordered) && !s.result.Has(Hashed|Unordered) {
		result = result.only(^(Hashed | Unordered))
	}
	return f.inheritMarks(s.result, certainty, result)
}

// inheritMarks adds to result the marks of a summary, as the current call gives them.
func (f *frame) inheritMarks(marks Value, certainty float32, result Value) Value {
	for _, m := range marks {
		m.Strength *= resultDecay * certainty
		if m.parameter > 0 {
			result = result.with(f.substitute(m))
		} else if m.Strength >= Faintest {
			m.Origin = f.through(m.Origin)
			result = result.with(m)
		}
	}
	return result
}

// substitute turns what a callee's result has from one of its parameters into what it has from the argument.
func (f *frame) substitute(m Mark) Mark {
	args := f.method.Args(f.op)
	if int(m.parameter) > len(args) {
		return Mark{}
	}
	ref := args[m.parameter-1]
	argument := f.valueOf(ref)
	if m.Kind == Serialized {
		if table, ok := withOrder(argument).Find(Hashed); ok && table.Strength == 1 {
			table.Kind, table.Strength = Unordered, m.Strength/unknownSubject
			return table
		}
		m.Strength, m.Origin, m.parameter = m.Strength/unknownSubject*f.openOrder(ref), f.through(m.Origin), 0
		if op := f.method.Source(ref); op != nil && op.Kind == ir.Parameter && f.test == nil {
			m.parameter = f.parameterNumber(op)
		}
		m.Strength = min(m.Strength, 1)
		return m
	}
	if m.Kind != Hashed {
		argument = argument.Exposed(Hashed, Unordered)
	}
	given, ok := argument.Find(Hashed | Unordered)
	switch {
	case ok:
		given.Strength *= m.Strength / probablyHashed
		given.Notes |= m.Notes & Picked
		if m.Kind != Hashed {
			given.Kind = m.Kind
		}
		return given
	case m.Has(borrowed) || f.valueOf(ref).Has(Ordered|Hashed):
		return Mark{}
	}
	m.Origin, m.parameter = f.through(m.Origin), 0
	return m
}

// parameterNumber counts from 1. A method with more parameters than a mark can number has none that matter.
func (f *frame) parameterNumber(parameter *ir.Op) uint8 {
	return uint8(min(parameterIndex(f.method, parameter)+1, 255))
}
