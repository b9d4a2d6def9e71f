package java

import (
	"cmp"
	"slices"
	"strings"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
	"neuroflake/internal/lang"
)

// MessageArgument finds the messages that a test computes. Literal ones are dropped before lowering.
func (dialect) MessageArgument(m *ir.Method, call *ir.Op, framework string) int {
	args, name := m.Args(call), m.NameOf(call)
	takesTolerance := name == "assertEquals" || name == "assertNotEquals" || name == "assertArrayEquals"
	switch {
	case len(args) == 2 && (name == "assertTrue" || name == "assertFalse"):
	case len(args) == 3 && (takesTolerance || name == "assertSame" || name == "assertNotSame"):
	case len(args) == 4 && takesTolerance:
	case name == "assertThat" && (len(args) == 3 || len(args) == 2 && isCondition(m, m.Source(args[1]))):
		return 0
	default:
		return -1
	}
	// A test may borrow the assertions of another framework.
	framework = cmp.Or(frameworkOfPackage(m.Class.File.StaticImports.Of(name)), framework)
	last := len(args) - 1
	switch {
	case len(args) == 3 && takesTolerance && isNumberConstant(m, args[last]) && (framework == junit5 || framework == testNG):
		return -1
	case framework == junit5 || framework == testNG:
		return last
	case framework == "" && isText(m, args[last]) && !isText(m, args[0]):
		return last
	case len(args) == 3 && takesTolerance && !isText(m, args[0]) && mayBeNumbers(m, args):
		// Older JUnit puts the message first, but has (expected, actual, tolerance) too. In doubt, all three count.
		return -1
	}
	return 0
}

func isNumberConstant(m *ir.Method, ref ir.Ref) bool {
	literal, _ := constantOf(m, ref)
	return literal != nil && literal.Kind == ir.Number
}

// isText reports whether a value is known to be a string.
func isText(m *ir.Method, ref ir.Ref) bool {
	if ref == ir.None {
		return false
	}
	op := m.Source(ref)
	switch {
	case m.LinkAt(ref).Has(ir.Textual):
		return true
	case op == nil:
		return false
	case op.Kind == ir.Combine && (m.NameOf(op) == ir.Plus || m.NameOf(op) == ir.Choice):
		// A sum leans to the left, so the text in a longer one is mostly among its last two terms.
		return slices.ContainsFunc(m.Args(op), func(term ir.Ref) bool { return endsInText(m, term) })
	case op.Kind == ir.Call:
		return givesText[m.NameOf(op)]
	}
	return m.Link(op).Has(ir.Textual)
}

var givesText = lang.NameSet("toString format formatted getMessage getName getSimpleName name describe")

func endsInText(m *ir.Method, ref ir.Ref) bool {
	if ref == ir.None {
		return false
	}
	textual := func(ref ir.Ref) bool { return ref != ir.None && m.LinkAt(ref).Has(ir.Textual) }
	op := &m.Ops[ref]
	return textual(ref) || op.Kind == ir.Combine && slices.ContainsFunc(m.Args(op), textual)
}

var numberTypes = lang.NameSet("byte short int long float double Byte Short Integer Long Float Double float[] double[]")

// mayBeNumbers reports whether no argument is known to be anything but a number, or an array of fractions.
func mayBeNumbers(m *ir.Method, args []ir.Ref) bool {
	return !slices.ContainsFunc(args, func(ref ir.Ref) bool {
		if ref == ir.None {
			return false
		}
		name := m.LinkAt(ref).Type.Name
		isTypeVariable := len(name) == 1
		return name != "" && !isTypeVariable && !numberTypes[name]
	})
}

// isCondition tells the boolean of Hamcrest's assertThat(reason, condition) from a matcher.
func isCondition(m *ir.Method, op *ir.Op) bool {
	return op != nil && (op.Kind == ir.Combine || op.Kind == ir.Call && op.Target != ir.None && !m.LinkAt(op.Target).IsClass)
}

// Matcher knows Hamcrest's matchers.
func (dialect) Matcher(name string) library.Effect {
	switch name {
	case "contains", "arrayContaining": // In Hamcrest these mean exactly, in order.
		return library.AssertsOrder
	case "is", "equalTo", "containsString", "startsWith", "endsWith", "hasToString", "string", "equalToIgnoringCase", "equalToIgnoringWhiteSpace", "equalToCompressingWhiteSpace":
		return library.AssertsEqual
	case "notNullValue", "nullValue", "instanceOf", "containsInAnyOrder", "hasItem", "hasItems", "hasSize", "hasEntry", "hasKey",
		"arrayContainingInAnyOrder", "anyOf", "oneOf", "isOneOf", "either", "sameJSONAs", "jsonEquals":
		return library.AssertsAnyOrder
	}
	return library.None
}

// FluentStep knows the chains of AssertJ and Truth.
func (dialect) FluentStep(m *ir.Method, call *ir.Op, givenObjectText bool) library.Effect {
	switch name := m.NameOf(call); {
	case name == "as", name == "describedAs", name == "that", strings.HasPrefix(name, "extracting"), strings.HasPrefix(name, "with"),
		strings.HasPrefix(name, "using"), strings.HasPrefix(name, "ignoring"), name == "asList", name == "asString", name == "flatExtracting", name == "map":
		return library.None
	case strings.Contains(name, "AnyOrder"), strings.HasPrefix(name, "containsOnly"), name == "isNotNull", name == "hasSize", name == "isInstanceOf",
		name == "hasSameElementsAs", name == "containsAll", name == "containsAllOf", name == "containsExactlyEntriesIn", strings.HasPrefix(name, "containsExactly") && usesTruth(m.Class.File):
		return library.AssertsAnyOrder
	case strings.HasPrefix(name, "containsExactly"),
		name == "inOrder", name == "containsSequence", name == "containsSubsequence", name == "hasToString":
		return library.AssertsOrder
	case name == "isEqualTo", name == "is", name == "hasMessage", name == "hasContent", name == "startsWith", name == "endsWith", strings.HasPrefix(name, "isEqualToIgnoring"), name == "contains" && givenObjectText:
		return library.AssertsEqual
	}
	return library.Asserts
}

// usesTruth matters because Truth's containsExactly ignores order, and AssertJ's does not.
func usesTruth(file *ir.File) bool {
	return strings.Contains(file.StaticImports.Of("assertThat"), ".truth.") || file.Imports.Of("Truth") != ""
}
