package repairs

import (
	"slices"
	"strings"

	"neuroflake/internal/core"
	"neuroflake/internal/lang/java/javaedit"
)

// positional is an equality on the element at one position of a list, an array or an iterator.
type positional struct {
	*assertion
	// element is list.get(0), array[0] or iterator.next(), and holder the node in the assertion that stands for it.
	element, holder *node
}

func (e positional) sequence() *node {
	if e.element.Is("array_access") {
		return e.element.Child("array")
	}
	return e.element.Receiver()
}

// property returns the code that leads from the element to the value that is compared.
func (e positional) property() string { return e.actual.CodeWith(map[*node]string{e.holder: ""}) }

func indexOf(element *node) *node {
	if element.IsCall("get") && len(element.Arguments()) == 1 {
		return element.Argument(0)
	}
	return element.Child("index")
}

func hasIndex(element *node) bool {
	_, isKnown := numberOf(indexOf(element))
	return isKnown
}

func readPositional(a *assertion) (positional, bool) {
	if !a.comparesTwoValues() || a.call.Statement().Part(0) != a.call {
		return positional{}, false
	}
	for holder := a.actual; holder != nil; holder = holder.Receiver() {
		if element := holder.Source(); hasIndex(element) || element.IsCall("next") {
			return positional{a, element, holder}, true
		}
	}
	return positional{}, false
}

// positionalGroup returns the assertions in a failed one's block that check the same property of the same sequence's elements.
func positionalGroup(failed *assertion) []positional {
	first, isPositional := readPositional(failed)
	if !isPositional {
		return nil
	}
	var group []positional
	for _, statement := range failed.call.Statement().Outer().Children() {
		if a := assertionOf(statement); a != nil {
			if e, isPositional := readPositional(a); isPositional && e.sequence().Text() == first.sequence().Text() && e.property() == first.property() {
				group = append(group, e)
			}
		}
	}
	expected, elements := map[string]bool{}, map[string]bool{}
	for _, e := range group {
		expected[e.expected.Text()], elements[e.element.Text()] = true, true
	}
	if len(expected) < len(group) || len(elements) < len(group) && !first.element.IsCall("next") {
		return nil // With repeats, one element could stand in for two.
	}
	return group
}

func (j *job) positionalGroups() [][]positional {
	var groups [][]positional
	for _, f := range j.failures() {
		for _, a := range f.assertions() {
			group := positionalGroup(a)
			if len(group) > 1 && !slices.ContainsFunc(groups, func(known []positional) bool { return known[0].call == group[0].call }) {
				groups = append(groups, group)
			}
		}
	}
	return groups
}

// anyPosition gathers what a test reads from a sequence by position, and has each assertion look for its value among them.
var anyPosition = repair{"any-position", []core.Cause{core.HashOrder}, func(j *job) {
	p := j.NewPatch()
	for _, group := range j.positionalGroups() {
		first := group[0].call
		var values []string
		for _, e := range group {
			value := e.actual.Code()
			if declared := e.holder.Variable(); declared != nil && declared.Start > first.Start {
				if !isRepeatable(e.element) {
					return
				}
				value = e.actual.CodeWith(map[*node]string{e.holder: operand(declared.Child("value"), declared.Child("value").Code())})
			}
			values = append(values, value)
		}
		name := p.Fresh(first, strings.TrimSuffix(nounOf(group[0].actual, "element"), "s")+"s")
		asList := either(j.Level() >= 8, ".asList(", ".<Object>asList(")
		p.InsertBefore(first.Statement(), p.Type(first, "java.util.List")+"<Object> "+name+" = "+p.Type(first, "java.util.Arrays")+asList+strings.Join(values, ", ")+");")
		for _, e := range group {
			p.Replace(e.call, e.containment(p, name))
		}
	}
	j.offer(p, "Look for each expected element at any position")
}}

func (a *assertion) containment(p *javaedit.Patch, list string) string {
	switch expected := "(" + a.expected.Code() + ")"; a.library {
	case plainAsserts:
		return a.plainCall(p, "assertTrue", list+".contains"+expected)
	case hamcrest:
		return a.thatWith(list, a.matcherName(p, "hasItem")+expected)
	default:
		return a.thatWith(list, "contains"+expected)
	}
}
