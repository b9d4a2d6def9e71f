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
		variable := group[0].sequence().Variable()
		value := variable.Child("value")
		if value == nil || variable.IsField() || len(variable.Values()) != 1 || group[0].element.IsCall("next") {
			continue
		}
		order, isKnown := j.orderOf(p, group, variable)
		sorter, name := p.Type(variable, "java.util.Collections"), variable.Name()
		switch {
		case !isKnown:
			continue
		case isArray(variable):
			sorter = p.Type(variable, "java.util.Arrays")
		case !value.IsNew("ArrayList"): // The list may be the application's own, or may not allow changes.
			p.Wrap(value, "new "+p.Type(variable, "java.util.ArrayList")+j.diamond(elementType(variable))+"(", ")")
		}
		switch {
		case order == "":
			p.InsertAfter(variable.Statement(), sorter+".sort("+name+");")
		case isArray(variable) || j.Level() < 8:
			p.InsertAfter(variable.Statement(), sorter+".sort("+name+", "+order+");")
		default:
			p.InsertAfter(variable.Statement(), name+".sort("+order+");")
		}
	}
	j.offer(p, "Sort the results before reading them by position")
}}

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
		position, _ := numberOf(e.element.Part(-1))
		if !e.element.Is("array_access") {
			position, _ = numberOf(e.element.Argument(0))
		}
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
