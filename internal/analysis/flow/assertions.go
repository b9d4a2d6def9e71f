package flow

import (
	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
)

// checkedKinds are those that the subject of a fluent assertion keeps.
const checkedKinds = orderKinds | dataKinds | verdicts | Ordered | Indexed | Tolerant | Matched

// assert records what reaches an assertion. A fluent one is recorded as its chain goes on.
func (f *frame) assert(effect library.Effect) Value {
	var sides []side
	message := f.dialect().MessageArgument(f.method, f.op, f.test.Framework)
	for i, ref := range f.method.Args(f.op) {
		if i != message {
			sides = append(sides, f.side(ref))
		}
	}
	if effect == library.AssertsEqual && len(sides) == 2 {
		f.learnSize(sides[0].ref, sides[1].ref)
		f.learnSize(sides[1].ref, sides[0].ref)
	}
	switch {
	case effect == library.AssertsThat && len(sides) <= 1:
		return f.marked(together(sides).only(checkedKinds), Subject)
	case effect == library.AssertsThat:
		f.match(sides[len(sides)-2], sides[len(sides)-1].ref)
	case f.link().Has(ir.Tolerates) && effect == library.Asserts, f.dialect().TypeTraits(f.link().Owner)&ir.Tolerates != 0:
		f.recordAssertion(library.AssertsAnyOrder, f.marked(together(sides), Tolerant), f.link())
	case len(sides) == 3 && effect == library.AssertsEqual && !f.isZero(sides[2].ref):
		f.recordAssertion(effect, f.relate(ir.Near, sides[0], sides[1]).merge(sides[2].Value, dataKinds, 1).only(^Interleaved), f.link())
	case len(sides) == 2 || len(sides) == 3 && effect == library.AssertsEqual:
		f.recordAssertion(effect, f.relate(f.relation(f.op), sides[0], sides[1]), f.link())
	default:
		f.recordAssertion(effect, together(sides), f.link())
		if len(sides) == 1 && f.link().Declared == nil { // It may begin a chain, as in check(x).is(y).
			return f.marked(sides[0].only(checkedKinds), Subject)
		}
	}
	return nil
}

func together(sides []side) (all Value) {
	for _, s := range sides {
		all = all.merge(s.Value, allKinds, 1)
	}
	return all
}

func (f *frame) relation(op *ir.Op) ir.Relation { return f.dialect().RelationOf(f.method.NameOf(op)) }

func (f *frame) isZero(ref ir.Ref) bool {
	op := f.method.Source(ref)
	return op != nil && op.Kind == ir.Number && number(f.method.NameOf(op)).value == 0
}

func (f *frame) isFalse(ref ir.Ref) bool {
	op := f.method.Source(ref)
	return op != nil && op.Kind == ir.Number && f.method.NameOf(op) == ir.False
}

// match reads nested matchers such as is(equalTo(x)), and records what they demand of the subject.
func (f *frame) match(subject side, matcher ir.Ref) {
	effect, input, link := library.Asserts, subject.merge(f.valueOf(matcher), dataKinds, 1), f.link()
	for op := f.method.Source(matcher); op != nil && op.Kind == ir.Call && (op.Target == ir.None || f.method.LinkAt(op.Target).IsClass); {
		inner, relation := f.dialect().Matcher(f.method.NameOf(op)), f.relation(op)
		if f.method.Link(op).Has(ir.Denies) {
			effect, link = library.Asserts, f.method.Link(op)
			break
		}
		if inner == library.None && relation == ir.Unrelated {
			break
		}
		effect, link = max(inner, library.Asserts), f.method.Link(op)
		operands := f.method.Args(op)
		input = f.against(effect, relation, subject, operands)
		if len(operands) == 1 && link.Has(ir.Sizes) {
			f.setSize(subject.ref, operands[0])
		} else if len(operands) == 1 && relation == ir.Same {
			f.learnSize(subject.ref, operands[0])
		}
		if effect == library.AssertsAnyOrder || len(operands) != 1 {
			break
		}
		op = f.method.Source(operands[0])
	}
	f.recordAssertion(effect, input, link)
}

// against returns the input of an assertion that compares a subject with some arguments.
func (f *frame) against(effect library.Effect, relation ir.Relation, subject side, args []ir.Ref) Value {
	switch {
	case len(args) == 1 && effect == library.AssertsOrder && isLiteral(f.method, args[0]) && !f.valueOf(args[0]).Has(Composite):
		return f.relate(relation, subject, f.side(args[0])).only(^Hashed) // It has just this entry.
	case len(args) == 1:
		return f.relate(relation, subject, f.side(args[0]))
	case relation == ir.Near && len(args) > 1:
		return f.relate(relation, subject, f.side(args[len(args)-1])).only(^Interleaved)
	}
	input := subject.Value
	for _, ref := range args {
		input = input.merge(f.valueOf(ref), dataKinds, 1)
	}
	if len(args) > 1 && (effect == library.AssertsOrder || effect == library.AssertsAnyOrder) {
		return f.marked(input, Composite)
	}
	return input
}

// continueAssertion handles one link of a fluent chain.
func (f *frame) continueAssertion(subject Value) Value {
	args := f.operands()
	effect := f.dialect().FluentStep(f.method, f.op, args.Has(ObjectText))
	f.learnSizeOfSubject()
	if f.link().Has(ir.Explains) {
		subject = subject.merge(f.thrown, allKinds, 1)
	}
	switch {
	case effect == library.None && f.link().Has(ir.Tolerates):
		return f.marked(subject, Tolerant)
	case effect == library.None && f.link().Has(ir.Selects):
		return subject.merge(args, checkedKinds, 1)
	case effect == library.None && f.op.NumOperands > 0 && subject.Has(Hashed|Unordered): // It may select some of the entries.
		return subject.changed(Hashed|Unordered, func(m *Mark) { m.Entries = SomeEntries })
	case effect == library.None:
		return subject
	case f.link().Has(ir.FailsOnExpiry):
		f.record(library.WaitsBounded, args)
	}
	f.recordAssertion(effect, f.against(effect, f.relation(f.op), side{subject, ir.None}, f.method.Args(f.op)), f.link())
	return subject
}

// callMock handles a call on a test double. When it is being verified, its arguments are what is expected.
func (f *frame) callMock(mock Value) Value {
	if f.tracing && f.op.NumOperands > 0 && f.method.LinkAt(f.op.Target).Effect == library.Verifies {
		if args := f.operands(); args.Has(ObjectText) {
			f.recordAssertion(library.AssertsEqual, args.only(ObjectText|Composite), f.link())
		}
	}
	return mock.only(Mock)
}

// recordAssertion takes the link of the call that says what is demanded.
func (f *frame) recordAssertion(effect library.Effect, input Value, link *ir.Link) {
	if !f.tracing {
		return
	}
	denies := link.Has(ir.Denies)
	if tolerant, ok := input.Find(Tolerant); ok && tolerant.Strength < 1 {
		input = input.only(^Tolerant) // Only one side was parsed.
	}
	switch {
	case denies && f.relation(f.op) != ir.Differs:
		input = negated(input)
	case effect == library.Asserts && input.Has(Matched):
		effect = library.AssertsEqual
	}
	if link.Has(ir.Searches) && effect == library.AssertsEqual && !input.Has(Composite) { // A part of a text may lie within one entry.
		input = input.weakened(Unordered, firstOfSeveral)
	}
	if link.Has(ir.Tolerates) || effect == library.AssertsAnyOrder && input.Has(Composite) {
		input = f.marked(input, Tolerant)
	}
	f.assertions = append(f.assertions, Assertion{Moment: f.now(), Input: input, Effect: effect, Denies: denies})
}

// compare handles a method that compares its receiver with its argument, or its two arguments.
func (f *frame) compare(receiver Value) Value {
	left, args := side{receiver, f.op.Target}, f.method.Args(f.op)
	if len(args) == 0 {
		return receiver
	}
	if len(args) == 2 {
		left = f.side(args[0])
	}
	relation := f.relation(f.op)
	result := f.relate(relation, left, f.side(args[len(args)-1]))
	if relation != ir.Same && relation != ir.Unrelated || f.test == nil {
		return result.only(dataKinds | verdicts)
	}
	return f.marked(result.only(checkedKinds&^Hashed), Matched)
}
