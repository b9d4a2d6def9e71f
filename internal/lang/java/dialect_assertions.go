package java

import (
	"strings"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
)

// MessageArgument finds the messages that a test computes. Literal ones are dropped before lowering.
func (dialect) MessageArgument(m *ir.Method, call *ir.Op, framework string) int {
	args := m.Args(call)
	switch name := m.NameOf(call); {
	case len(args) == 2 && (name == "assertTrue" || name == "assertFalse"):
	case len(args) == 3 && (name == "assertEquals" || name == "assertNotEquals" || name == "assertArrayEquals" || name == "assertSame"):
	case name == "assertThat" && (len(args) == 3 || len(args) == 2 && isCondition(m, m.Source(args[1]))):
		return 0
	default:
		return -1
	}
	last := len(args) - 1
	if framework == junit5 || framework == testNG {
		return last
	}
	// In older JUnit the message comes first, but a third argument may be a tolerance instead.
	if op := m.Source(args[last]); last == 2 && op != nil && op.Kind == ir.Number {
		return last
	}
	return 0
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
	case "is", "equalTo", "containsString", "startsWith", "endsWith", "hasToString", "string":
		return library.AssertsEqual
	case "notNullValue", "nullValue", "instanceOf", "containsInAnyOrder", "hasItem", "hasItems", "hasSize", "hasEntry", "hasKey":
		return library.AssertsAnyOrder
	}
	return library.None
}

// FluentStep knows the chains of AssertJ and Truth.
func (dialect) FluentStep(m *ir.Method, call *ir.Op, givenObjectText bool) library.Effect {
	switch name := m.NameOf(call); {
	case name == "as", name == "describedAs", name == "that", strings.HasPrefix(name, "extracting"), strings.HasPrefix(name, "with"):
		return library.None
	case strings.Contains(name, "AnyOrder"), strings.HasPrefix(name, "containsOnly"), name == "isNotNull", name == "hasSize", name == "isInstanceOf":
		return library.AssertsAnyOrder
	case strings.HasPrefix(name, "containsExactly") && !usesTruth(m.Class.File),
		name == "inOrder", name == "containsSequence", name == "containsSubsequence", name == "hasToString":
		return library.AssertsOrder
	case name == "isEqualTo", name == "startsWith", name == "endsWith", strings.HasPrefix(name, "isEqualToIgnoring"), name == "contains" && givenObjectText:
		return library.AssertsEqual
	}
	return library.Asserts
}

// usesTruth matters because Truth's containsExactly ignores order, and AssertJ's does not.
func usesTruth(file *ir.File) bool {
	return strings.Contains(file.StaticImports["assertThat"], ".truth.") || file.Imports["Truth"] != ""
}
