package repairs

import (
	"slices"
	"strings"

	"neuroflake/internal/lang/java/javaedit"
)

// assertionLibrary is the family that an assertion is written in.
type assertionLibrary int

const (
	plainAsserts assertionLibrary = iota // JUnit's and TestNG's own.
	hamcrest
	assertJ
	truth
)

// relation is what an assertion says of its actual value.
type relation int

const (
	otherRelation relation = iota
	isEqual
	isUnequal
	isTrue
	isFalse
	isNull
	isNotNull
	isEmpty
	isNotEmpty
	hasSize
	hasElement
)

// assertion is a check in any library, read into one form.
type assertion struct {
	library  assertionLibrary
	relation relation
	// call is the whole expression, and check the call within it that names the relation.
	call, check *node
	// actual is nil where a chain has moved on to a part of it.
	actual, expected   *node
	message, tolerance *node
	// messageLast is true of JUnit 5 and TestNG, and actualFirst of TestNG.
	messageLast, actualFirst bool
}

var plainRelations = map[string]relation{
	"assertEquals": isEqual, "assertArrayEquals": isEqual, "assertIterableEquals": isEqual, "assertSame": isEqual,
	"assertNotEquals": isUnequal, "assertNotSame": isUnequal,
	"assertTrue": isTrue, "assertFalse": isFalse, "assertNull": isNull, "assertNotNull": isNotNull,
}

var matcherRelations = map[string]relation{
	"is": isEqual, "equalTo": isEqual, "nullValue": isNull, "notNullValue": isNotNull, "empty": isEmpty, "hasSize": hasSize, "hasItem": hasElement,
}

var fluentRelations = map[string]relation{
	"isEqualTo": isEqual, "isNotEqualTo": isUnequal, "isTrue": isTrue, "isFalse": isFalse, "isNull": isNull, "isNotNull": isNotNull,
	"isEmpty": isEmpty, "isNotEmpty": isNotEmpty, "hasSize": hasSize, "contains": hasElement,
}

// assertionsIn returns the assertions at or under a node, in source order.
func assertionsIn(n *node) []*assertion {
	var found []*assertion
	for _, call := range n.Calls() {
		if a := readAssertion(call); a != nil {
			found = append(found, a)
		}
	}
	return found
}

// assertionOf returns the assertion that is a whole statement, or nil.
func assertionOf(statement *node) *assertion {
	if !statement.Is("expression_statement") {
		return nil
	}
	return readAssertion(statement.Part(0))
}

func readAssertion(call *node) *assertion {
	switch count := len(call.Arguments()); {
	case !call.Is("method_invocation") || call.Role == "object":
		return nil
	case call.IsCall("assertThat") && count >= 2:
		return readMatcher(call)
	case plainRelations[call.Name()] != otherRelation && count > 0 && call.Callee() == nil:
		return readPlain(call)
	}
	return readFluent(call)
}

func readPlain(call *node) *assertion {
	a := &assertion{call: call, check: call, relation: plainRelations[call.Name()]}
	framework := frameworkOf(call)
	a.actualFirst = framework == javaedit.TestNG
	a.messageLast = a.actualFirst || framework == javaedit.JUnit5
	values, needed := call.Arguments(), 1
	if a.relation == isEqual || a.relation == isUnequal {
		needed = 2
	}
	if call.Receiver().Name() == "JSONAssert" {
		values, a.messageLast, a.actualFirst = values[:len(values)-1], false, false
	}
	switch last := len(values) - 1; {
	case len(values) < needed:
		return nil
	case len(values) == needed:
	case len(values) == 3 && isTolerance(values[last]) && values[0].Type() != "String":
	case a.messageLast:
		a.message, values = values[last], values[:last]
	default:
		a.message, values = values[0], values[1:]
	}
	if len(values) > 2 {
		a.tolerance = values[2]
	}
	a.actual = values[0]
	switch condition := a.actual.Unwrapped(); {
	case needed == 2 && a.actualFirst:
		a.expected = values[1]
	case needed == 2:
		a.expected, a.actual = values[0], values[1]
	case a.relation == isTrue && condition.IsCall("equals", "similar") && len(condition.Arguments()) == 1 && condition.Receiver() != nil:
		a.relation, a.check, a.expected, a.actual = isEqual, condition, condition.Receiver(), condition.Argument(0)
	}
	return a.withConstantExpected()
}

// withConstantExpected reads an equality as it was meant, where its sides were mixed up.
func (a *assertion) withConstantExpected() *assertion {
	if a.relation == isEqual && isConstant(a.actual) && !isConstant(a.expected) {
		a.expected, a.actual = a.actual, a.expected
	}
	return a
}

// frameworkOf goes by the imports, since a test may borrow the assertions of another framework.
func frameworkOf(call *node) javaedit.Framework {
	for _, owner := range call.Owners() {
		for _, framework := range []javaedit.Framework{javaedit.JUnit3, javaedit.JUnit4, javaedit.JUnit5, javaedit.TestNG} {
			if owner == framework.Assertions() {
				return framework
			}
		}
		if strings.HasSuffix(owner, ".AssertJUnit") {
			return javaedit.JUnit4
		}
	}
	return call.Framework()
}

func isTolerance(n *node) bool {
	return slices.Contains([]string{"double", "float", "int"}, n.Type()) && (n.IsLiteral() || n.Variable().IsField()) || nameHas(n, "delta", "eps", "tolerance")
}

func readMatcher(call *node) *assertion {
	a := &assertion{library: hamcrest, call: call, actual: call.Argument(-2), check: call.Argument(-1)}
	if len(call.Arguments()) == 3 {
		a.message = call.Argument(0)
	}
	if a.check.IsCall("is") && isMatcher(a.check.Argument(0)) {
		a.check = a.check.Argument(0)
	}
	if a.check.Is("method_invocation") && len(a.check.Arguments()) <= 1 && !isMatcher(a.check.Argument(0)) {
		a.relation, a.expected = matcherRelations[a.check.Name()], a.check.Argument(0)
	}
	return a
}

func isMatcher(n *node) bool {
	return n.Is("method_invocation") && slices.ContainsFunc(n.Owners(), func(owner string) bool { return strings.HasPrefix(owner, "org.hamcrest.") }) &&
		n.Callee() == nil && !n.IsCall("asList", "singletonList", "of") && (n.Receiver() == nil || strings.HasSuffix(n.Receiver().Name(), "Matchers"))
}

func readFluent(call *node) *assertion {
	a := &assertion{library: assertJ, call: call, check: call}
	start, isDirect := call.Receiver(), true
	for ; start.Is("method_invocation") && !startsChain(start); start = start.Receiver() {
		isDirect = isDirect && start.IsCall("as", "describedAs", "withFailMessage", "named", "isNotNull", "isNotEmpty", "hasSize")
	}
	if !startsChain(start) {
		return nil
	}
	if start.IsCall("that") || slices.ContainsFunc(start.Owners(), func(owner string) bool { return strings.Contains(owner, ".truth.") }) {
		a.library = truth
	}
	if isDirect {
		a.actual = start.Argument(0)
	}
	if len(call.Arguments()) <= 1 {
		a.relation, a.expected = fluentRelations[call.Name()], call.Argument(0)
	}
	return a.withConstantExpected()
}

func startsChain(call *node) bool {
	return len(call.Arguments()) == 1 && (call.IsCall("assertThat") || call.IsCall("that") && call.Receiver().IsCall("assertWithMessage", "assert_"))
}

// comparesTwoValues reports whether the assertion is an exact equality of which both sides can be rewritten.
func (a *assertion) comparesTwoValues() bool {
	return a.relation == isEqual && a.actual != nil && a.tolerance == nil && !a.check.IsCall("assertSame")
}

// sibling returns how the assertion's place can name another static method from the class of one of its calls.
func sibling(p *javaedit.Patch, call *node, class, name string) string {
	if call.Receiver() != nil && strings.HasSuffix(class, "."+call.Receiver().Name()) {
		return call.Receiver().Text() + "." + name
	}
	return p.Static(call, class, name)
}

// plainCall writes a call of the framework's own assertions. It has the message, if there is one.
func (a *assertion) plainCall(p *javaedit.Patch, name string, arguments ...string) string {
	framework := frameworkOf(a.call)
	if framework == javaedit.TestNG && len(arguments) == 2 {
		arguments = []string{arguments[1], arguments[0]}
	}
	switch {
	case a.message == nil:
	case framework == javaedit.TestNG || framework == javaedit.JUnit5:
		arguments = append(arguments, a.message.Code())
	default:
		arguments = slices.Insert(arguments, 0, a.message.Code())
	}
	return sibling(p, a.call, framework.Assertions(), name) + "(" + strings.Join(arguments, ", ") + ")"
}

// matcherName returns how the assertion's place can name one of Hamcrest's matchers.
func (a *assertion) matcherName(p *javaedit.Patch, name string) string {
	class := "org.hamcrest.Matchers"
	if isCore := slices.Contains([]string{"not", "anyOf", "equalTo", "hasItem"}, name); isCore && !a.call.File.Imports(class) {
		class = "org.hamcrest.CoreMatchers"
	}
	return sibling(p, a.check, class, name)
}

// thatWith writes the assertion of a fluent or Hamcrest library again, with another subject and check.
func (a *assertion) thatWith(subject, check string) string {
	if a.library == hamcrest {
		return a.call.CodeWith(map[*node]string{a.call.Argument(-2): subject, a.call.Argument(-1): check})
	}
	start := a.call
	for !startsChain(start) {
		start = start.Receiver()
	}
	return a.call.CodeWith(map[*node]string{start.Argument(0): subject, a.call.Child("name"): "", a.call.Child("arguments"): check})
}

// holding writes an assertion in the same library that a condition is true.
func (a *assertion) holding(p *javaedit.Patch, condition string) string {
	condition, value := withoutNegation(condition)
	switch a.library {
	case plainAsserts:
		return a.plainCall(p, "assert"+value, condition)
	case hamcrest:
		return a.thatWith(condition, a.matcherName(p, "equalTo")+"("+strings.ToLower(value)+")")
	default:
		return a.thatWith(condition, "is"+value+"()")
	}
}

// assertTrueAt writes a new assertion in the library that the method around a place asserts with.
func assertTrueAt(p *javaedit.Patch, at *node, condition string) string {
	positive, value := withoutNegation(condition)
	for _, peer := range assertionsIn(at.Method()) {
		switch {
		case peer.library == plainAsserts && peer.call.Receiver().Name() != "JSONAssert":
			return sibling(p, peer.call, frameworkOf(peer.call).Assertions(), "assert"+value) + "(" + positive + ")"
		case peer.library != hamcrest && peer.call.Receiver().IsCall("assertThat"):
			return peer.holding(p, condition)
		}
	}
	return p.Static(at, at.Framework().Assertions(), "assert"+value) + "(" + positive + ")"
}

// withoutNegation returns a condition, or what it negates, with the "True" or "False" that it must be.
func withoutNegation(condition string) (positive, value string) {
	if negated, isNegated := strings.CutPrefix(condition, "!"); isNegated && !operatorSign.MatchString(negated) {
		return negated, "False"
	}
	return condition, "True"
}
