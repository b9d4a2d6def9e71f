package flow

import (
	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
)

// ahead is what the test's own thread does after some event.
type ahead struct {
	assertion *event // The next one.
	waits     bool   // Whether a wait comes before that assertion.
	polls     bool
	deletes   bool
	spawns    int
}

// checkSequence applies the rules that depend on the order of events.
func (m *machine) checkSequence() {
	var next ahead
	for i := len(m.events) - 1; i >= 0; i-- {
		e := &m.events[i]
		if rule := usageRules[e.effect]; rule != nil {
			m.foundEvent(rule, e, 1, nil)
		}
		if !e.inCallee {
			m.checkEvent(e, &next)
		} else if e.effect == library.Spawns && e.phase == testBody && next.assertion != nil && !next.waits && m.strongest[testBody][library.Waits] < e.strength {
			m.foundEvent(unawaitedAsync, e, 1, next.assertion)
		}
		next.precede(e)
	}
}

func (next *ahead) precede(e *event) {
	if e.effect == library.DeletesFile {
		next.deletes = true
	}
	if e.effect == library.Spawns && !e.inCallee {
		next.spawns++
	}
	if e.flags&ir.Deferred != 0 || e.phase != testBody {
		return
	}
	switch {
	case isAssertion(e.effect):
		next.assertion, next.waits, next.polls = e, e.input.has(duration), false
	case e.effect == library.Polls || e.effect == library.Sleeps && e.flags&ir.Retried != 0:
		next.waits, next.polls = true, true
	case e.effect == library.Waits || e.effect == library.WaitsBounded:
		next.waits = true
	}
}

func (m *machine) checkEvent(e *event, next *ahead) {
	switch e.effect {
	case library.Sleeps:
		m.checkSleep(e, next)
	case library.Polls:
		m.foundEvent(polling, e, 1, nil)
	case library.WaitsBounded:
		if !next.polls {
			m.foundEvent(boundedWait, e, 1, nil)
		}
	case library.Spawns, library.StartsAsync:
		m.checkStart(e, next)
	case library.Connects, library.Binds:
		m.checkAddress(e)
	case library.WritesFile:
		if e.input.has(fixedPath) && !e.input.has(temporary) {
			m.foundEvent(sharedFile, e, weightIf(next.deletes, 0.5), nil)
		}
	case library.DeletesFile:
		if e.input.has(fixedPath) && e.phase == testBody && !e.input.has(temporary) {
			m.foundEvent(sharedFile, e, 0.5, nil)
		}
	case library.CollectsGarbage:
		if next.assertion != nil && e.at.op.Kind == ir.Call {
			m.foundEvent(garbageCollection, e, 1, next.assertion)
		}
	}
}

func weightIf(condition bool, weight float32) float32 {
	if condition {
		return weight
	}
	return 1
}

func (m *machine) checkSleep(e *event, next *ahead) {
	switch {
	case e.flags&ir.Retried != 0:
		m.foundEvent(polling, e, 1, nil)
	case e.phase == testBody && e.flags&ir.Deferred == 0 && next.assertion != nil && !next.waits:
		m.foundEvent(sleepBeforeAssertion, e, 1, next.assertion)
	default:
		m.foundEvent(fixedSleep, e, 1, nil)
	}
}

func (m *machine) checkStart(e *event, next *ahead) {
	if e.phase != testBody {
		return
	}
	if e.effect == library.Spawns && (e.flags&ir.InLoop != 0 || next.spawns > 0) {
		m.foundEvent(concurrentWorkers, e, 1, nil)
	}
	switch {
	case next.waits:
		m.foundEvent(joined, e, 1, nil)
	case next.assertion == nil:
	case e.effect == library.Spawns:
		m.foundEvent(unjoinedThread, e, 1, next.assertion)
	default:
		m.foundEvent(unawaitedAsync, e, 0.6, next.assertion)
	}
}

func (m *machine) checkAddress(e *event) {
	if address, ok := e.input.find(remoteAddress); ok && e.effect == library.Connects {
		m.foundEvent(realNetwork, e, address.strength, nil)
	} else if port, ok := e.input.find(portNumber); ok {
		// A port that is merely configured may never be opened.
		opens := e.at.op.Kind == ir.New || e.at.method.NameOf(e.at.op) == "bind" || e.at.method.NameOf(e.at.op) == "listen"
		m.foundEvent(fixedPort, e, port.strength*weightIf(!opens || e.effect == library.Connects, 0.5), nil)
	}
}

func (m *machine) foundEvent(rule *Rule, e *event, weight float32, assertion *event) {
	var reached *site
	if assertion != nil {
		reached = assertion.at
	}
	m.found(rule, e.at, e.strength*weight, e.phase, reached)
}
