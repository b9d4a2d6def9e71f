package perturb

import (
	"slices"
	"strings"
)

// extractVariables moves values out of the calls that start statements, into new locals.
func extractVariables(r *rewriter, method *node) {
	eachStatement(method.Child("body"), func(statement *node) {
		call := firstCall(statement)
		arguments := slices.Collect(call.Child("arguments").Parts)
		movable := r.isAssertion(call) && !slices.ContainsFunc(arguments, isUnmovable)
		for _, argument := range arguments {
			typ := r.literalType(argument)
			if movable && !isLiteral(argument) {
				typ = "var"
				if len(arguments) == 1 && slices.Contains([]string{"assertTrue", "assertFalse"}, r.text(call.Child("name"))) {
					typ = "boolean"
				}
			}
			if typ != "" {
				name := r.fresh("value")
				r.insertLine(statement.Start, typ+" "+name+" = "+r.text(argument)+";")
				r.replace(argument, name)
			}
		}
	})
}

// firstCall returns the call that a statement evaluates first: a() in a().b().
func firstCall(statement *node) *node {
	if !statement.Is("expression_statement") || !statement.Operand().Is("method_invocation") {
		return nil
	}
	call := statement.Operand()
	for call.Child("object").Is("method_invocation") {
		call = call.Child("object")
	}
	return call
}

// isAssertion recognises the static assertions that accept any type, so that
// an argument may lose its target type. All arguments move, and keep their order.
func (r *rewriter) isAssertion(call *node) bool {
	if object := call.Child("object"); object != nil && !slices.Contains([]string{"Assert", "Assertions"}, r.text(object)) {
		return false
	}
	switch r.text(call.Child("name")) {
	case "assertEquals", "assertNotEquals", "assertTrue", "assertFalse", "assertNull", "assertNotNull", "assertSame", "assertNotSame":
		return true
	case "assertThat":
		return len(call.Child("arguments").Children) == 3 // Hamcrest's matchers need their target type.
	}
	return false
}

// isUnmovable recognises an argument that var cannot hold, or that has statements of its own.
func isUnmovable(argument *node) bool {
	if argument.Is("null_literal") {
		return false // It stays where it is.
	}
	for argument.Is("parenthesized_expression") {
		argument = argument.Operand()
	}
	return isAny(argument, "null_literal", "method_reference", "ternary_expression") ||
		containsKind(argument, "lambda_expression", "class_body", "switch_expression")
}

// literalType returns the type of a number or string literal, or "".
func (r *rewriter) literalType(n *node) string {
	switch {
	case n.Is("string_literal"):
		return "String"
	case !n.Is("decimal_integer_literal"):
		return ""
	case strings.ContainsAny(r.text(n), "lL"):
		return "long"
	}
	return "int"
}

// extractMethod leaves a method that only calls a private copy of itself.
func extractMethod(r *rewriter, method *node) {
	parameters := method.Child("parameters")
	var names []string
	for parameter := range parameters.Parts {
		if !parameter.Is("formal_parameter") || containsKind(parameter, "annotation", "marker_annotation") {
			return
		}
		names = append(names, r.text(parameter.Child("name")))
	}
	if !isVoid(method) || method.Child("type_parameters") != nil {
		return
	}
	name, modifiers := r.fresh("steps"), "private "
	if hasModifier(method, "static") {
		modifiers += "static "
	}
	header := modifiers + "void " + name + r.text(parameters) + " "
	if throws := method.First("throws"); throws != nil {
		header += r.text(throws) + " "
	}
	r.insert(method.Child("body").Start, "{ "+name+"("+strings.Join(names, ", ")+"); }"+r.lineBreak(method.Start)+header)
}

// splitDeclarations turns T x = e; into T x; x = e;. A final local may be a constant, and so stays whole.
func splitDeclarations(r *rewriter, method *node) {
	eachStatement(method.Child("body"), func(statement *node) {
		declarators := withRole(statement, "declarator")
		if len(declarators) != 1 || hasModifier(statement, "final") || r.text(statement.Child("type")) == "var" {
			return
		}
		name, value := declarators[0].Child("name"), declarators[0].Child("value")
		if value != nil && !value.Is("array_initializer") && declarators[0].Child("dimensions") == nil && r.text(name) != "_" {
			r.insert(name.End, ";"+r.lineBreak(statement.Start)+r.text(name))
		}
	})
}
