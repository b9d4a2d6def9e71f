package flow

import (
	"slices"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
)

// State is something that outlives a test: a static field, a setting of the process, or a class that was not given.
type State struct {
	Field   *ir.Field // Nil unless it is a field of the program.
	name    string
	setting ir.SettingKind
}

// IsSetting reports whether the state belongs to the runtime, and not to a class of the project or a library.
func (s State) IsSetting() bool { return s.setting != ir.NoSetting }

func (s State) String() string {
	if s.Field != nil {
		return s.Field.Class.Name + "." + s.Field.Name
	}
	return s.name
}

func (s State) isTestField() bool { return s.Field != nil && s.Field.Class.File.TestCode }

// AccessKind says what an Access does to its state.
type AccessKind uint8

// The kinds of access.
const (
	Reads AccessKind = iota
	Writes
	Resets // Empties it, or sets it back.
)

// Access is a use of shared state.
type Access struct {
	Moment
	State State
	Kind  AccessKind
	// Repeats are the other places that a read or a leak stands for.
	Repeats []*Site

	cleanup bool
}

// maxAccesses bounds the accesses kept for one run, and so the work of comparing them. As many
// again are kept of those that are certain. It is a judgement: a reader could not use more.
const maxAccesses = 256

func (f *frame) access(kind AccessKind, s State, at *Site, strength float32) {
	a := Access{Moment: Moment{at, strength * f.certainty(), f.phase}, State: s, Kind: kind, cleanup: f.allFlags()&ir.Cleanup != 0}
	if a.Strength < Faintest || kind == Reads && f.readAgain(&a) {
		return
	}
	if len(f.accesses) < maxAccesses || a.Strength == 1 && len(f.accesses) < 2*maxAccesses {
		f.accesses = append(f.accesses, a)
	}
}

// readAgain folds a read into an earlier one of its state, if there is one. Only the order of writes matters.
func (m *machine) readAgain(read *Access) bool {
	for i := range m.accesses {
		first := &m.accesses[i]
		if first.Kind != Reads || first.State != read.State {
			continue
		}
		weaker := read.At
		if first.Strength < read.Strength {
			weaker, first.At, first.Strength = first.At, read.At, read.Strength
		}
		if m.tracing && read.Phase != TearDown {
			first.Repeats = append(first.Repeats, weaker)
		}
		return true
	}
	return false
}

// mutate records a change to an object, which matters if the object outlives the test.
func (f *frame) mutate(object Value, kind AccessKind) {
	if m, ok := object.Find(Shared); ok && !f.method.IsStaticInit() {
		f.access(kind, m.Origin.state, f.here(), m.Strength)
	}
	if object.Has(Own) {
		f.changesReceiver = true
	}
}

// setting returns the state that the current call gets or sets.
func (f *frame) setting() State {
	setting := f.dialect().Setting(f.method, f.op)
	return State{name: setting.Name, setting: setting.Kind}
}

// leftChanged returns the strongest unrestored write to each state, and the last write that was restored.
func (m *machine) leftChanged() (leaks []Access, restored *Access) {
	restoresSettings := slices.ContainsFunc(m.events, func(e Event) bool { return e.Effect == library.RestoresGlobals })
	for i := range m.accesses {
		write := &m.accesses[i]
		switch {
		case write.Kind == Reads, write.Phase == TearDown, write.cleanup, write.isOwnFixture():
		case write.State.IsSetting() && restoresSettings, slices.ContainsFunc(m.accesses[i+1:], write.undoneBy), m.isResetEachTime(write):
			restored = write
		default:
			leaks = m.addLeak(leaks, write)
		}
	}
	return leaks, restored
}

func (m *machine) addLeak(leaks []Access, write *Access) []Access {
	i := slices.IndexFunc(leaks, func(a Access) bool { return a.State == write.State })
	if i < 0 {
		return append(leaks, *write)
	}
	leak, weaker := &leaks[i], write.At
	if leak.Strength < write.Strength {
		weaker, leak.Moment, leak.Kind = leak.At, write.Moment, write.Kind
	}
	if m.tracing {
		leak.Repeats = append(leak.Repeats, weaker)
	}
	return leaks
}

func (a *Access) undoneBy(later Access) bool {
	coversAnySetting := later.State.setting == ir.AllSettings || later.State.setting == ir.UnknownSetting
	sameState := later.State == a.State || a.State.IsSetting() && coversAnySetting
	return later.Kind != Reads && sameState && (later.Phase == TearDown || later.cleanup)
}

// isResetEachTime recognises a test class's own static field that set-up resets before every test.
func (m *machine) isResetEachTime(write *Access) bool {
	return write.State.isTestField() &&
		slices.ContainsFunc(m.accesses, func(a Access) bool { return a.Phase == SetUp && a.Kind != Reads && a.State == write.State })
}

// isOwnFixture recognises set-up that empties some state, or fills the test class's own static fields.
func (a *Access) isOwnFixture() bool {
	return a.Phase < Body && (a.Kind == Resets || a.State.isTestField())
}

// Prepared reports whether each run of the test sets a state before reading it; read points into t.Accesses.
// The write must be at least half as sure as the read, so that one in a branch does not count.
func (t *Trace) Prepared(read *Access) bool {
	before := true
	for i := range t.Accesses {
		a := &t.Accesses[i]
		before = before && a != read
		early := before && a.Phase != ClassSetUp || a.Phase == SetUp || a.Phase == TearDown && a.Kind == Resets
		if a.Kind != Reads && a.State == read.State && early && a.Strength >= read.Strength/2 {
			return true
		}
	}
	return false
}
