package python

import (
	"slices"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/lang/neutral"
	"neuroflake/internal/lang/syntax"
)

func (c *converter) statements(body *syntax.Node) *node {
	converted := make([]*node, 0, 8)
	for part := range body.Parts {
		if statement := c.statement(part); statement != nil {
			converted = append(converted, statement)
		}
	}
	return c.block(body, converted...)
}

func (c *converter) statement(n *syntax.Node) *node {
	switch n.Kind {
	case "expression_statement":
		if n.Operand().Is("string") {
			return nil
		}
		return c.expression(n.Operand())
	case "function_definition", "class_definition", "decorated_definition":
		return c.definition(n)
	case "import_statement", "import_from_statement":
		c.importStatement(n)
	case "assert_statement":
		return c.assertion(n.Operand(), n)
	case "return_statement":
		if c.scope != nil && c.scope.fixture != "" {
			return c.provide(n.Operand(), n)
		}
		return c.Node(neutral.Return, "", n, c.expression(n.Operand()))
	case "raise_statement":
		return c.Node(neutral.Throw, "", n, c.expression(n.Operand()))
	case "break_statement":
		return c.Node(neutral.Break, "", n)
	case "continue_statement":
		return c.Node(neutral.Continue, "", n)
	case "delete_statement":
		return c.deletion(n.Operand())
	case "global_statement", "nonlocal_statement":
		return c.outerNames(n)
	default:
		return c.compound(n)
	}
	return nil
}

func (c *converter) compound(n *syntax.Node) *node {
	switch n.Kind {
	case "if_statement":
		if condition := n.Child("condition"); c.scope == nil && c.text(condition.Operand()) == "__name__" {
			return nil // It runs only as a script.
		}
		return c.branches(slices.DeleteFunc(parts(n), func(part *syntax.Node) bool { return part.Field != "alternative" }), n)
	case "while_statement":
		return c.block(n, c.Node(neutral.Loop, "", n, c.condition(n.Child("condition")), c.statements(n.Child("body"))), c.otherwise(n))
	case "for_statement":
		source, targets := c.expression(n.Child("right")), c.targets(n.Child("left"), nil)
		if n.Child("right").Is("list") && n.Child("right").Operand() == nil {
			source = c.operator(ir.List, n)
		}
		return c.block(n, c.Node(neutral.Each, "", n, append([]*node{source, c.statements(n.Child("body"))}, targets...)...), c.otherwise(n))
	case "try_statement":
		return c.try(n)
	case "with_statement":
		return c.with(parts(n.First("with_clause")), n.Child("body"))
	case "match_statement":
		return c.match(n)
	case "block", "ERROR":
		return c.statements(n)
	}
	return nil
}

// branches converts an if statement or one of its clauses, with those that follow.
func (c *converter) branches(later []*syntax.Node, n *syntax.Node) *node {
	if n.Is("else_clause") {
		return c.statements(n.Child("body"))
	}
	branch := c.Node(neutral.If, "", n, c.condition(n.Child("condition")), c.statements(n.Child("consequence")), nil)
	if len(later) > 0 {
		branch.Kids[2] = c.branches(later[1:], later[0])
	}
	return branch
}

// condition knows which literals count as false.
func (c *converter) condition(n *syntax.Node) *node {
	switch n = unparenthesised(n); {
	case n.Is("none"), n.Is("string") && len(n.Children) == 2, (n.Is("list") || n.Is("tuple") || n.Is("dictionary")) && n.Operand() == nil:
		return c.Number(ir.False, n)
	}
	return c.expression(n)
}

// otherwise converts the else clause of a loop.
func (c *converter) otherwise(loop *syntax.Node) *node {
	if clause := loop.Child("alternative"); clause != nil {
		return c.perhaps(clause, c.statements(clause.Child("body")))
	}
	return nil
}

func (c *converter) try(n *syntax.Node) *node {
	kids := []*node{c.statements(n.Child("body")), nil}
	for clause := range n.Parts {
		switch clause.Kind {
		case "else_clause":
			kids[0].Kids = append(kids[0].Kids, c.statements(clause.Child("body")))
		case "finally_clause":
			kids[1] = c.statements(clause.First("block"))
		case "except_clause", "except_group_clause":
			var caught *node
			if alias := clause.First("as_pattern").Child("alias"); alias != nil {
				caught = c.assignTo(alias.Operand(), nil, c.Node(neutral.Null, "", alias), alias)
			}
			kids = append(kids, c.block(clause, caught, c.statements(clause.First("block"))))
		}
	}
	return c.Node(neutral.Try, "", n, kids...)
}

// with converts the first context manager around the others and the body.
func (c *converter) with(items []*syntax.Node, body *syntax.Node) *node {
	if len(items) == 0 {
		return c.statements(body)
	}
	at, manager := items[0], unparenthesised(items[0].Child("value"))
	var target *syntax.Node
	if manager.Is("as_pattern") {
		manager, target = unparenthesised(manager.Operand()), manager.Child("alias").Operand()
	}
	bind := func(value *node) *node {
		if target == nil {
			return value
		}
		return c.assignTo(target, nil, value, at)
	}
	call := invocationOf(manager)
	if c.expectsError(&call) {
		guarded := c.Node(neutral.Try, "", at, c.with(items[1:], body), nil, c.block(at))
		return c.block(at, guarded, bind(c.errorAssertion(&call)))
	}
	if patch := c.patch(&call, true); patch != nil {
		return c.block(at, bind(patch), c.with(items[1:], body))
	}
	held := c.temporary()
	opened := c.block(at, c.Declare(held, "", at, c.expression(manager)), c.Call("__enter__", at, c.name(held, at)), bind(c.name(held, at)))
	return c.block(at, opened, c.Node(neutral.Try, "", at, c.with(items[1:], body), c.Call("__exit__", at, c.name(held, at))))
}

func (c *converter) match(n *syntax.Node) *node {
	subject := c.temporary()
	cases := []*node{c.Declare(subject, "", n, c.expression(n.Child("subject")))}
	for clause := range n.Child("body").Parts {
		var captures []*node
		clause.First("case_pattern").Walk(func(pattern *syntax.Node) bool {
			if name := pattern.Operand(); pattern.Is("case_pattern") && name.Is("dotted_name") && len(name.Children) == 1 {
				captures = append(captures, c.assignTo(name.Operand(), nil, c.name(subject, name), name))
			}
			return true
		})
		cases = append(cases, c.Node(neutral.If, "", clause, c.operator("case", clause, c.name(subject, clause)),
			c.block(clause, append(captures, c.statements(clause.Child("consequence")))...)))
	}
	return c.block(n, cases...)
}

func (c *converter) outerNames(n *syntax.Node) *node {
	var statements []*node
	for name := range n.Parts {
		if c.scope != nil && n.Is("global_statement") {
			c.scope.locals[c.text(name)] = false
			c.declareAttribute(name, nil)
		}
		statements = append(statements, c.Node(neutral.Outer, c.text(name), name))
	}
	return c.block(n, statements...)
}

func (c *converter) deletion(target *syntax.Node) *node {
	switch {
	case target.Is("expression_list"):
		var each []*node
		for part := range target.Parts {
			each = append(each, c.deletion(part))
		}
		return c.block(target, each...)
	case target.Is("subscript") && c.text(target.Child("subscript")) == ":":
		return c.Call("clear", target, c.expression(target.Child("value")))
	case target.Is("subscript"):
		return c.Call("__delitem__", target, c.expression(target.Child("value")), c.expression(target.Child("subscript")))
	case target.Is("attribute"):
		return c.assignTo(target, nil, c.Node(neutral.Null, "", target), target)
	case target.Is("identifier") && c.scope == nil:
		c.note(&c.class.Declaration, deleted, c.text(target))
	}
	return nil
}
