package repairs

import (
	"slices"
	"strings"

	"neuroflake/internal/base/distinct"
)

// sharedVariables returns those that may hold the data of a race, the likeliest first: where it was made, and what its statement uses.
func (j *job) sharedVariables() []*node {
	var made, used []*node
	for _, n := range j.callsAt(j.Origin) {
		made = append(made, holderOf(n))
	}
	root := j.StatementAt(j.Root)
	for _, name := range root.Find("identifier") {
		if variable := name.Variable(); name.Line == j.Root.Line && (variable.IsField() || variable.Is("variable_declarator") && isCaptured(variable)) {
			used = append(used, variable)
		}
	}
	subject, _, _ := strings.Cut(j.Message, " ")
	blamed := those(used, func(variable *node) bool { return wordIndex(subject, variable.Name()) >= 0 })
	if variables := those(slices.Concat(made, blamed), func(n *node) bool { return n != nil }); len(variables) > 0 {
		return distinct.Of(variables)
	}
	return distinct.Of(used)
}

func isCaptured(variable *node) bool {
	return slices.ContainsFunc(variable.Uses(), func(use *node) bool {
		return use.Enclosing("lambda_expression", "class_body", "method_reference") != variable.Enclosing("lambda_expression", "class_body")
	})
}

// capturedByTests returns the variables that the tests hand to other threads and also use themselves.
func (j *job) capturedByTests() []*node {
	var variables []*node
	for _, f := range j.failures() {
		for _, name := range f.method.Find("identifier") {
			if variable := name.Variable(); variable.Is("variable_declarator") && variable.File.IsTest() && isCaptured(variable) {
				variables = append(variables, variable)
			}
		}
	}
	return distinct.Of(variables)
}
