package kotlin

import (
	"neuroflake/internal/lang/neutral"
)

// lambda converts one that may run at any time.
func (u *unit) lambda(n *node, takesIt bool) *code {
	defer u.leaveFunction(u.enterLambda())
	parameters := u.lambdaParameters(n, takesIt)
	body := u.block(n.First("statements"))
	if last := len(body.Kids) - 1; last >= 0 && hasValue(body.Kids[last]) {
		body.Kids[last] = u.Beside(neutral.Return, "", body.Kids[last], body.Kids[last])
	}
	return u.Node(neutral.Function, "", n, append([]*code{body}, parameters...)...)
}

// hasValue takes a branch without an else for a statement.
func hasValue(n *code) bool {
	return n.Kind < neutral.Block && !n.Is(neutral.Assign) || n.Is(neutral.Block) || n.Is(neutral.Try) || n.Is(neutral.If) && n.Kid(2) != nil
}

func (u *unit) lambdaParameters(lambda *node, takesIt bool) []*code {
	if written := lambda.First("lambda_parameters"); written != nil {
		return u.declareVariables(written, nil)
	}
	if takesIt {
		return []*code{u.declare("it", "", firstChild(lambda), nil)}
	}
	return nil
}

// splice converts the body of a lambda that runs at once, after the leading code.
func (u *unit) splice(lambda *node, leading ...*code) *code {
	return u.block(lambda.First("statements"), leading...)
}

func (u *unit) anonymousFunction(n *node) *code {
	defer u.leaveFunction(u.enterLambda())
	var parameters []*code
	if extended := receiverType(n); extended != nil {
		parameters = append(parameters, u.declareReceiver(u.name(n.First("simple_identifier")), u.typeName(extended), extended, nil))
	}
	parameters = append(parameters, u.parameters(n.First("function_value_parameters"), nil)...)
	return u.Node(neutral.Function, "", n, append([]*code{u.functionBody(n.First("function_body"), true)}, parameters...)...)
}

// objectLiteral gives all members of an anonymous object as one function, which is what implements an interface or overrides a class.
func (u *unit) objectLiteral(n *node) *code {
	var constructor *node
	for specifier := range n.Parts {
		if call := specifier.First("constructor_invocation"); call != nil {
			constructor = call
		}
	}
	arguments := u.arguments(constructor.First("value_arguments"))
	outer := u.enterLambda()
	u.receivers = nil
	var members []*code
	for member := range n.First("class_body").Parts {
		switch member.Kind {
		case "property_declaration":
			members = append(members, u.localProperty(member))
		case "anonymous_initializer":
			members = append(members, u.block(member.First("statements")))
		case "function_declaration": // As an expression, so that its return does not make the later ones dead.
			function := u.anonymousFunction(member)
			body := u.Node(neutral.Block, "", member, append(function.Kids[1:], function.Kids[0])...)
			members = append(members, u.Node(neutral.Cast, "", member, body))
		}
	}
	outer.mark.receivers = 0
	u.leaveFunction(outer)
	function := u.Node(neutral.Function, "", n, u.Node(neutral.Block, "", n, members...))
	if constructor == nil {
		return function
	}
	return u.Node(neutral.New, u.typeName(constructor.Operand()), n, append(arguments, function)...)
}
