package golang

import (
	"neuroflake/internal/lang/neutral"
	"neuroflake/internal/lang/syntax"
)

// maxInlineDepth bounds the local functions that are converted within each other, as one may call itself.
const maxInlineDepth = 3

// parameterVariables has nil for a parameter without a name.
func (u *unit) parameterVariables(list *syntax.Node) (variables []*variable) {
	if !list.Is("parameter_list") {
		return nil
	}
	for parameter := range list.Parts {
		names := withRole(parameter, "name")
		if len(names) == 0 {
			variables = append(variables, nil)
		}
		for _, name := range names {
			variables = append(variables, u.variableOf(name))
		}
	}
	return variables
}

func (u *unit) parameters(function *syntax.Node) (declarations []*neutral.Node) {
	list := function.Child("parameters")
	for _, v := range u.parameterVariables(list) {
		if v == nil {
			v = &variable{name: "_"}
		}
		declarations = append(declarations, u.Declare(v.name, u.typeName(v.declaredType), list, nil))
	}
	return declarations
}

func (u *unit) functionBody(function *syntax.Node) *neutral.Node {
	if u.isRepeat {
		return nil
	}
	defer func(outer surroundings) { u.surroundings = outer }(u.surroundings)
	results := u.parameterVariables(function.Child("result"))
	u.firstResult, u.inSwitch = element(results, 0), false
	statements := u.ownCopies(nil, function)
	for _, v := range results {
		if v != nil {
			statements = append(statements, u.define(v, u.zero(v.declaredType, function.Child("result")), function.Child("result")))
		}
	}
	return u.Node(neutral.Block, "", function, append(statements, u.block(function.Child("body")))...)
}

// function converts a literal that runs when something else calls it.
func (u *unit) function(n *syntax.Node) *neutral.Node {
	defer func(outer bool) { u.inClosure = outer }(u.inClosure)
	u.inClosure = true
	return u.Node(neutral.Function, "", n, append([]*neutral.Node{u.functionBody(n)}, u.parameters(n)...)...)
}

// literalOf returns the function literal that an expression is, or that a local is declared with and keeps. It returns nil past the bounds on inlining.
func (u *unit) literalOf(function *syntax.Node) *syntax.Node {
	if function.Is("func_literal") {
		return function
	}
	v := u.variableOf(function)
	if v == nil || v.assigned || !v.value.Is("func_literal") || u.inlined >= maxInlineDepth || v.value.End-v.value.Start > u.inlineBytes {
		return nil
	}
	u.inlineBytes -= v.value.End - v.value.Start
	return v.value
}

// inline gives a literal's parameters their values, and then has its body as run places it.
func (u *unit) inline(literal *syntax.Node, arguments []*neutral.Node, at *syntax.Node, run func(*neutral.Node) *neutral.Node) *neutral.Node {
	var statements []*neutral.Node
	parameters := u.parameterVariables(literal.Child("parameters"))
	for i := range max(len(parameters), len(arguments)) {
		if v := element(parameters, i); v != nil {
			statements = append(statements, u.define(v, element(arguments, i), at))
		} else {
			statements = append(statements, element(arguments, i))
		}
	}
	if literal.End < at.Start {
		u.inlined++
		defer func() { u.inlined-- }()
	}
	return u.Node(neutral.Block, "", at, append(statements, run(u.Node(neutral.Inline, "", at, u.functionBody(literal))))...)
}

func atOnce(work *neutral.Node) *neutral.Node { return work }

// later converts the call of a go or defer statement, whose arguments are evaluated where it stands.
func (u *unit) later(call *syntax.Node, run func(*neutral.Node) *neutral.Node) *neutral.Node {
	defer func(outer bool) { u.inClosure = outer }(u.inClosure)
	u.inClosure = true
	if literal := u.literalOf(call.Child("function")); literal != nil {
		return u.inline(literal, u.expressions(partsOf(call.Child("arguments"))), call, run)
	}
	return run(u.expression(call))
}

// invoke converts a function that is handed over to be called, as run places the call.
func (u *unit) invoke(function *syntax.Node, arguments []*neutral.Node, run func(*neutral.Node) *neutral.Node) *neutral.Node {
	if literal := u.literalOf(function); literal != nil {
		return u.inline(literal, arguments, function, run)
	}
	return run(u.callOf(function, arguments, function))
}
