package rules

import (
	"time"

	"neuroflake/internal/analysis/flow"
	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
)

// backdrop is what else a test does, before or after a match, that makes the match more or less likely to matter.
type backdrop struct {
	startsWork      bool // A task, or a thread or pool that the body makes.
	startsService   bool // A server, a connection or a process.
	makesThread     bool // In test code.
	sleeps          bool // In the body itself.
	readsTime       bool
	writesFiles     bool
	spacesFileTimes bool // It sets timestamps, or sleeps for longer than they are rounded.
	setsGlobal      bool
	usesDoubles     bool
	holdsWeakly     bool
	// unordered is the surest place where the code under test meets an unspecified order. Its strength is 0 if there is none.
	unordered flow.Moment
}

// backdrop reads the events on its first call.
func (p *pass) backdrop() *backdrop {
	if p.known == nil {
		p.known = &backdrop{}
		for e := range p.Events {
			p.known.add(e)
		}
	}
	return p.known
}

func (s *backdrop) add(e *flow.Event) {
	switch e.Effect {
	case library.Spawns, library.StartsAsync:
		s.startsWork = true
	case library.MakesThread:
		s.startsWork, s.makesThread = s.startsWork || e.Phase == flow.Body, s.makesThread || !e.InCallee
	case library.Starts, library.Connects, library.Binds, library.RunsProcess:
		s.startsService = true
	case library.Sleeps:
		s.sleeps, s.spacesFileTimes = s.sleeps || e.Phase == flow.Body && !e.InCallee, s.spacesFileTimes || e.Limit >= time.Second
	case library.ReadsClock, library.ReadsFileTime:
		s.readsTime = true
	case library.WritesFile, library.MakesTemporary:
		s.writesFiles, s.spacesFileTimes = true, s.spacesFileTimes || e.At.Innermost().Link().Has(ir.SetsFileTime)
	case library.CollectsGarbage:
		s.holdsWeakly = s.holdsWeakly || e.At.Op().Kind == ir.New
	case library.Mocks:
		s.usesDoubles = true
	case library.SetsGlobal:
		s.setsGlobal = true
	case library.ExposesOrder, library.ReflectsOrder, library.Serializes:
		if e.InCallee && e.Phase == flow.Body && e.Strength >= s.unordered.Strength {
			s.unordered = e.Moment
		}
	}
}
