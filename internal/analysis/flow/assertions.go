package flow

import (
	"strings"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
)

// assert checks what reaches an assertion. A fluent one is checked as its chain goes on.
func (f *frame) assert(effect library.Effect, args value) value {
	if message := f.messageArgument(); message >= 0 {
		args = nil
		for i, ref := range f.method.Args(f.op) {
			if i != message {
				args = args.merge(f.valueOf(ref), allKinds, 1)
			}
		}
	}
	if effect == library.AssertsThat {
		refs := f.method.Args(f.op)
		if len(refs) == 1 {
			return f.marked(args.only(orderKinds|dataKinds), subject)
		}
		effect, args = f.matcher(refs[len(refs)-1], args)
	}
	f.check(effect, args)
	return nil
}

// messageArgument returns the place of an assertion's failure message, or -1.
// Literal messages are gone by now; this finds those that the test computes.
func (f *frame) messageArgument() int {
	refs := f.method.Args(f.op)
	switch name := f.name(); {
	case len(refs) == 2 && (name == "assertTrue" || name == "assertFalse"):
	case len(refs) == 3 && (name == "assertEquals" || name == "assertNotEquals" || name == "assertArrayEquals" || name == "assertSame"):
	case name == "assertThat" && (len(refs) == 3 || len(refs) == 2 && isCondition(f.method, source(f.method, refs[1]))):
		return 0
	default:
		return -1
	}
	last := len(refs) - 1
	if f.test.Framework == "junit5" || f.test.Framework == "testng" {
		return last
	}
	// In older JUnit the message comes first, but a third argument may be a tolerance instead.
	if op := source(f.method, refs[last]); last == 2 && op != nil && op.Kind == ir.Number {
		return last
	}
	return 0
}

// isCondition tells the boolean of Hamcrest's assertThat(reason, condition) from a matcher.
func isCondition(method *ir.Method, op *ir.Op) bool {
	return op != nil && (op.Kind == ir.Combine || op.Kind == ir.Call && op.Target != ir.None && !method.Link(&method.Ops[op.Target]).IsClass)
}

// matcher reads a Hamcrest matcher such as is(equalTo(x)), and adds what it compares with.
func (f *frame) matcher(ref ir.Ref, args value) (library.Effect, value) {
	effect := library.Asserts
	for op := source(f.method, ref); op != nil && op.Kind == ir.Call; {
		name, operands := f.method.NameOf(op), f.method.Args(op)
		switch name {
		case "contains", "arrayContaining": // In Hamcrest these mean exactly, in order.
			effect = library.AssertsOrder
		case "is", "equalTo", "containsString", "startsWith", "endsWith", "hasToString", "string":
			effect = library.AssertsEqual
		case "notNullValue", "nullValue", "instanceOf", "containsInAnyOrder", "hasItem", "hasItems", "hasSize", "hasEntry", "hasKey":
			return library.AssertsAnyOrder, args
		default:
			return effect, args
		}
		if len(operands) != 1 {
			break
		}
		args = args.merge(f.valueOf(operands[0]), allKinds, 1)
		op = source(f.method, operands[0])
	}
	return effect, args
}

// continueAssertion handles one link of an AssertJ or Truth chain.
func (f *frame) continueAssertion(receiver value) value {
	name, effect := f.name(), library.Asserts
	switch {
	case name == "as" || name == "describedAs" || name == "that" || strings.HasPrefix(name, "extracting") || strings.HasPrefix(name, "with"):
		return receiver.merge(f.operands(), dataKinds|1<<order|1<<hashed, 1)
	case strings.Contains(name, "AnyOrder") || strings.HasPrefix(name, "containsOnly") || name == "isNotNull" || name == "hasSize" || name == "isInstanceOf":
		effect = library.AssertsAnyOrder
	case strings.HasPrefix(name, "containsExactly") && !f.usesTruth(), name == "inOrder", name == "containsSequence", name == "containsSubsequence", name == "hasToString":
		effect = library.AssertsOrder
	case name == "isEqualTo" || name == "startsWith" || name == "endsWith" || strings.HasPrefix(name, "isEqualToIgnoring") || name == "contains" && f.operands().has(objectText):
		effect = library.AssertsEqual
	}
	f.check(effect, receiver.merge(f.operands(), allKinds, 1))
	return receiver
}

// usesTruth matters because Truth's containsExactly ignores order, and AssertJ's does not.
func (f *frame) usesTruth() bool {
	file := f.method.Class.File
	return strings.Contains(file.StaticImports["assertThat"], ".truth.") || file.Imports["Truth"] != ""
}

var dataRules = []struct {
	kind markKind
	rule *Rule
}{{clock, clockInAssertion}, {elapsed, elapsedTime}, {zone, defaultZone}, {fileTime, fileTimestamp}, {random, unseededRandom}}

func (f *frame) check(effect library.Effect, input value) {
	if f.report == nil {
		return
	}
	if effect == library.AssertsAnyOrder {
		if input.has(order) || input.has(hashed) || input.has(serialized) {
			f.found(orderIgnored, f.here(), f.certainty(), f.phase, nil)
		}
		return
	}
	for _, data := range dataRules {
		if m, ok := input.find(data.kind); ok {
			f.foundAtOrigin(data.rule, m, 1)
		}
	}
	f.checkOrder(effect, input)
}

func (f *frame) checkOrder(effect library.Effect, input value) {
	// An order matters for certain only when several entries are expected in it.
	weight := float32(0.5)
	if effect == library.AssertsOrder || input.has(composite) {
		weight = 1
		input = input.turned(1<<hashed, order)
	} else if effect != library.AssertsEqual {
		return
	}
	if m, ok := input.find(order); ok {
		if m.strength == 1 {
			weight = 1
		}
		f.foundAtOrigin(orderRule(m.origin), m, weight)
	}
	literal, isLiteral := input.find(objectText)
	switch m, ok := input.find(serialized); {
	case ok && isLiteral:
		f.foundAtOrigin(serializedText, m, 1)
	case ok && effect == library.AssertsEqual:
		f.foundAtOrigin(serializedText, m, 0.4)
	case isLiteral && !input.has(order) && !input.has(ordered):
		f.found(literalObjectText, f.here(), literal.strength*f.certainty(), f.phase, nil)
	}
}

func orderRule(origin *site) *Rule {
	switch at := origin.innermost(); at.method.Link(at.op).Effect {
	case library.ReflectsOrder:
		return reflectionOrder
	case library.ListsDirectory:
		return directoryOrder
	}
	return hashOrder
}

// foundAtOrigin reports a mark where it arose, naming the assertion that it reached.
func (f *frame) foundAtOrigin(rule *Rule, m mark, weight float32) {
	f.found(rule, m.origin, m.strength*weight*f.certainty(), f.phase, f.here())
}
