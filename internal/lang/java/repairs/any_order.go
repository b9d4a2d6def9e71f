package repairs

import (
	"slices"
	"strconv"
	"strings"

	"neuroflake/internal/base/distinct"
	"neuroflake/internal/core"
	"neuroflake/internal/lang/java/javaedit"
)

// anyOrder has an assertion on a collection ignore its order. It still wants the same elements, and as many.
var anyOrder = repair{"any-order", []core.Cause{core.HashOrder}, func(j *job) {
	j.offerRewritten("Compare the elements in any order", func(p *javaedit.Patch, a *assertion, f failure) {
		switch {
		case a.library == assertJ || a.library == truth:
			fluentInAnyOrder(p, a, f)
		case a.library == hamcrest && unorderedMatchers[a.check.Name()] != "":
			p.Replace(a.check, a.matcherName(p, unorderedMatchers[a.check.Name()])+a.check.Child("arguments").Code())
		case a.call.Statement().Part(0) != a.call || !comparesSequences(a, f):
		case a.library == hamcrest && j.Has("org.hamcrest.Matchers", "hamcrest"), a.call.File.Imports("org.hamcrest.Matchers") && a.call.File.Imports("org.hamcrest.MatcherAssert"):
			matchInAnyOrder(p, a)
		case a.library == plainAsserts:
			j.plainInAnyOrder(p, a)
		}
	})
}}

var unorderedMatchers = map[string]string{"contains": "containsInAnyOrder", "arrayContaining": "arrayContainingInAnyOrder"}

var unorderedChecks = map[string]string{
	"containsExactly": "containsExactlyInAnyOrder", "containsExactlyElementsOf": "containsExactlyInAnyOrderElementsOf",
	"containsExactlyEntriesOf": "containsExactlyInAnyOrderEntriesOf",
}

var sequenceTypes = []string{"List", "ArrayList", "LinkedList", "ImmutableList", "Collection", "Iterable"}

func isArray(n *node) bool {
	return strings.HasSuffix(n.Type(), "[]") || n.IsCall("toArray", "split", "listFiles")
}

func comparesSequences(a *assertion, f failure) bool {
	if !a.comparesTwoValues() || a.expected.Type() == "String" || a.actual.Type() == "String" {
		return false
	}
	_, isWrittenOut := elementsOf(a.expected)
	return isWrittenOut || a.check.IsCall("assertArrayEquals", "assertIterableEquals") || strings.Contains(f.Failure, "Lists differ") ||
		slices.ContainsFunc([]*node{a.expected, a.actual}, func(side *node) bool { return typeIs(side, sequenceTypes...) || isArray(side) })
}

func comparesArrays(a *assertion) bool {
	return a.check.IsCall("assertArrayEquals") || isArray(a.expected) || isArray(a.actual)
}

// inlineElements returns the elements of a list that is written out in the assertion itself.
func inlineElements(expected *node) (code string, isInline bool) {
	elements, isWrittenOut := elementsOf(expected)
	return strings.Join(codesOf(elements), ", "), isWrittenOut && expected.Variable() == nil
}

func fluentInAnyOrder(p *javaedit.Patch, a *assertion, f failure) {
	if a.library == truth && a.call.IsCall("inOrder") {
		p.Replace(a.call, a.call.Receiver().Code())
		return
	}
	for step := a.call; a.library == assertJ && !startsChain(step); step = step.Receiver() {
		if step.IsCall("containsExactly") && step.Argument(0).IsCall("entry") {
			p.Replace(step.Child("name"), "containsOnly") // A map has no repeats.
		} else if name := unorderedChecks[step.Name()]; name != "" {
			p.Replace(step.Child("name"), name)
		}
	}
	if !comparesSequences(a, f) || a.expected != a.check.Argument(0) {
		return
	}
	ofElements, ofCollection := "containsExactlyInAnyOrder", "containsExactlyInAnyOrderElementsOf"
	if a.library == truth {
		ofElements, ofCollection = "containsExactly", "containsExactlyElementsIn"
	}
	if a.library == truth && comparesArrays(a) {
		ofElements, ofCollection = "asList()."+ofElements, "asList()."+ofCollection
	} else if comparesArrays(a) {
		ofCollection = ofElements
	}
	if elements, isInline := inlineElements(a.expected); isInline {
		p.Replace(a.check.Child("name"), ofElements)
		p.Replace(a.expected, elements)
	} else {
		p.Replace(a.check.Child("name"), ofCollection)
	}
}

func matchInAnyOrder(p *javaedit.Patch, a *assertion) {
	name := "containsInAnyOrder"
	elements, isInline := inlineElements(a.expected)
	if !isInline {
		elements = a.expected.Code()
	}
	if comparesArrays(a) {
		name = "arrayContainingInAnyOrder"
	} else if !isInline {
		elements += ".toArray()"
	}
	matcher := a.matcherName(p, name) + "(" + elements + ")"
	if a.library == hamcrest {
		p.Replace(a.call.Argument(-1), matcher)
		return
	}
	arguments := []string{a.actual.Code(), matcher}
	if a.message != nil {
		arguments = slices.Insert(arguments, 0, a.message.Code())
	}
	p.Replace(a.call, p.Static(a.call, "org.hamcrest.MatcherAssert", "assertThat")+"("+strings.Join(arguments, ", ")+")")
}

// plainInAnyOrder sorts both sides where the elements show that they can be sorted, and otherwise compares their sets and their sizes.
func (j *job) plainInAnyOrder(p *javaedit.Patch, a *assertion) {
	elements, _ := elementsOf(a.expected)
	_, isInline := inlineElements(a.expected)
	sorted := sortedLiterals(elements)
	switch {
	case a.call.File.Imports("org.assertj.core.api.Assertions.assertThat") && isInline && a.message == nil:
		p.Replace(a.call, "assertThat("+a.actual.Code()+").containsExactlyInAnyOrder("+strings.Join(codesOf(elements), ", ")+")")
		return
	case sorted == nil || !isInline || !comparesArrays(a) && j.Level() < 8:
		if distinctElements := distinct.Of(codesOf(elements)); len(distinctElements) == len(elements) {
			j.compareAsSets(p, a, len(elements))
		}
		return
	case comparesArrays(a):
		copied := p.Fresh(a.call, "sorted")
		arrayType := a.expected.Type()
		if isArray(a.actual) && a.actual.Type() != "" {
			arrayType = a.actual.Type()
		} else if a.actual.IsCall("toArray") && len(a.actual.Arguments()) == 0 {
			arrayType = "Object[]"
		}
		p.InsertBefore(a.call.Statement(), arrayType+" "+copied+" = "+operand(a.actual, a.actual.Code())+either(a.actual.IsCall("toArray", "split"), "", ".clone()")+";", p.Type(a.call, "java.util.Arrays")+".sort("+copied+");")
		p.Replace(a.actual, copied)
	case j.Level() >= 16:
		p.Replace(a.actual, operand(a.actual, a.actual.Code())+".stream().sorted().toList()")
	default:
		p.Replace(a.actual, operand(a.actual, a.actual.Code())+".stream().sorted().collect("+p.Type(a.call, "java.util.stream.Collectors")+".toList())")
	}
	for i, element := range elements {
		if sorted[i] != element {
			p.Replace(element, sorted[i].Code())
		}
	}
}

// sortedLiterals returns nil unless all are whole numbers, or all are plain strings.
func sortedLiterals(elements []*node) []*node {
	isWhole := func(n *node) bool { _, isKnown := numberOf(n); return isKnown }
	isText := func(n *node) bool { return n.Source().Is("string_literal") }
	switch len(elements) {
	case 0:
	case len(those(elements, isWhole)):
		return slices.SortedStableFunc(slices.Values(elements), func(a, b *node) int {
			left, _ := numberOf(a)
			right, _ := numberOf(b)
			return int(left - right)
		})
	case len(those(elements, isText)):
		return slices.SortedStableFunc(slices.Values(elements), func(a, b *node) int { return strings.Compare(textOf(a), textOf(b)) })
	}
	return nil
}

// compareAsSets takes the number of expected elements, or 0 if only a run can tell it.
func (j *job) compareAsSets(p *javaedit.Patch, a *assertion, count int) {
	collection, size, opening, closing := p.Type(a.call, "java.util.Collection")+"<?>", ".size()", "(", ")"
	if comparesArrays(a) {
		collection, size, opening, closing = "Object[]", ".length", "("+p.Type(a.call, "java.util.Arrays")+".asList(", "))"
	}
	actual, expected, expectedSize := named(p, a.actual, collection, "actual"), a.expected.Code(), strconv.Itoa(count)
	if count == 0 {
		expected = named(p, a.expected, collection, "expected")
		expectedSize = expected + size
	}
	set := "new " + p.Type(a.call, "java.util.HashSet") + j.diamond("Object") + opening
	p.InsertBefore(a.call.Statement(), a.plainCall(p, "assertEquals", expectedSize, actual+size)+";")
	p.Replace(a.call, a.plainCall(p, "assertEquals", set+expected+closing, set+actual+closing))
}
