package repairs

import (
	"slices"
	"strings"

	"neuroflake/internal/core"
	"neuroflake/internal/lang/java/javaedit"
)

// sortedResults sorts a list or an array that a test reads by position. Unlike anyPosition it keeps
// an element's properties together, and leaves the assertions as they are.
var sortedResults = repair{"sorted-results", []core.Cause{core.HashOrder}, func(j *job) {
	p := j.NewPatch()
	for _, group := range j.positionalGroups() {
		if variable := group[0].sequence().Variable(); variable != nil && !group[0].element.IsCall("next") {
			if order, isKnown := j.orderOf(p, group, variable); isKnown {
				j.sortBefore(p, group[0].element, variable, order)
			}
		}
	}
	// A single read shows no order, so the natural one is tried.
	for _, f := range j.failures() {
		if slices.ContainsFunc(f.assertions(), func(a *assertion) bool { return len(positionalGroup(a)) > 1 }) || !f.method.Contains(f.statement()) {
			continue
		}
		for _, element := range those(f.method.Find("array_access", "method_invocation"), hasIndex) {
			variable := positional{element: element}.sequence().Variable()
			value := variable.Child("value")
			isResult := value.Is("method_invocation") && !value.IsCall("asList", "of", "split")
			if isResult && element.Start < f.statement().End && slices.Contains(comparableTypes, elementType(variable)) {
				j.sortBefore(p, element, variable, "")
			}
		}
	}
	j.offer(p, "Sort the results before reading them by position")
}}

// sortBefore sorts a local list or array where it last got its value before an element is read.
func (j *job) sortBefore(p *javaedit.Patch, element, variable *node, order string) {
	earlier := those(variable.Values(), func(value *node) bool { return value.Start < element.Start })
	if variable.IsField() || len(earlier) == 0 {
		return
	}
	value, name := earlier[len(earlier)-1], variable.Name()
	after := value.Statement()
	if next := after.Following(); len(next) > 0 && assertionOf(next[0]) != nil && assertionOf(next[0]).relation == isNotNull {
		after = next[0]
	}
	sorter := p.Type(variable, either(isArray(variable), "java.util.Arrays", "java.util.Collections"))
	if !isArray(variable) && !value.IsNew("ArrayList") { // The list may be the application's own, or may not allow changes.
		p.Wrap(value, "new "+p.Type(variable, "java.util.ArrayList")+j.diamond(elementType(variable))+"(", ")")
	}
	switch {
	case order == "":
		p.InsertAfter(after, sorter+".sort("+name+");")
	case isArray(variable) || j.Level() < 8:
		p.InsertAfter(after, sorter+".sort("+name+", "+order+");")
	default:
		p.InsertAfter(after, name+".sort("+order+");")
	}
}

func elementType(sequence *node) string {
	if arguments := javaedit.TypeArguments(sequence.Type()); len(arguments) == 1 {
		return strings.TrimPrefix(arguments[0], "? extends ")
	}
	if element, isArray := strings.CutSuffix(sequence.Type(), "[]"); isArray {
		return element
	}
	return "Object"
}

// orderOf returns a comparator that puts the elements where the test expects them, or "" for their natural order.
func (j *job) orderOf(p *javaedit.Patch, group []positional, variable *node) (comparator string, isKnown bool) {
	index := func(e positional) int {
		position, _ := numberOf(indexOf(e.element))
		return int(position)
	}
	var expected []*node
	for _, e := range slices.SortedFunc(slices.Values(group), func(a, b positional) int { return index(a) - index(b) }) {
		expected = append(expected, e.expected)
	}
	sorted, first := sortedLiterals(expected), group[0]
	isAscending := slices.Equal(sorted, expected)
	slices.Reverse(sorted)
	isDescending := slices.Equal(sorted, expected)
	getter := first.actual.Receiver() == first.holder && first.actual.Is("method_invocation") && len(first.actual.Arguments()) == 0
	comparing := p.Type(variable, "java.util.Comparator") + ".comparing("
	switch element := elementType(variable); {
	case first.property() == "" && isAscending:
		return "", true
	case first.property() == "" && isDescending:
		return p.Type(variable, "java.util.Collections") + ".reverseOrder()", true
	case j.Level() < 8 || first.property() == "" || !isConstant(expected[0]):
		return "", false
	case getter && (isAscending || isDescending):
		return comparing + javaedit.BareType(element) + "::" + first.actual.Name() + either(isAscending, ")", ").reversed()"), true
	}
	each := p.Fresh(variable, "each")
	wanted := p.Type(variable, "java.util.Arrays") + ".asList(" + strings.Join(codesOf(expected), ", ") + ")"
	return comparing + each + " -> " + wanted + ".indexOf(" + first.actual.CodeWith(map[*node]string{first.holder: each}) + "))", true
}
