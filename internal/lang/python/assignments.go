package python

import (
	"strings"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/lang/neutral"
	"neuroflake/internal/lang/syntax"
)

func (c *converter) assignment(n *syntax.Node) *node {
	left, right := unparenthesised(n.Child("left")), unparenthesised(n.Child("right"))
	switch {
	case c.scope == nil && left.Is("identifier") && right != nil && c.attributeAssignment(c.text(left), right):
		return nil
	case c.scope == nil && left.Is("identifier") && (right == nil || c.lastName(invocationOf(right).function) == "field"):
		// It describes a variable of each object, as in a dataclass.
		c.Field(c.class.Class, c.Declaration(c.text(left), n, nil, 0), c.typeOf(n.Child("type")), left, nil)
		return nil
	case right == nil || left == nil:
		return nil
	case isSequence(left) && isSequence(right) && len(parts(left)) == len(parts(right)):
		return c.pairwise(parts(left), parts(right), n)
	}
	assigned := c.assignTo(left, n.Child("type"), c.expression(right), n)
	if patch := c.patchByAssignment(left, right); patch != nil {
		return c.block(n, patch, assigned)
	}
	return assigned
}

func isSequence(n *syntax.Node) bool {
	return n.Is("pattern_list") || n.Is("tuple_pattern") || n.Is("list_pattern") || n.Is("expression_list") || n.Is("tuple") || n.Is("list")
}

// pairwise evaluates all values before it sets any target, so that a swap works.
func (c *converter) pairwise(targets, values []*syntax.Node, at *syntax.Node) *node {
	statements := make([]*node, 2*len(values))
	for i, value := range values {
		statements[i] = c.Declare(c.temporary(), "", value, c.expression(value))
	}
	for i, target := range targets {
		statements[len(values)+i] = c.assignTo(target, nil, c.name(statements[i].Name, target), at)
	}
	return c.block(at, statements...)
}

func (c *converter) assignTo(target, annotation *syntax.Node, value *node, at *syntax.Node) *node {
	switch qualified := c.qualified(target); {
	case isSequence(target):
		held := c.temporary()
		statements := []*node{c.Declare(held, "", at, value)}
		for i, part := range parts(target) {
			position := c.Number([]string{"0", "1"}[min(i, 1)], part)
			statements = append(statements, c.assignTo(part, nil, c.operator(ir.Index, part, c.operator(ir.Choice, part, c.name(held, part)), position), at))
		}
		return c.block(at, statements...)
	case target.Is("list_splat_pattern") || target.Is("parenthesized_expression"):
		return c.assignTo(target.Operand(), nil, value, at)
	case target.Is("subscript") && c.text(target.Child("subscript")) == ":":
		return c.block(at, value, c.Call("clear", at, c.expression(target.Child("value"))))
	case target.Is("subscript"):
		return c.Call("__setitem__", at, c.expression(target.Child("value")), c.expression(target.Child("subscript")), value)
	case qualified == "os.environ":
		return c.block(at, value, c.Call("clear", at, c.expression(target)))
	case qualified == commandLine:
		return c.libraryCall("sys", "__setattr__", at, c.Text(ir.SimpleName(commandLine), at), value)
	}
	variable := c.variable(target, annotation)
	if variable == nil {
		return value
	}
	return c.assign(at, variable, value)
}

// variable converts a name or an attribute that is being set, and declares it.
func (c *converter) variable(target, annotation *syntax.Node) (variable *node) {
	switch name := c.text(target); {
	case target.Is("attribute"):
		variable = c.Node(neutral.Member, c.text(target.Child("attribute")), target, c.expression(target.Child("object")))
	case !target.Is("identifier"):
		return nil
	case c.scope == nil:
		return c.declareAttribute(target, annotation)
	default:
		if _, known := c.scope.locals[name]; !known {
			c.scope.locals[name] = true
		}
		variable = c.name(name, target)
	}
	variable.Type = c.typeOf(annotation)
	return variable
}

// targets converts what a loop sets. With a list of hidden aliases, those are variables of a comprehension, which end with it.
func (c *converter) targets(pattern *syntax.Node, hidden map[string]string) (targets []*node) {
	pattern.Walk(func(n *syntax.Node) bool {
		switch name := c.text(n); {
		case n.Is("identifier") && hidden != nil:
			if _, known := hidden[name]; !known {
				hidden[name] = c.aliases[name]
			}
			c.aliases[name] = c.temporary()
			targets = append(targets, c.Declare(c.aliases[name], "", n, nil))
		case n.Is("identifier") || n.Is("attribute"):
			if variable := c.variable(n, nil); variable != nil {
				targets = append(targets, variable)
			}
		default:
			return !n.Is("subscript")
		}
		return false
	})
	return targets
}

func (c *converter) augmentedAssignment(n *syntax.Node) *node {
	left, right := unparenthesised(n.Child("left")), n.Child("right")
	operator := strings.TrimSuffix(c.text(n.Child("operator")), "=")
	switch {
	case operator == ir.Plus && right.Is("list"):
		return c.Call("extend", n, c.expression(left), c.expression(right))
	case left.Is("subscript"):
		return c.Call("increment", n, c.expression(left.Child("value")), c.expression(left.Child("subscript")), c.expression(right))
	}
	if variable := c.variable(left, nil); variable != nil {
		return c.Node(neutral.Assign, operator, n, variable, c.expression(right))
	}
	return c.expression(right)
}
