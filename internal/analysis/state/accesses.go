package state

import (
	"cmp"
	"slices"

	"neuroflake/internal/analysis/flow"
	"neuroflake/internal/analysis/ir"
)

// Each doubt on the way to an access multiplies its strength. They are judgements.
const (
	callDecay       = 0.85 // For each call into the code under test.
	inBranch        = 0.85
	guessedFromName = 0.6 // For a static method of a class that was not given.
	// faintest is the strength below which an access is forgotten, unless it is a reset.
	faintest = 0.25
)

// maxWrites bounds the writes kept for one run, and so the work of comparing them. As many again may be resets.
const maxWrites = 64

// access describes the current operation, or the callee's that it leads to. Its site is filled in by placed.
func (f *frame) access(p place, k key) Access {
	a := Access{Moment: flow.Moment{Strength: 1, Phase: f.phase}, place: p, key: k}
	if (f.flags|f.op.Flags)&ir.Guarded != 0 {
		a.Strength = f.branchStrength()
	}
	switch {
	case f.inherited != nil:
		a.Strength *= f.inherited.Strength * f.trust
		a.calls = f.inherited.calls + 1
		if f.test != nil && (len(f.link.Callees) > 1 || f.inherited.calls > 0) {
			a.Strength = min(1, a.Strength*f.wiring.Weigh(f.here().Through(f.inherited.At)))
		}
	case p.root != nil && p.root.kind == foreignRoot:
		a.Strength *= guessedFromName
	}
	return a
}

func (f *frame) placed(a Access) Access {
	a.At = f.here()
	if f.inherited != nil {
		a.At = a.At.Through(f.inherited.At)
	}
	return a
}

// innermost returns the operation that makes the current access.
func (f *frame) innermost() *ir.Op {
	if f.inherited != nil {
		return f.inherited.At.Innermost().Op()
	}
	return f.op
}

// covers reports whether, after the write, it no longer matters what a state held before.
func (w *write) covers(p place, k key) bool {
	if w.root != p.root || w.change == counts || w.change == latches || w.change == fills {
		return false
	}
	switch w.key {
	case variable:
		return w.part == nil || w.part == p.part || w.part == p.via
	case contents:
		return w.change != adds && (w.part == p.part && k != variable || w.part != p.part && (w.part == nil || w.part == p.via))
	}
	return w.part == p.part && w.key == k
}

// undoes is more generous than covers: what a test does to its state afterwards is meant to tidy it.
func (w *write) undoes(earlier *write) bool {
	if w.covers(earlier.place, earlier.key) {
		return w.change != adds
	}
	tidies := w.cleanup && w.change != fills && w.change != latches || earlier.change == depletes && w.change < depletes || w.change == removes || w.change == restores
	differs := w.key.isLiteral() && earlier.key.isLiteral() && w.key != earlier.key
	return tidies && w.root == earlier.root && w.part == earlier.part && !differs
}

// read records a read, unless the run has set the state itself, and returns the origins of its value.
func (f *frame) read(p place, k key) origins {
	// A callback that set-up only installs runs later, after the test has had its say.
	if p.root == nil || f.phase < flow.Body && (f.flags|f.op.Flags)&ir.Deferred != 0 {
		return origins{}
	}
	r := read{Access: f.access(p, k)}
	for i := len(f.writes) - 1; i >= 0; i-- {
		switch w := &f.writes[i]; {
		case !w.covers(p, k):
		case w.Phase == flow.ClassSetUp:
			r.afterClassSetUp = true
		default:
			if f.test != nil && w.chosen && w.change == sets && (p.root.kind == settingRoot || p.root.kind == staticRoot && !isTestField(w.State())) {
				return w.given.and(origins{data: testSetting})
			}
			return w.given.origins
		}
	}
	if r.Strength < faintest {
		return origins{}
	}
	for i := range f.reads {
		if first := &f.reads[i]; first.place == p && first.key == k {
			first.twice = first.twice || p.root.kind == settingRoot && first.At.Innermost().Op() != f.innermost()
			if first.Strength < r.Strength && first.reach == unused || first.Phase == flow.ClassSetUp && r.Phase != flow.ClassSetUp {
				first.Access = f.placed(r.Access)
			}
			first.afterClassSetUp = first.afterClassSetUp || r.afterClassSetUp
			return origins{data: readBit(i)}
		}
	}
	if len(f.reads) == maxReads {
		return origins{}
	}
	r.Access = f.placed(r.Access)
	if field := r.State().Field(); field != nil && f.survey[field].counted {
		f.counters |= readBit(len(f.reads))
	}
	f.reads = append(f.reads, r)
	return origins{data: readBit(len(f.reads) - 1)}
}

// readContents returns the origins of what an object holds.
func (f *frame) readContents(object value, k key) origins {
	if object.traits&(isName|isMock) != 0 || object.root != nil && object.root.kind == mockRoot {
		return object.origins
	}
	if object.inEntry && k != variable {
		k = anEntry
	}
	return object.and(f.read(object.place, k))
}

// eachRead visits the reads in a set.
func (m *machine) eachRead(s set, visit func(*read)) {
	for bit := range (s &^ inputBits).members {
		visit(&m.reads[bit-numInputs])
	}
}

// readsOf returns the set of the reads of one variable, or of the contents of its object.
func (m *machine) readsOf(p place, ofVariable bool) (s set) {
	for i := range m.reads {
		if r := &m.reads[i]; r.root == p.root && r.part == p.part && ofVariable == (r.key == variable) {
			s |= readBit(i)
		}
	}
	return s
}

// ownWrite records a write of the current operation, after telling what it really does from the code around it.
func (f *frame) ownWrite(p place, k key, how change, given value) {
	if p.root == nil {
		return
	}
	before := f.readsOf(p, k == variable)
	switch {
	case how != sets && how != adds:
	case how == sets && k == variable && given.root == nil && given.data&before != 0:
		how = counts
	case f.isConditionalOn(p, k, before) && !given.isParameter() && given.place != p && (given.traits&isFresh == 0 || f.madeHere()):
		how = fills
		f.eachRead(before, func(r *read) { r.filled = true })
	}
	given.sway |= f.conditions() &^ inputBits
	f.write(write{Access: f.access(p, k), change: how, given: given, chosen: f.test != nil || given.all()&parameterBits != 0 || k.input() > 0})
}

// isConditionalOn reports whether the current write runs only after a look at what it writes.
func (f *frame) isConditionalOn(p place, k key, reads set) bool {
	if k == variable && (f.op.Flags&ir.Guarded != 0 || f.returns > 0) && slices.Contains(f.checked, cmp.Or(p.part, p.root.field)) {
		return true
	}
	return f.conditions()&reads&^f.raises != 0
}

// madeHere reports whether the current operation stores an object that its method has made.
func (f *frame) madeHere() bool {
	refs := f.method.Args(f.op)
	if len(refs) == 0 {
		return false
	}
	made := f.method.Source(refs[len(refs)-1])
	return made != nil && made.Kind != ir.Null
}

func (f *frame) write(w write) {
	w.cleanup = w.cleanup || f.phase == flow.TearDown || (f.flags|f.op.Flags)&ir.Cleanup != 0
	switch {
	case w.change == sets && f.isFirstValue(&w):
		w.change = restores
	case w.change == fills && f.test != nil && !isTestField(w.State()):
		f.judgeFill(&w)
	}
	if (w.change == removes || w.change == restores) && f.test != nil && f.phase == flow.Body && !w.cleanup && f.takesSeeds(&w) {
		w.change = depletes
	}
	isReset := w.change >= removes || w.cleanup
	if w.Strength < faintest && !isReset || w.Strength == 0 {
		return
	}
	undone := afterTest
	if f.endOfClass {
		undone = afterClass
	}
	w.checks = f.checks
	var same *write
	for i := range f.writes {
		earlier := &f.writes[i]
		if w.undoes(earlier) {
			w.isSecond = w.isSecond || w.change == sets && earlier.Phase == flow.Body && earlier.State() == w.State() && earlier.checks < w.checks
			earlier.undone = max(earlier.undone, undone)
		} else if earlier.undone == never && earlier.place == w.place && earlier.key == w.key && earlier.change == w.change && earlier.Phase == w.Phase {
			same = earlier
		}
	}
	if same != nil {
		same.given.origins = same.given.and(w.given.origins)
	} else if len(f.writes) < maxWrites || isReset && len(f.writes) < 2*maxWrites {
		w.Access = f.placed(w.Access)
		f.writes = append(f.writes, w)
	}
}

// takesSeeds reports whether what a test takes out of a collection was put there for all tests.
func (m *machine) takesSeeds(w *write) bool {
	isSeeded := w.key != variable && (m.survey[w.State().Field()].seeded || w.root.kind == databaseRoot && w.change == removes)
	for i := range m.writes {
		if earlier := &m.writes[i]; earlier.root == w.root && (earlier.part == w.part || earlier.covers(w.place, w.key)) {
			if earlier.Phase != flow.ClassSetUp {
				return false
			}
			isSeeded = isSeeded || w.key != variable && earlier.key != variable && earlier.change < fills && w.root.kind != settingRoot
		}
	}
	return isSeeded
}

// isFirstValue reports whether a write puts back a value that was saved, or the one that the field starts with.
func (f *frame) isFirstValue(w *write) bool {
	if w.given.root == w.root && w.given.part == w.part {
		return true
	}
	field := w.State().Field()
	if w.key != variable || field == nil {
		return w.key == contents && w.given.traits&isFresh != 0
	}
	first := f.survey[field]
	if w.given.constant != nil {
		return w.given.constant.equal(first.constant) || !first.initialised && isZero(w.given.text())
	}
	return w.given.traits&isFresh != 0 && (!first.initialised && !f.madeHere() || first.initialised && !w.chosen)
}

func isZero(literal string) bool { return literal == "0" || literal == "0L" || literal == "false" }

// fail notes what decides whether an error is raised.
func (f *frame) fail(s set) {
	f.fails |= s
	if f.test != nil {
		f.reached(s, raisesError, someValue)
	}
}

// steer notes what decides whether some code runs.
func (f *frame) steer(s set) {
	f.steers |= s
	if f.test != nil {
		f.reached(s, steersCode, someValue)
	}
}

// reached notes that the current operation can fail the test because of some reads.
func (f *frame) reached(s set, how reach, expects expectation) {
	if f.phase == flow.TearDown {
		return
	}
	f.eachRead(s, func(r *read) {
		if how := f.believedReach(r, how); how > r.reach || how == r.reach && (r.expects == presence && expects != presence || r.expects == someValue && expects == aLiteral) {
			r.reach, r.expects, r.assertion = how, expects, f.here()
		}
	})
}
