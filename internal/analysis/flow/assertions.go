package flow

import (
	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
)

// assert records what reaches an assertion. A fluent one is recorded as its chain goes on.
func (f *frame) assert(effect library.Effect, args Value) Value {
	refs := f.method.Args(f.op)
	if message := f.dialect().MessageArgument(f.method, f.op, f.test.Framework); message >= 0 {
		args = nil
		for i, ref := range refs {
			if i != message {
				args = args.merge(f.valueOf(ref), allKinds, 1)
			}
		}
	}
	if effect == library.AssertsThat {
		if len(refs) <= 1 {
			return f.marked(args.only(orderKinds|dataKinds), Subject)
		}
		effect, args = f.matcher(refs[len(refs)-1], args)
	}
	f.recordAssertion(effect, args)
	return nil
}

// matcher reads nested matchers such as is(equalTo(x)), and adds what they compare with.
func (f *frame) matcher(ref ir.Ref, args Value) (library.Effect, Value) {
	effect := library.Asserts
	for op := f.method.Source(ref); op != nil && op.Kind == ir.Call; {
		inner := f.dialect().Matcher(f.method.NameOf(op))
		if inner == library.None {
			break
		}
		effect = inner
		operands := f.method.Args(op)
		if effect == library.AssertsAnyOrder || len(operands) != 1 {
			break
		}
		args = args.merge(f.valueOf(operands[0]), allKinds, 1)
		op = f.method.Source(operands[0])
	}
	return effect, args
}

// continueAssertion handles one link of a fluent chain.
func (f *frame) continueAssertion(subject Value) Value {
	args := f.operands()
	effect := f.dialect().FluentStep(f.method, f.op, args.Has(ObjectText))
	if effect == library.None {
		return subject.merge(args, dataKinds|Unordered|Hashed, 1)
	}
	f.recordAssertion(effect, subject.merge(args, allKinds, 1))
	return subject
}

func (f *frame) recordAssertion(effect library.Effect, input Value) {
	if f.tracing {
		f.assertions = append(f.assertions, Assertion{f.now(), input, effect})
	}
}
