package state

import (
	"neuroflake/internal/analysis/flow"
	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
)

func expectationOf(use library.Use) expectation {
	switch use {
	case library.ExpectsPresence:
		return presence
	case library.ExpectsAbsence:
		return absence
	}
	return someValue
}

// expectation returns what an assertion expects when it is given the value.
func (v value) expectation() expectation {
	if v.constant != nil || v.all() == testLiteral {
		return aLiteral
	}
	return v.expects
}

// callAssertion handles a call that can fail the test.
func (f *frame) callAssertion() (result value, ok bool) {
	switch effect := f.link.Effect; {
	case !effect.IsAssertion() && f.link.Use != library.ExpectsError:
		return value{}, false
	case f.test == nil:
		f.fail(f.operands().all())
		return computed(f.operands()), true
	case effect == library.Verifies && f.target().isShared() && f.op.NumOperands > 0: // A stub server counts its requests.
		f.verify(value{place: f.target().place, expects: aLiteral}, contents)
	case effect == library.Verifies && f.link.Has(ir.Denies):
		for i := range int(f.op.NumOperands) {
			f.verify(value{place: f.arg(i).place, expects: absence}, contents)
		}
	case effect == library.Verifies:
		f.reached(f.steers, swaysAssertion, someValue)
		return value{place: f.arg(0).place, traits: isVerified, expects: max(aLiteral, f.arg(1).expects)}, true
	case effect == library.AssertsThat && f.op.NumOperands == 1 && f.target().all()&^inputBits == 0:
		return value{origins: f.whole(f.arg(0)), traits: isSubject}, true
	case f.link.Use == library.ExpectsError:
		f.expectError()
		f.assert(origins{}, -1)
	default:
		f.assert(f.target().origins, f.dialect().MessageArgument(f.method, f.op, f.test.Framework))
	}
	return computed(f.target().origins), true
}

// maxOpsToError allows for a lambda or a message between a call and the assertion that it raises an error.
const maxOpsToError = 3

// expectError takes back the writes of the call before, since the test passes only if they are refused.
func (f *frame) expectError() {
	if f.lastWriter > 0 && f.index-f.lastWriter <= maxOpsToError && f.op.Flags&ir.Guarded == f.method.Ops[f.lastWriter].Flags&ir.Guarded {
		f.writes = f.writes[:f.writesBefore]
	}
}

// whole returns the origins of a value with all that it holds.
func (f *frame) whole(v value) origins {
	if v.inEntry || v.root == nil || v.root.kind == settingRoot {
		return v.origins
	}
	return f.readContents(v, contents)
}

func (f *frame) continueAssertion(subject value) value {
	if f.test != nil && f.dialect().FluentStep(f.method, f.op, false) != library.None {
		f.assert(subject.origins, -1)
	}
	return subject
}

// assert notes what reaches an assertion. What reaches both of its sides cancels out, as in a count before and after.
func (f *frame) assert(checked origins, message int) {
	if f.phase == flow.Body {
		f.checks++
	}
	expects := expectationOf(f.link.Use)
	if f.link.Use == library.Finds { // As in assertThat(names).contains(name).
		expects = presence
	}
	if f.op.NumOperands == 0 { // As in isEmpty().
		expects = max(expects, aLiteral)
	}
	var both set
	for i, ref := range f.method.Args(f.op) {
		if i != message && ref != ir.None {
			side := f.whole(f.values[ref])
			both |= checked.all() & side.all()
			checked, expects = checked.and(side), max(expects, f.values[ref].expectation())
		}
	}
	checked = checked.without(both)
	f.reached(checked.data, isAsserted, expects)
	f.reached(checked.sway, swaysAssertion, expects)
}
