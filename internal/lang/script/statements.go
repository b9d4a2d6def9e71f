package script

import (
	"strings"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/lang/neutral"
	"neuroflake/internal/lang/syntax"
)

func (c *converter) statements(out []*neutral.Node, parent *syntax.Node) []*neutral.Node {
	for statement := range parent.Parts {
		out = c.statement(out, statement)
	}
	return out
}

// scoped returns a block, with a scope of its own, of what fill returns.
func (c *converter) scoped(at *syntax.Node, fill func() []*neutral.Node) *neutral.Node {
	c.open(at)
	statements := fill()
	return c.Node(neutral.Block, "", at, append(c.close(), statements...)...)
}

// block converts a block, or a single statement as one.
func (c *converter) block(n *syntax.Node) *neutral.Node {
	if n == nil {
		return nil
	}
	return c.scoped(n, func() []*neutral.Node {
		if n.Is("statement_block") {
			return c.statements(nil, n)
		}
		return c.statement(nil, n)
	})
}

// statement appends what a statement becomes.
func (c *converter) statement(out []*neutral.Node, n *syntax.Node) []*neutral.Node {
	switch {
	case n == nil || typeOnly[n.Kind]:
		return out
	case isDeclarationList(n):
		return c.declarations(out, n, n.Is("variable_declaration"))
	case isFunctionDeclaration(n):
		return c.variable(out, n.Child("name"), "", n, false)
	}
	switch n.Kind {
	case "expression_statement":
		return c.effect(out, n.Operand())
	case "return_statement":
		return c.result(out, n.Operand(), n)
	case "class_declaration", "abstract_class_declaration":
		return c.variable(out, n.Child("name"), "", nil, false)
	case "labeled_statement":
		return c.statement(out, n.Child("body"))
	case "ERROR":
		return c.statements(out, n)
	}
	return append(out, c.control(n))
}

func (c *converter) control(n *syntax.Node) *neutral.Node {
	switch n.Kind {
	case "statement_block":
		return c.block(n)
	case "if_statement":
		return c.Node(neutral.If, "", n, c.expression(n.Child("condition")), c.block(n.Child("consequence")), c.block(n.Child("alternative").Operand()))
	case "while_statement":
		return c.Node(neutral.Loop, "", n, c.expression(n.Child("condition")), c.block(n.Child("body")))
	case "do_statement":
		body, condition := c.block(n.Child("body")), bare(n.Child("condition"))
		if condition.Is("false") {
			return c.Node(neutral.Inline, "", n, body)
		}
		return c.Node(neutral.Loop, "", n, nil, body, c.expression(condition))
	case "for_statement":
		return c.scoped(n, func() []*neutral.Node { return c.countedLoop(n) })
	case "for_in_statement":
		return c.eachLoop(n, c.expression(n.Child("right")), n.Child("left"), func() *neutral.Node { return c.block(n.Child("body")) })
	case "try_statement":
		return c.try(n)
	case "switch_statement":
		return c.scoped(n, func() []*neutral.Node { return c.cases(n) })
	case "throw_statement":
		return c.Node(neutral.Throw, "", n, c.expression(n.Operand()))
	case "break_statement":
		return c.Node(neutral.Break, "", n)
	case "continue_statement":
		return c.Node(neutral.Continue, "", n)
	}
	return c.expression(n)
}

// effect appends an expression whose value is not used.
func (c *converter) effect(out []*neutral.Node, n *syntax.Node) []*neutral.Node {
	n = bare(n)
	switch operator := c.text(n.Child("operator")); {
	case settled(n).First("using") != nil:
		name := settled(n).Child("left")
		return c.disposed(c.variable(out, name, "", settled(n).Child("right"), false), name)
	case operator == ir.And:
		return append(out, c.Node(neutral.If, "", n, c.expression(n.Child("left")), c.expression(n.Child("right"))))
	case operator == ir.Or:
		return append(out, c.Node(neutral.If, "", n, c.expression(n.Child("left")), nil, c.expression(n.Child("right"))))
	}
	return append(out, c.expression(n))
}

func (c *converter) disposed(out []*neutral.Node, name *syntax.Node) []*neutral.Node {
	if name == nil {
		return out
	}
	return append(out, c.Node(neutral.Defer, "", name, c.Call("dispose", name, c.name(name))))
}

func (c *converter) result(out []*neutral.Node, value, at *syntax.Node) []*neutral.Node {
	c.awaited = bare(value)
	return append(out, c.Node(neutral.Return, "", at, c.expression(value)))
}

func (c *converter) declarations(out []*neutral.Node, list *syntax.Node, isVar bool) []*neutral.Node {
	for declarator := range list.Parts {
		name, value := declarator.Child("name"), declarator.Child("value")
		typeName := ""
		if value == nil { // A value tells more than the interface that it is declared as.
			typeName = c.typeName(declarator.Child("type"))
		}
		out = c.variable(out, name, typeName, value, isVar)
		if strings.HasPrefix(c.text(list), "using") { // Parse has respelled it.
			out = c.disposed(out, name)
		}
	}
	return out
}

func (c *converter) variable(out []*neutral.Node, pattern *syntax.Node, typeName string, value *syntax.Node, isVar bool) []*neutral.Node {
	if c.importBy(pattern, value, func(name string, from origin) { c.add(name).from = &from }) {
		return out
	}
	out = c.declarePattern(out, pattern, typeName, c.expression(value), isVar)
	if isName(pattern) {
		c.visible[c.text(pattern)].sleeps = c.onlySleeps(bare(value))
	}
	return out
}

func (c *converter) countedLoop(n *syntax.Node) (out []*neutral.Node) {
	if first := n.Child("initializer"); isDeclarationList(first) {
		out = c.declarations(nil, first, false)
	} else {
		out = c.statement(nil, first)
	}
	return append(out, c.Node(neutral.Loop, "", n, c.expression(n.Child("condition").Operand()), c.block(n.Child("body")), c.expression(n.Child("increment"))))
}

// eachLoop returns a loop that gives each element of a source to a pattern, which may be missing.
func (c *converter) eachLoop(at *syntax.Node, source *neutral.Node, pattern *syntax.Node, body func() *neutral.Node) *neutral.Node {
	element := c.temporary()
	return c.Node(neutral.Each, "", at, source, c.scoped(at, func() []*neutral.Node {
		if isName(pattern) {
			element = c.add(c.text(pattern)).name
			return []*neutral.Node{body()}
		}
		return append(c.declarePattern(nil, pattern, "", c.Node(neutral.Name, element, at), false), body())
	}), c.Declare(element, "", at, nil))
}

func (c *converter) try(n *syntax.Node) *neutral.Node {
	parts := []*neutral.Node{c.block(n.Child("body")), nil}
	if handler := n.Child("handler"); handler != nil {
		parts = append(parts, c.scoped(handler, func() []*neutral.Node {
			return append(c.declarePattern(nil, handler.Child("parameter"), "", nil, false), c.block(handler.Child("body")))
		}))
	}
	parts[1] = c.block(n.Child("finalizer").Child("body"))
	return c.Node(neutral.Try, "", n, parts...)
}

// cases makes each case a branch of its own, which is enough to tell what may run.
func (c *converter) cases(n *syntax.Node) []*neutral.Node {
	subject := c.temporary()
	out := []*neutral.Node{c.Declare(subject, "", n, c.expression(n.Child("value")))}
	fallsInto := false
	for branch := range n.Child("body").Parts {
		var condition *neutral.Node
		if label := branch.Child("value"); label != nil && !fallsInto {
			condition = c.Node(neutral.Operator, ir.Equal, label, c.Node(neutral.Name, subject, label), c.expression(label))
		}
		var body []*neutral.Node
		fallsInto = true
		for statement := range branch.Parts {
			if statement.Is("break_statement") {
				fallsInto = false
				break
			} else if statement.Field == "body" {
				body, fallsInto = c.statement(body, statement), !statement.Is("return_statement") && !statement.Is("throw_statement")
			}
		}
		out = append(out, c.Node(neutral.If, "", branch, condition, c.Node(neutral.Block, "", branch, body...)))
	}
	return out
}
