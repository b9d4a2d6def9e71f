package flow

import (
	"slices"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
)

// progress marks the answer of a thread, a future or a process that is asked how far it is, when nothing has waited for it.
func (f *frame) progress(handle Value) (answer Value) {
	link := f.link()
	work, _ := handle.Find(Pending)
	switch {
	case !f.tracing || f.phase != Body || !work.Has(running) && !handle.Has(Thread):
		return nil
	case !link.Has(ir.Finished | ir.Unfinished): // The test may cancel or complete a future by itself.
		f.update(f.op.Target, func(v Value) Value { return v.changed(Pending, func(m *Mark) { m.Notes &^= running }) })
		return nil
	case f.allFlags()&(ir.Deferred|ir.InLoop|ir.Guarded) != 0:
		return nil
	}
	start := f.unawaitedStart()
	if start == nil {
		return nil
	}
	m := Mark{Kind: Unsettled, Strength: start.Strength, Origin: start.At}
	if link.Has(ir.Unfinished) {
		m.Notes = ongoing
	}
	return answer.with(m)
}

// unawaitedStart returns the latest start of a thread or a process, unless the body has since waited or slept.
func (f *frame) unawaitedStart() *Event {
	for i := len(f.events) - 1; i >= max(len(f.events)-maxTaskEvents, 0); i-- {
		switch e := &f.events[i]; {
		case e.Phase != Body:
			return nil
		case e.Flags&ir.Deferred != 0 && !e.Polls():
		case isWait(e.Effect), e.Effect == library.Sleeps, e.Effect == HandsOverWork:
			return nil
		case e.Effect == library.RunsProcess, e.Effect == library.Spawns && e.Circumstances&(OnRealThread|Awaited) == OnRealThread:
			latest := f.repeats[max(len(f.repeats)-maxTaskEvents, 0):]
			if slices.ContainsFunc(latest, func(r repeat) bool { return r.position > i && isWait(r.Effect) }) {
				return nil
			}
			return e
		}
	}
	return nil
}

// DemandsEnd reports whether an Unsettled mark says that the work must have got somewhere, and not that it must still go on.
func (m Mark) DemandsEnd() bool { return m.Kind == Unsettled && !m.Has(ongoing) }
