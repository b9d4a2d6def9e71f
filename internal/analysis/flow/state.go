package flow

import (
	"slices"
	"strings"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
)

// state is something that outlives a test: a static field, or a named setting of the JVM.
type state struct {
	field  *ir.Field
	name   string
	system bool
}

func (s state) String() string {
	if s.field != nil {
		return s.field.Class.Name + "." + s.field.Name
	}
	return s.name
}

type accessKind uint8

const (
	reads accessKind = iota
	writes
	resets
)

// access is a use of shared state.
type access struct {
	state    state
	at       *site
	strength float32
	kind     accessKind
	phase    phase
	cleanup  bool
}

// maxAccesses bounds the accesses kept for one run, and so the work of comparing them.
const maxAccesses = 256

func (f *frame) access(kind accessKind, s state, at *site, strength float32) {
	a := access{s, at, strength * f.certainty(), kind, f.phase, f.allFlags()&ir.Cleanup != 0}
	if a.strength < faintest {
		return
	}
	// Repeated reads add nothing; the order of writes does.
	if kind == reads {
		if i := slices.IndexFunc(f.accesses, func(old access) bool { return old.kind == reads && old.state == s }); i >= 0 {
			if f.accesses[i].strength < a.strength {
				f.accesses[i].strength, f.accesses[i].at = a.strength, at
			}
			return
		}
	}
	if len(f.accesses) < maxAccesses || a.strength == 1 && len(f.accesses) < 2*maxAccesses {
		f.accesses = append(f.accesses, a)
	}
}

// mutate records a change to an object, which matters if the object outlives the test.
func (f *frame) mutate(object value, kind accessKind) {
	if m, ok := object.find(shared); ok && f.method != f.method.Class.StaticInit {
		f.access(kind, m.origin.state, f.here(), m.strength)
	}
	if object.has(own) {
		f.changesReceiver = true
	}
}

// global names the setting that the current call gets or sets.
func (f *frame) global() state {
	owner, name := f.link().Owner, f.name()
	if !strings.HasSuffix(name, "Property") && owner != "Boolean" && owner != "Integer" && owner != "Long" {
		if strings.HasSuffix(owner, "Holder") || owner == "MDC" {
			return state{name: owner, system: true}
		}
		return state{name: owner + "." + strings.TrimPrefix(strings.TrimPrefix(name, "set"), "get"), system: true}
	}
	key := "?"
	if args := f.method.Args(f.op); len(args) > 0 {
		if op := source(f.method, args[0]); op != nil && (op.Kind == ir.Text || op.Kind == ir.Read) {
			key = f.method.NameOf(op)
			if field := f.method.Link(op).Field; field != nil && field.Constant != nil {
				key = field.Class.File.Symbols[field.Constant.Name]
			}
		}
	}
	return state{name: "system property " + key, system: true}
}

const unknownProperty = "system property ?"

// leftChanged returns the strongest unrestored write to each state, and whether any write was restored.
func (m *machine) leftChanged() (changed []access, restored *access) {
	restoresAll := slices.ContainsFunc(m.events, func(e event) bool { return e.effect == library.RestoresGlobals })
	for i := range m.accesses {
		write := &m.accesses[i]
		if write.kind == reads || write.phase == tearDown || write.cleanup || m.isOwnFixture(write) {
			continue
		}
		if write.state.system && restoresAll || slices.ContainsFunc(m.accesses[i+1:], write.undoneBy) || m.isResetEachTime(write) {
			restored = write
		} else if at := slices.IndexFunc(changed, func(a access) bool { return a.state == write.state }); at < 0 {
			changed = append(changed, *write)
		} else if changed[at].strength < write.strength {
			changed[at] = *write
		}
	}
	return changed, restored
}

func (a *access) undoneBy(later access) bool {
	sameState := later.state == a.state || a.state.system && (later.state.name == "System.Properties" || later.state.name == unknownProperty)
	return later.kind != reads && sameState && (later.phase == tearDown || later.cleanup)
}

// isResetEachTime recognises a test class's own static field that set-up resets before every test.
func (m *machine) isResetEachTime(write *access) bool {
	return write.state.field != nil && write.state.field.Class.File.TestCode &&
		slices.ContainsFunc(m.accesses, func(a access) bool { return a.phase == setUp && a.kind != reads && a.state == write.state })
}

// isOwnFixture recognises set-up that fills or empties the test class's own static fields.
func (m *machine) isOwnFixture(write *access) bool {
	return write.phase < testBody && (write.kind == resets || write.state.field != nil && write.state.field.Class.File.TestCode)
}

// preparedBefore reports whether each run of the test sets a state before the access at index.
func (m *machine) preparedBefore(index int) bool {
	read := &m.accesses[index]
	for i, a := range m.accesses {
		early := i < index && a.phase != classSetUp || a.phase == setUp || a.phase == tearDown && a.kind == resets
		if a.kind != reads && a.state == read.state && early && a.strength >= read.strength/2 {
			return true
		}
	}
	return false
}

func (m *machine) checkState(self int) {
	changed, restored := m.leftChanged()
	for _, write := range changed {
		rule := staticStateChange
		if write.state.system {
			rule = systemStateChange
		}
		m.foundState(rule, write, write.strength)
	}
	if restored != nil {
		m.foundState(stateRestored, *restored, restored.strength)
	}
	for i, read := range m.accesses {
		if read.kind != reads || read.phase == tearDown {
			continue
		}
		if read.state.field != nil {
			m.foundState(usesStaticState, read, read.strength)
		}
		if strongest := m.polluters[read.state].strongestBesides(self); strongest > 0 && !m.preparedBefore(i) {
			m.foundState(pollutedState, read, read.strength*strongest)
		}
	}
}

func (m *machine) foundState(rule *Rule, a access, strength float32) {
	if finding := m.found(rule, a.at, strength, a.phase, nil); finding != nil {
		finding.state = a.state
	}
}
