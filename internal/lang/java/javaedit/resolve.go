package javaedit

import (
	"slices"
	"strings"
)

// Variable returns the declaration of the local variable, parameter or field that an expression names.
func (n *Node) Variable() *Node {
	switch {
	case n.Is("field_access"):
		return n.Receiver().ClassOf().Field(n.Name())
	case !n.Is("identifier") || n.Role == "name" || n.Role == "key":
		return nil
	case n.Role == "field":
		return n.Parent.Variable()
	}
	if n.variable == nil {
		variable := n.Lookup(n.Text())
		n.variable = &variable
	}
	return *n.variable
}

// Lookup returns the variable that a name means at the node.
func (n *Node) Lookup(name string) *Node {
	for scope := n; scope != nil; scope = scope.Parent {
		if variable := named(scope.visibleVariables(), name); variable != nil {
			return variable
		}
	}
	if n == nil {
		return nil
	}
	if imported := n.File.importOf(name, true); imported != "" {
		return n.File.Project.Class(strings.TrimSuffix(imported, "."+name)).Field(name)
	}
	return nil
}

// visibleVariables returns those that the node's parent brings into scope for it.
func (n *Node) visibleVariables() []*Node {
	outer := n.Parent
	switch {
	case outer.isBlock(), outer.Is("for_statement"):
		var variables []*Node
		for _, earlier := range n.Preceding() {
			if earlier.Is("local_variable_declaration") {
				variables = append(variables, earlier.declarators()...)
			}
		}
		return variables
	case outer.Is("lambda_expression") && outer.Child("parameters").Is("identifier"):
		return []*Node{outer.Child("parameters")}
	case outer.Is(methodKinds...), outer.Is("lambda_expression"):
		return outer.Parameters()
	case outer.Is("enhanced_for_statement") && n.Role == "body":
		return []*Node{outer}
	case outer.Is("catch_clause"):
		return outer.Parts[:1]
	case outer.Is("try_with_resources_statement"):
		return outer.Child("resources").Children()
	case outer.Is(classKinds...):
		return slices.Concat(outer.Fields(), outer.Parameters())
	case outer.Is("class_body") && outer.Parent.Is("object_creation_expression"):
		return outer.Fields()
	}
	return nil
}

// Uses returns the expressions in a variable's own file that name it.
func (n *Node) Uses() []*Node {
	if n == nil {
		return nil
	}
	return n.UsesIn(n.File.Root)
}

// UsesIn returns the expressions under a node that name a variable.
func (n *Node) UsesIn(scope *Node) []*Node {
	if n == nil || scope == nil {
		return nil
	}
	var uses []*Node
	for _, name := range scope.File.identifiersSpelled(n.Name()) {
		switch {
		case name == n || !scope.Contains(name) || name.Variable() != n:
		case name.Role == "field":
			uses = append(uses, name.Parent)
		default:
			uses = append(uses, name)
		}
	}
	return uses
}

// Values returns the expressions that a variable's own file gives it: its initialiser, and what is assigned to it.
func (n *Node) Values() []*Node {
	var values []*Node
	if n.Is("variable_declarator", "resource") && n.Child("value") != nil {
		values = append(values, n.Child("value"))
	}
	for _, use := range n.Uses() {
		if use.Role == "left" && use.Parent.Is("assignment_expression") {
			values = append(values, use.Parent.Child("right"))
		}
	}
	return values
}

// Source follows an expression back through variables that are given one value only.
func (n *Node) Source() *Node {
	var seen []*Node
	for n = n.Unwrapped(); !slices.Contains(seen, n); {
		seen = append(seen, n)
		if values := n.Variable().Values(); len(values) == 1 {
			n = values[0].Unwrapped()
		}
	}
	return n
}

// Callee returns the project's method or constructor that an expression calls. Of overloads it takes the best fit.
func (n *Node) Callee() *Node {
	if n == nil {
		return nil
	}
	if n.callee == nil {
		callee := n.bestOverload()
		n.callee = &callee
	}
	return *n.callee
}

func (n *Node) bestOverload() *Node {
	var best *Node
	bestFit := -1
	for _, method := range n.overloads() {
		if fit := n.fit(method); fit > bestFit {
			best, bestFit = method, fit
		}
	}
	return best
}

func (n *Node) overloads() []*Node {
	switch {
	case n.Is("object_creation_expression"):
		return n.ClassOf().Constructors()
	case n.Is("method_reference"):
		return n.Part(0).ClassOf().Methods(n.Part(-1).Text())
	case !n.Is("method_invocation"):
		return nil
	case n.Receiver() != nil:
		return n.Receiver().ClassOf().Methods(n.Name())
	}
	for class := n.Class(); class != nil; class = class.Parent.Class() {
		if methods := class.Methods(n.Name()); len(methods) > 0 {
			return methods
		}
	}
	if imported := n.File.importOf(n.Name(), true); imported != "" {
		return n.File.Project.Class(strings.TrimSuffix(imported, "."+n.Name())).Methods(n.Name())
	}
	return nil
}

// fit counts the arguments that have their parameter's very type, and is -1 for a method that cannot take so many.
func (n *Node) fit(method *Node) int {
	arguments, parameters := n.Arguments(), method.Parameters()
	if len(arguments) != len(parameters) {
		if n.Is("method_reference") || method.Child("parameters").Part(-1).Is("spread_parameter") {
			return 0
		}
		return -1
	}
	fit := 1
	for i, argument := range arguments {
		if !argument.Is("method_invocation") && BareType(argument.Type()) == BareType(parameters[i].Type()) {
			fit++
		}
	}
	return fit
}

// Type returns the type of an expression or a variable as its declaration writes it, or "".
func (n *Node) Type() string {
	written, _ := n.typeAndScope()
	return written
}

// ClassOf returns the project's class that is an expression's type, or that the expression names.
func (n *Node) ClassOf() *Node {
	switch {
	case n.Is("this"):
		return n.Class()
	case n.Is("super"):
		return n.ClassNamed(n.Class().First("superclass").Part(0).Text())
	}
	if written, scope := n.typeAndScope(); written != "" {
		return scope.ClassNamed(written)
	}
	if n.Is("identifier", "type_identifier", "field_access") {
		return n.ClassNamed(n.Text())
	}
	return nil
}

var literalTypes = map[string]string{
	"string_literal": "String", "character_literal": "char", "true": "boolean", "false": "boolean",
	"decimal_integer_literal": "int", "hex_integer_literal": "int", "decimal_floating_point_literal": "double",
}

// typeAndScope also returns the node at which the type is written, where its name has its meaning.
func (n *Node) typeAndScope() (string, *Node) {
	switch {
	case n == nil:
		return "", nil
	case n.Is("decimal_integer_literal", "hex_integer_literal") && strings.ContainsAny(n.Text(), "lL"):
		return "long", n
	case literalTypes[n.Kind] != "":
		return literalTypes[n.Kind], n
	case n.Is("identifier", "field_access"):
		if variable := n.Variable(); !variable.Is("identifier") {
			return variable.typeAndScope()
		}
		return "", nil
	case n.Is("parenthesized_expression"):
		return n.Part(0).typeAndScope()
	case n.Is("binary_expression") && (n.Child("left").Type() == "String" || n.Child("right").Type() == "String") && n.Child("operator").Is("+"):
		return "String", n
	case n.Is("array_access"):
		array, scope := n.Child("array").typeAndScope()
		return strings.TrimSuffix(array, "[]"), scope
	case n.Is("array_creation_expression"):
		return n.Child("type").Text() + "[]", n
	case n.Is("method_invocation"):
		return n.resultType()
	}
	written := n.Declaration().Child("type").Text()
	if written == "var" && n.Is("variable_declarator", "resource") {
		return n.Child("value").typeAndScope()
	}
	return written + n.Child("dimensions").Text(), n
}

var resultTypes = map[string]string{"toString": "String", "size": "int", "length": "int", "isEmpty": "boolean", "equals": "boolean"}

func (n *Node) resultType() (string, *Node) {
	if callee := n.Callee(); callee != nil {
		return callee.Child("type").Text(), callee
	}
	if component := named(n.Receiver().ClassOf().Parameters(), n.Name()); component != nil {
		return component.typeAndScope()
	}
	return resultTypes[n.Name()], n
}
