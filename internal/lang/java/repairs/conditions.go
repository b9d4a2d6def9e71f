package repairs

import (
	"slices"
	"strconv"
	"strings"

	"neuroflake/internal/lang/java/javaedit"
)

// inlined returns an expression's code with some variables replaced by their values.
func inlined(n *node, values map[*node]*node) string {
	replaced := map[*node]string{}
	for _, name := range n.Find("identifier") {
		if value := values[name.Variable()]; value != nil && name.Role != "field" {
			replaced[name] = operand(value, inlined(value, values))
		}
	}
	return n.CodeWith(replaced)
}

// conditionsOf returns the Java conditions under which a statement's assertion holds, without throwing on the way. It is nil if they are not known.
func conditionsOf(p *javaedit.Patch, statement *node, values map[*node]*node) []string {
	a := assertionOf(statement)
	if a == nil || a.actual == nil {
		return nil
	}
	code := func(n *node) string { return inlined(n, values) }
	subjects := []*node{a.actual}
	for _, name := range a.actual.Find("identifier") {
		subjects = append(subjects, values[name.Variable()])
	}
	for _, subject := range subjects {
		if queue := queueTakenFrom(subject); queue != nil && !expectsNothing(statement) {
			return []string{"!" + code(queue) + ".isEmpty()"}
		}
	}
	condition := a.condition(p, code)
	if condition == "" || !slices.ContainsFunc(append(subjects, a.expected), canChange) || !onlyLooks(a.expected) || slices.ContainsFunc(subjects, func(subject *node) bool { return !onlyLooks(subject) }) {
		return nil
	}
	var conditions []string
	for _, subject := range slices.Backward(subjects) {
		for _, guarded := range guardsOf(subject) {
			if index := guarded.Argument(0); guarded.IsCall("get") && index.Is("decimal_integer_literal") {
				conditions = append(conditions, code(guarded.Receiver())+".size() > "+index.Text())
			} else {
				conditions = append(conditions, code(guarded)+" != null")
			}
		}
	}
	return append(conditions, condition)
}

// canChange reports whether another thread could change an expression's value. A local number or flag stays as it is.
func canChange(n *node) bool {
	return len(n.Find("method_invocation", "array_access", "field_access")) > 0 || slices.ContainsFunc(n.Find("identifier"), func(name *node) bool {
		variable := name.Variable()
		return variable == nil || variable.IsField() || !typeIs(variable, append(primitiveTypes, "String")...)
	})
}

// queueTakenFrom returns the queue from which some code takes an element without waiting, or nil.
func queueTakenFrom(n *node) *node {
	for _, call := range n.Calls("poll", "remove", "pollFirst") {
		if len(call.Arguments()) == 0 && call.Callee() == nil && isRepeatable(call.Receiver()) {
			return call.Receiver()
		}
	}
	return nil
}

// onlyLooks reports whether code does no work of the project's. To wait on code that does would be to retry the test.
func onlyLooks(n *node) bool {
	waits := func(call *node) bool {
		return call.IsCall("sleep", "wait", "supplyAsync", "call", "block", "invoke", "invokeAll") || call.IsCall("join") && len(call.Arguments()) == 0 ||
			call.IsCall("get") && limitWithUnit(call.Arguments()) != nil
	}
	isLocal := func(n *node) bool {
		variable := baseOf(n).Variable()
		return variable.Is("variable_declarator") && !variable.IsField()
	}
	if !isRepeatable(n) || slices.ContainsFunc(n.Calls(), waits) {
		return false
	}
	for _, call := range n.Calls() {
		for _, method := range reachedFrom(call.Callee(), 2, func(callee *node) bool { return callee.Is("method_declaration") }) {
			for _, step := range method.Body().Find("method_invocation", "assignment_expression", "update_expression") {
				isChange := !step.Is("method_invocation") || isChangingCall(step) && step.Callee() == nil
				if waits(step) || isChange && !isLocal(step.Part(0)) {
					return false
				}
			}
		}
	}
	return true
}

// guardsOf returns the parts of an expression that throw while a result is still missing: a list's
// element, and a reference that is used at once. Inner ones come first.
func guardsOf(n *node) []*node {
	var guarded []*node
	n.Walk(func(part *node) bool {
		variable := part.Variable()
		switch isUsed := part.Role == "object"; {
		case part.IsCall("get") && part.Argument(0).Is("decimal_integer_literal") && !strings.Contains(part.Receiver().Type(), "Map"),
			isUsed && part.IsCall("get", "peek"),
			isUsed && variable.IsField() && variable.File.IsTest() && variable.Child("value") == nil && !slices.ContainsFunc(variable.Values(), isOnTestThread) && len(variable.Values()) > 0:
			guarded = slices.Insert(guarded, 0, part)
		}
		return !part.Is("lambda_expression")
	})
	return guarded
}

var comparisons = map[string]string{
	"isGreaterThan": ">", "isGreaterThanOrEqualTo": ">=", "isAtLeast": ">=", "isLessThan": "<", "isLessThanOrEqualTo": "<=", "isAtMost": "<=",
	"greaterThan": ">", "greaterThanOrEqualTo": ">=", "lessThan": "<", "lessThanOrEqualTo": "<=",
}

var conditionSuffixes = map[string]string{"isZero": " == 0", "isOne": " == 1", "isPositive": " > 0", "isPresent": ".isPresent()", "isDone": ".isDone()", "isCompleted": ".isDone()"}

// condition returns the assertion as a Java expression that && can join, or "".
func (a *assertion) condition(p *javaedit.Patch, code func(*node) string) string {
	actual, expected := operand(a.actual, code(a.actual)), operand(a.expected, code(a.expected))
	if a.library != plainAsserts && strings.HasPrefix(a.actual.Type(), "Atomic") {
		actual += ".get()"
		if a.check.IsCall("hasValue") {
			return equality(p, a, code(a.expected), actual)
		}
	}
	switch a.relation {
	case isTrue:
		if a.actual.Is("binary_expression") && !a.actual.Child("operator").Is("||") {
			return code(a.actual)
		}
		return actual
	case isFalse:
		return "!" + actual
	case isNull:
		return actual + " == null"
	case isNotNull:
		return actual + " != null"
	case isEmpty:
		return actual + ".isEmpty()"
	case isNotEmpty:
		return "!" + actual + ".isEmpty()"
	case hasSize:
		return actual + ".size() == " + expected
	case hasElement:
		return actual + ".contains(" + code(a.expected) + ")"
	case isUnequal:
		return negation([]string{equality(p, a, expected, actual)})
	case isEqual:
		if a.tolerance != nil {
			return "Math.abs(" + actual + " - " + expected + ") <= " + code(a.tolerance)
		}
		return equality(p, a, expected, actual)
	}
	switch name, arguments := a.check.Name(), a.check.Arguments(); {
	case comparisons[name] != "":
		return actual + " " + comparisons[name] + " " + expected
	case conditionSuffixes[name] != "":
		return actual + conditionSuffixes[name]
	case a.check.IsCall("containsExactly", "containsExactlyInAnyOrder", "containsInAnyOrder"), a.library == hamcrest && name == "contains":
		return actual + ".size() >= " + strconv.Itoa(len(arguments))
	case name == "containsString":
		return actual + ".contains(" + expected + ")"
	}
	return ""
}

var primitiveTypes = []string{"int", "long", "short", "byte", "char", "boolean", "double", "float"}

func equality(p *javaedit.Patch, a *assertion, expected, actual string) string {
	_, isList := elementsOf(a.expected)
	switch {
	case a.check.IsCall("assertArrayEquals"):
		return p.Type(a.call, "java.util.Arrays") + ".equals(" + expected + ", " + actual + ")"
	case expected == "true":
		return actual
	case a.check.IsCall("assertSame", "assertNotSame"), expected == "null", typeIs(a.actual, primitiveTypes...),
		typeIs(a.expected, primitiveTypes...) && !typeIs(a.actual, "Object") && (!a.actual.IsCall("get") || len(a.actual.Arguments()) == 0):
		return actual + " == " + expected
	case isList || a.expected.Is("string_literal") || a.call.File.Project.Level() < 7:
		return expected + ".equals(" + actual + ")"
	}
	return p.Type(a.call, "java.util.Objects") + ".equals(" + expected + ", " + actual + ")"
}
