package flow

import (
	"slices"

	"neuroflake/internal/analysis/library"
)

// travels lists the effects that a caller inherits from the methods that it calls.
var travels = [NumEffects]bool{
	library.Sleeps: true, library.Waits: true, library.WaitsBounded: true, library.Spawns: true, library.MakesThread: true, library.Locks: true,
	library.ReadsClock: true, library.UsesDefaultZone: true, library.ExposesOrder: true, library.ReflectsOrder: true, library.ListsDirectory: true,
	library.Serializes: true, library.Connects: true, library.Binds: true, library.WritesFile: true, library.DeletesFile: true,
	library.UsesDatabase: true, library.RunsProcess: true, library.Randomizes: true,
}

const returnedKinds = orderKinds&^(Composite|ObjectText) | dataKinds&^(FixedPath|PortNumber|RemoteAddress) | partKinds | Ordered | Pending

func (m *machine) travellingEvents() (events []Event) {
	for _, e := range m.events {
		if !travels[e.Effect] {
			continue
		}
		e.Input = nil
		if i := slices.IndexFunc(events, func(old Event) bool { return old.Effect == e.Effect }); i < 0 {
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
		// A run that looks only for polluters needs no events.
		if strength < Faintest || f.test != nil && !f.tracing {
			continue
		}
		strongest := &f.strongest[f.phase][e.Effect]
		isRepeat := strength <= *strongest
		if isRepeat && (!f.tracing || e.Effect != library.Spawns) {
			continue
		}
		event := Event{Moment: Moment{f.through(e.At), strength, f.phase}, Effect: e.Effect, Flags: f.allFlags(), InCallee: true, Repeat: isRepeat}
		if isRepeat {
			f.repeats = append(f.repeats, repeat{event, len(f.events)})
		} else {
			*strongest, f.events = strength, append(f.events, event)
		}
	}
}

func (f *frame) inheritResult(s *summary, trust float32, receiver, result Value) Value {
	for _, m := range s.result {
		if m.Kind == Own {
			result = result.merge(receiver, partKinds, trust)
			continue
		}
		m.Strength *= trust
		if m.Strength >= Faintest {
			m.Origin = f.through(m.Origin)
			result = result.with(m)
		}
	}
	if s.result.Has(Ordered) && !s.result.Has(Hashed) {
		return result.only(^Hashed)
	}
	return result
}
