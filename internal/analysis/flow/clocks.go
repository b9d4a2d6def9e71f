package flow

import (
	"regexp"
	"slices"
	"time"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
)

// Strengths that tell a time from an object that only holds one, which has passed through an unknown call.
const (
	isATime    = 0.85
	holdsATime = 0.6
)

// side is one side of a comparison.
type side struct {
	Value
	ref ir.Ref // None for the subject of a fluent assertion.
}

func (f *frame) side(ref ir.Ref) side { return side{f.valueOf(ref), ref} }

// relate returns what both sides of a comparison are made of, with what follows from comparing them.
func (f *frame) relate(relation ir.Relation, left, right side) Value {
	all := left.merge(right.Value, allKinds, 1)
	if all.Has(Unsettled) && (f.isFalse(left.ref) || f.isFalse(right.ref)) != (relation == ir.Differs) {
		all = negated(all)
	}
	if table, ok := all.Find(Hashed); relation == ir.Same && (left.Has(Tolerant) && right.Has(Tolerant) || ok && table.Strength == 1 && table.Entries != noEntry && !all.Has(Unordered|Composite)) {
		all = f.marked(all, Tolerant) // Trees and tables are equal in any order.
	}
	if one, other := left.only(Unordered), right.only(Unordered); len(one) > 0 && len(other) > 0 && one[0].Origin.Innermost().op == other[0].Origin.Innermost().op {
		all = all.weakened(Unordered, alikeOnBothSides)
	}
	if relation == ir.Unrelated || !all.Has(Clock|Elapsed|FileTime|Zone|Wrapped) {
		return all
	}
	if relation == ir.Same && left.Has(Wrapped) && right.Has(Wrapped) {
		all = all.only(^Wrapped) // Both wrap alike.
	}
	drawn := f.conclude(relation, left, right).merge(f.conclude(mirrored[relation], right, left), allKinds, 1)
	if f.test == nil {
		// Only a test says what must hold. In the code under test, a comparison chooses among results.
		drawn = drawn.only(Wrapped | FileTie | Bounded)
		f.deciding = f.deciding.merge(drawn, Wrapped|FileTie, 1)
	}
	return all.merge(drawn, allKinds, 1)
}

var mirrored = [...]ir.Relation{
	ir.Same: ir.Same, ir.Differs: ir.Differs, ir.Near: ir.Near,
	ir.Below: ir.Above, ir.Above: ir.Below, ir.AtMost: ir.AtLeast, ir.AtLeast: ir.AtMost,
}

// conclude looks at the time on one side.
func (f *frame) conclude(relation ir.Relation, one, other side) (drawn Value) {
	isOrdering := relation >= ir.Below && relation <= ir.AtLeast
	isFixed := other.ref != ir.None && isLiteral(f.method, other.ref)
	if clock, ok := one.Find(Clock); ok && clock.Strength >= isATime {
		again, twice := other.Find(Clock)
		switch {
		case twice:
			drawn = f.reread(relation, clock, again)
		case (isOrdering || f.test == nil) && clock.Has(cyclic):
			drawn = drawn.concluded(Wrapped, clock)
		case relation == ir.Same && isFixed && !clock.Has(shifted|stored) && f.couldBeDate(other.ref):
			drawn = drawn.concluded(Dated, clock)
		}
	}
	if elapsed, ok := one.Find(Elapsed); ok && (isOrdering || relation == ir.Near) && elapsed.Strength >= isATime && !elapsed.Has(shifted) && !other.Has(Elapsed) {
		drawn = drawn.merge(f.bound(relation, elapsed, other), allKinds, 1)
	}
	if stamp, ok := one.Find(FileTime); ok && (isOrdering || relation == ir.Differs) && other.Has(FileTime|Clock) {
		if other.Has(Clock) || relation != ir.AtMost && relation != ir.AtLeast {
			drawn = drawn.concluded(FileTie, stamp)
		}
	}
	if zone, ok := one.Find(Zone); ok && relation == ir.Same && isFixed && zone.Strength >= storedData && f.couldBeDate(other.ref) {
		instant, _ := one.Find(Instant)
		if instant.Strength >= dataThroughCall || zone.Has(sinceEpoch) && !f.method.LinkAt(other.ref).Has(ir.Textual) {
			drawn = drawn.concluded(Zoned, zone)
		}
	}
	return drawn
}

// dateLike matches a number other than 0, and text with a year or a time of day in it.
var dateLike = regexp.MustCompile(`^[1-9][0-9]*L?$|(19|20)[0-9][0-9]|(^|[^-+0-9])[0-9]?[0-9]:[0-9][0-9]`)

func (f *frame) couldBeDate(literal ir.Ref) bool {
	op, file := f.method.Source(literal), f.method.Class.File
	if field := f.method.Link(op).Field; field != nil {
		op, file = field.Constant, field.Class.File
	}
	return dateLike.MatchString(file.Symbols[op.Name])
}

// reread finds two readings of the clock that must agree, although time passes, or must differ, although none may.
func (f *frame) reread(relation ir.Relation, clock, again Mark) Value {
	if clock.Origin == again.Origin || again.Strength < holdsATime || slices.Contains(f.handedOver, clock.Origin) {
		return nil
	}
	switch relation {
	case ir.Same:
		if !clock.Has(stored) && (clock.Origin.op != again.Origin.op || !clock.Origin.InCallee() && clock.Origin.caller != nil) {
			return Value(nil).concluded(Reread, clock)
		}
	case ir.Above, ir.Differs:
		if !clock.Has(shifted|fine) && !again.Has(shifted|fine) && !f.paused {
			clock.Notes |= Tie
			return Value(nil).concluded(Reread, clock)
		}
	}
	return nil
}

// generousBound is a limit on an elapsed time that a loaded machine still meets. It is a judgement.
const generousBound = 5 * time.Second

// bound takes a bare number for milliseconds, unless the clock has a unit of its own or is a fine one.
func (f *frame) bound(relation ir.Relation, elapsed Mark, other side) Value {
	if relation == ir.Above && f.isZero(other.ref) && f.tracing && !f.paused && !elapsed.Has(fine) && !elapsed.Origin.InCallee() {
		elapsed.Notes |= Tie
		return Value(nil).concluded(Reread, elapsed)
	}
	if relation == ir.Above || relation == ir.AtLeast {
		elapsed.Notes |= atLeast
	}
	limit := f.quantityOf(f.here(), other.ref, maxQuantityDepth)
	clock := elapsed.Origin.Innermost()
	if unit := clock.File().Dialect.UnitOf(clock.method.NameOf(clock.op)); !limit.isTime && unit > 0 {
		limit.value *= float64(unit)
	} else if !limit.isTime && (!elapsed.Has(fine) || limit.value < float64(time.Millisecond)) {
		limit.value *= float64(time.Millisecond)
	}
	if limit.value >= float64(generousBound) {
		return nil
	}
	return Value(nil).concluded(Bounded, elapsed)
}

// negated returns what is left of the conclusions when a comparison must be false.
func negated(v Value) Value {
	return v.only(^(Reread|Dated|Zoned|Matched)).changed(Bounded, func(m *Mark) { m.Notes ^= atLeast }).
		changed(Unsettled, func(m *Mark) { m.Notes ^= ongoing })
}

// IsLowerBound reports whether a Bounded mark only demands that enough time has passed.
func (m Mark) IsLowerBound() bool { return m.Has(atLeast) }

// difference returns what is made of the distance between two values, which may be times.
func difference(left, right Value) Value {
	all := left.merge(right, allKinds, 1)
	one, isTime := left.Find(Clock)
	other, both := right.Find(Clock)
	switch {
	case !isTime || !both:
		return all
	case one.Origin == other.Origin || one.Has(cyclic):
		return all.only(^Clock)
	}
	return all.noted(Clock, other.Notes&shifted).Converted(Clock, Elapsed)
}

// shift notes arithmetic on a time. A time of day, or a field of a date, may wrap around.
func shift(v Value) Value {
	if clock, ok := v.Find(Clock); ok && clock.Has(cyclic) && clock.Strength >= isATime {
		v = v.concluded(Wrapped, clock)
	}
	return v.noted(Clock, shifted)
}

// timeOfCall adds what the current call's name and type say about a time in its result.
func (f *frame) timeOfCall(link *ir.Link, receiver, result Value) Value {
	if link.Has(ir.SinceEpoch) && receiver.Has(Zone) && !receiver.Has(Clock) {
		if receiver.Has(Instant) {
			return result.only(^Zone) // There and back again.
		}
		result = result.noted(Zone, sinceEpoch)
	}
	clock, ok := result.Find(Clock)
	switch {
	case !ok:
	case link.Has(ir.Shifts) && f.op.NumOperands > 0 && receiver.Has(Clock):
		if link.Effect != library.UsesDates {
			return result.noted(Clock, shifted)
		}
		return shift(result)
	case link.Has(ir.Cyclic):
		return result.noted(Clock, cyclic)
	case link.Has(ir.FineClock) && !clock.Has(fine):
		return result.noted(Clock, fine)
	}
	return result
}

// handOver remembers a reading of the clock that the test gives to other code, which may well give it back.
func (f *frame) handOver(args Value) {
	if clock, ok := args.Find(Clock); ok && f.tracing && len(f.handedOver) < maxHandedOver {
		f.handedOver = append(f.handedOver, clock.Origin)
	}
}

const maxHandedOver = 64

// dates handles arithmetic on dates, which keeps all that they were made of.
func (f *frame) dates(receiver, args Value) Value {
	refs := f.method.Args(f.op)
	switch link := f.link(); {
	case link.Has(ir.Compares):
		return f.compare(receiver)
	case link.Has(ir.Subtracts) && len(refs) == 2 && !receiver.Has(Clock):
		return difference(f.valueOf(refs[1]), f.valueOf(refs[0])).only(dataKinds)
	case link.Has(ir.Subtracts):
		return difference(args, receiver).only(dataKinds)
	case len(refs) > 1: // A date that is put together from fields.
		return passThrough(receiver, args)
	}
	return passThrough(receiver, args).merge(args, Clock|Zone|Instant, 1)
}
