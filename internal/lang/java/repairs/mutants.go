package repairs

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"neuroflake/internal/core"
	"neuroflake/internal/lang"
	"neuroflake/internal/lang/java/javaedit"
)

// mostMutants is more than a verification runs, since some may not compile.
const mostMutants = 8

// The ranks of mutants. Those below the best kind that a test has, and below a certain check, are fallbacks.
const (
	atRewrittenCheck = iota
	atCertainCheck
	atDoubtfulCheck
	atEndOfTest
)

type mutation struct {
	rank        int
	at          *node
	description string
	patch       *javaedit.Patch
}

// Mutants changes what each of a test's checks expects. A test without any gets a failure at its end.
func (Repairer) Mutants(sources *lang.Sources, patch []core.Edit, test string) []lang.Mutant {
	before := javaedit.Open(sources)
	method := before.After(patch).Test(test)
	if method.Body() == nil {
		return nil
	}
	mutations := mutationsOf(method, func(n *node) bool {
		old := before.File(n.File.Path)
		return old == nil || !strings.Contains(old.Text, n.Text())
	})
	slices.SortStableFunc(mutations, func(a, b mutation) int { return a.rank - b.rank })
	var mutants []lang.Mutant
	worst := atEndOfTest
	for _, m := range mutations {
		if edits, err := m.patch.Edits(); err == nil && len(edits) > 0 && len(mutants) < mostMutants {
			mutants = append(mutants, lang.Mutant{Description: m.description, Place: lang.Place{File: m.at.File.Path, Line: m.at.Line}, Edits: edits, Fallback: m.rank > worst})
			worst = min(worst, max(m.rank, atCertainCheck))
		}
	}
	return mutants
}

func mutationsOf(test *node, isRewritten func(*node) bool) []mutation {
	project := test.File.Project
	annotation := test.Annotation("Test")
	if exception := cmp.Or(annotation.Element("expected"), annotation.Element("expectedExceptions"), expectedByRule(test)); exception != nil {
		p := project.NewPatch()
		p.Replace(exception, unrelatedException)
		return []mutation{{atCertainCheck, exception, "expect another exception", p}} // What follows the throw never runs.
	}
	var mutations []mutation
	certain := map[*node]bool{test: true}
	for _, method := range withHelpers(test) {
		for _, call := range method.Calls() {
			isCertain := certain[method] && alwaysRuns(call)
			certain[call.Callee()] = certain[call.Callee()] || isCertain
			m := mutation{rank: atDoubtfulCheck, at: call, patch: project.NewPatch()}
			switch {
			case isRewritten(call) && (isCertain || call.Enclosing("if_statement", "catch_clause") == nil):
				m.rank = atRewrittenCheck
			case isCertain:
				m.rank = atCertainCheck
			}
			if m.description = mutate(m.patch, call, m.rank == atRewrittenCheck); m.description != "" {
				mutations = append(mutations, m)
			}
		}
	}
	p := project.NewPatch()
	p.Append(test.Body(), "if (true) throw new AssertionError();")
	return append(mutations, mutation{atEndOfTest, test, "fail at the end of the test", p})
}

// expectedByRule returns the class that a test tells JUnit's ExpectedException to expect, or nil.
func expectedByRule(test *node) *node {
	for _, call := range test.Calls("expect") {
		if typeIs(call.Receiver(), "ExpectedException") && call.Argument(0).Is("class_literal") && alwaysRuns(call) {
			return call.Argument(0)
		}
	}
	return nil
}

const unrelatedException = "java.util.EmptyStackException.class"

// alwaysRuns reports whether a passing run of its method is sure to reach a call, and to see it fail.
func alwaysRuns(call *node) bool {
	for n := call; n != nil && !n.Is("method_declaration", "constructor_declaration"); n = n.Parent {
		switch {
		case n.Is("lambda_expression") && n.Parent.Parent.IsCall("untilAsserted", "assertAll", "assertTimeout", "assertTimeoutPreemptively", "assertDoesNotThrow"):
		case n.Is("lambda_expression", "if_statement", "switch_expression", "catch_clause", "for_statement", "enhanced_for_statement", "while_statement"):
			return false
		case n.Role == "body" && n.Parent.First("catch_clause") != nil && !call.IsCall("fail") && len(expectedThrow(n)) > 0:
			return false
		}
	}
	return !call.Method().Outer().Outer().Is("object_creation_expression")
}

// expectedThrow returns the statements of a try block that ends in fail(): one of them must throw.
func expectedThrow(block *node) []*node {
	if last := block.Part(-1); last.Part(0).IsCall("fail") && block.Role == "body" && block.Parent.First("catch_clause") != nil {
		return last.Preceding()
	}
	return nil
}

// mutate spoils the check that a call is, and says how. It returns "" for any other call.
func mutate(p *javaedit.Patch, call *node, deeply bool) string {
	if a := readAssertion(call); a != nil {
		return mutateAssertion(p, a, deeply)
	}
	switch verification := verificationIn(call); {
	case verification != nil:
		mode := "org.mockito.Mockito.times(1009)"
		if len(verification.Calls("timeout")) > 0 {
			mode = "org.mockito.Mockito.timeout(100).times(1009)"
		}
		setMode(p, verification, mode)
		return "expect another number of calls"
	case call.IsCall("assertThrows", "expectThrows", "assertThrowsExactly") && len(call.Find("class_literal")) > 0:
		p.Replace(call.Argument(0).Parent.First("class_literal"), unrelatedException)
		return "expect another exception"
	case call.IsCall("assertEqualsNoOrder"):
		if changeLiteral(p, call.Argument(1)) {
			return "expect another element"
		}
	case call.IsCall("fail"):
		if throwing := expectedThrow(call.Statement().Outer()); len(throwing) > 0 {
			p.Wrap(throwing[0], "if (false) { ", "")
			p.Wrap(throwing[len(throwing)-1], "", " }")
			return "leave out the call that must throw"
		}
	}
	return ""
}

// mutateAssertion prefers, with deeply, a small change within the expected value: a comparison that a patch
// has made too lenient would still tell a value of another kind.
func mutateAssertion(p *javaedit.Patch, a *assertion, deeply bool) string {
	const another = "expect another value"
	switch {
	case a.tolerance != nil && a.relation == isEqual && !a.check.IsCall("assertArrayEquals"):
		p.Wrap(a.expected, "(", ") + 2 * ("+a.tolerance.Code()+") + 1009")
		return another
	case a.relation == isEqual && (deeply || isConstant(a.expected)) && changeLiteral(p, a.expected):
		return another
	case deeply && slices.ContainsFunc(expectedElements(a), func(element *node) bool { return changeLiteral(p, element) }):
		return "expect another element"
	case a.library == hamcrest:
		p.Wrap(a.call.Argument(-1), "org.hamcrest.CoreMatchers.not(", ")")
	case a.library != plainAsserts && a.relation == isNull:
		p.Replace(a.call.Child("name"), "isNotNull")
	case a.library != plainAsserts:
		p.Replace(a.call.Child("name"), "isNull")
		p.Replace(a.call.Child("arguments"), "()")
		return "expect null"
	case a.check != a.call:
		p.Wrap(a.check, "!", "")
	case a.relation == isTrue || a.relation == isFalse:
		p.Wrap(a.actual, "!(", ")")
	case a.relation == isNull:
		p.Replace(a.actual, "new Object()")
	case a.relation == isNotNull:
		p.Replace(a.actual, "(Object) null")
	case a.relation == isUnequal:
		p.Replace(a.call, a.plainCall(p, "assertEquals", a.expected.Code(), a.actual.Code()))
	case a.check.IsCall("assertArrayEquals", "assertIterableEquals") || a.call.Receiver().Name() == "JSONAssert":
		p.Replace(a.expected, "null")
		return "expect null"
	default:
		p.Replace(a.expected, "new Object()")
		return another
	}
	return "expect the opposite"
}

// expectedElements returns what a collection is asserted to hold.
func expectedElements(a *assertion) []*node {
	switch name := a.check.Name(); {
	case strings.Contains(name, "AnyOrder") || strings.HasPrefix(name, "containsExactly") || a.relation == hasElement:
		return a.check.Arguments()
	case a.relation == isTrue && a.actual.IsCall("contains"):
		return a.actual.Arguments()
	}
	return nil
}

// changeLiteral changes one literal of a value. A variable's value is copied, as the test's input may use it too.
func changeLiteral(p *javaedit.Patch, value *node) bool {
	code, isChanged := withChangedLiteral(value, textOf(value), deepestValue)
	if isChanged {
		p.Replace(value, code)
	}
	return isChanged
}

// withChangedLiteral takes the whole text of which the node is a term, or "".
func withChangedLiteral(n *node, whole string, depth int) (code string, isChanged bool) {
	var parts []*node
	switch source := n.Source(); {
	case depth == 0 || n == nil:
	case n.Is("string_literal"):
		return changedString(n, cmp.Or(whole, textOf(n)))
	case n.Is("decimal_integer_literal", "decimal_floating_point_literal") && !n.Parent.Parent.IsNew("ArrayList", "HashSet", "HashMap"):
		return "(" + n.Text() + " + 1009)", true
	case n.Is("true", "false"):
		return "!" + n.Text(), true
	case n.Variable() != nil && source.Variable() == nil && source.File == n.File:
		code, isChanged = withChangedLiteral(source, whole, depth-1)
		if source.Is("array_initializer") {
			code = "new " + n.Type() + code
		}
		return operand(source, code), isChanged
	case n.Is("binary_expression", "parenthesized_expression", "cast_expression", "array_initializer", "array_creation_expression"):
		parts = n.Parts
	case n.Is("object_creation_expression") || n.Is("method_invocation") && buildsValue(n):
		parts, whole = n.Arguments(), ""
	case n.IsCall("toArray", "readValue"):
		parts = []*node{n.Receiver()}
	}
	for _, part := range parts {
		if code, isChanged = withChangedLiteral(part, cmp.Or(whole, textOf(part)), depth); isChanged {
			return n.CodeWith(map[*node]string{part: code}), true
		}
	}
	return "", false
}

// buildsValue tells a factory or a parser from a look-up, whose argument is no part of its result.
func buildsValue(call *node) bool {
	return call.Receiver() == nil || namesClass(call.Receiver()) || call.IsCall("readTree", "parse")
}

var (
	firstKey     = regexp.MustCompile(`\\"|'|\n[^"]*"`)
	firstDigit   = regexp.MustCompile(`(?:^|[^\\\w])\d`)
	firstContent = regexp.MustCompile(`[^>\s"]</`)
)

// changedString keeps JSON, XML and dates well formed, or else their parser would fail the mutant in place of the assertion.
func changedString(literal *node, whole string) (string, bool) {
	text := literal.Text()
	insert := func(at int, code string) (string, bool) { return text[:at] + code + text[at:], true }
	switch key, digit, content := firstKey.FindStringIndex(text), firstDigit.FindStringIndex(text), firstContent.FindStringIndex(text); {
	case isJSON(whole) && strings.ContainsAny(whole, `"'`):
		if key != nil {
			return insert(key[1], "X")
		}
	case isJSON(whole) || literal.Parent.Parent.IsCall("parse"):
		if digit != nil {
			return text[:digit[1]-1] + string('1'+(text[digit[1]-1]-'0')%9) + text[digit[1]:], true
		}
	case isXML(whole):
		if content != nil {
			return insert(content[1]-len("</"), "X")
		}
	default:
		return `("X" + ` + literal.Code() + ")", true
	}
	return "", false
}

func isJSON(text string) bool {
	text = strings.TrimSpace(text)
	return jsonStart.MatchString(text) && strings.ContainsAny(text[len(text)-1:], "}]")
}

var jsonStart = regexp.MustCompile(`^(?:\[\s*)*(?:\{\s*["']|\[\s*["\d-])`)

func isXML(text string) bool {
	text = strings.TrimSpace(text)
	return strings.HasPrefix(text, "<") && strings.HasSuffix(text, ">")
}
