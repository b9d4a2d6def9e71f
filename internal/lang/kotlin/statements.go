package kotlin

import (
	"slices"
	"strings"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/lang/neutral"
)

// block converts a list of statements in a scope of its own. The leading code comes first.
func (u *unit) block(statements *node, leading ...*code) *code {
	defer u.close(u.open())
	for i := 0; statements != nil && i < len(statements.Children); i++ {
		if statement := u.statement(&statements.Children[i]); statement != nil {
			leading = append(leading, statement)
		}
	}
	return u.Node(neutral.Block, "", statements, leading...)
}

// body converts that of a branch or a loop, with or without braces.
func (u *unit) body(n *node) *code {
	if n.First("{") != nil {
		return u.block(n.First("statements"))
	}
	return u.block(n)
}

func (u *unit) statement(n *node) *code {
	switch n.Kind {
	case "property_declaration":
		return u.localProperty(n)
	case "function_declaration":
		declaration := u.declare(u.name(n.First("simple_identifier")), "", n, nil)
		declaration.Kids[0] = u.anonymousFunction(n)
		return declaration
	case "assignment":
		if len(n.Children) != 3 {
			return nil
		}
		return u.assign(n, &n.Children[0], n.Children[1].Kind, u.expression(&n.Children[2]))
	case "for_statement":
		source := u.expression(after(n, "in"))
		defer u.close(u.open())
		elements := u.declareVariables(after(n, "("), nil)
		return u.Node(neutral.Each, "", n, append([]*code{source, u.body(n.First("control_structure_body"))}, elements...)...)
	case "while_statement":
		return u.Node(neutral.Loop, "", n, u.expression(after(n, "(")), u.body(n.First("control_structure_body")))
	case "do_while_statement": // Its condition sees the locals of its body.
		body := u.body(n.First("control_structure_body"))
		body.Kids = append(body.Kids, u.Node(neutral.If, "", n, u.not(u.expression(after(n, "(")), n), u.Node(neutral.Break, "", n)))
		return u.Node(neutral.Loop, "", n, nil, body)
	case "ERROR":
		return u.block(n)
	}
	return u.expression(n)
}

func (u *unit) not(condition *code, at *node) *code {
	return u.Node(neutral.Operator, ir.Not, at, condition)
}

// declareVariables declares one variable, or those into which a value is taken apart.
func (u *unit) declareVariables(n *node, value *code) (declared []*code) {
	if n.Is("variable_declaration") {
		return []*code{u.declare(u.name(n.Operand()), u.declaredType(n), n, value)}
	}
	for part := range n.Parts {
		declared = append(declared, u.declareVariables(part, nil)...)
	}
	return declared
}

func (u *unit) localProperty(n *node) *code {
	value, variable := u.initialValue(n), n.First("variable_declaration")
	if variable == nil {
		return u.Node(neutral.Unpack, "", n, append([]*code{value}, u.declareVariables(n.First("multi_variable_declaration"), nil)...)...)
	}
	facts := property{readOnly: isReadOnly(n), onThreads: u.hasThreads(after(n, "="))}
	declaration := u.declareVariables(variable, value)[0]
	u.locals[declaration.Name].property = facts
	return declaration
}

func (u *unit) branch(n *node) *code {
	condition := u.expression(after(n, "("))
	var then, otherwise *code
	if body := after(n, ")"); body.Is("control_structure_body") {
		then = u.body(body)
	}
	if body := after(n, "else"); body != nil {
		otherwise = u.body(body)
	}
	return u.Node(neutral.If, "", n, condition, then, otherwise)
}

// when gives a choice among branches, side by side: a chain of them could nest without bound.
func (u *unit) when(n *node) *code {
	defer u.close(u.open())
	var subject *code
	if header := n.First("when_subject"); header.First("variable_declaration") != nil {
		subject = u.declareVariables(header.First("variable_declaration"), u.expression(after(header, "=")))[0]
	} else if header != nil {
		subject = u.Declare(u.temporary(), "", header, u.expression(after(header, "(")))
	}
	var branches []*code
	for entry := range n.Parts {
		if entry.Is("when_entry") {
			branches = append(branches, u.Node(neutral.If, "", entry, u.whenCondition(entry, subject), u.body(entry.First("control_structure_body"))))
		}
	}
	return u.Node(neutral.Block, "", n, subject, u.Node(neutral.Operator, ir.Choice, n, branches...))
}

func (u *unit) whenCondition(entry *node, subject *code) *code {
	var conditions []*code
	for part := range entry.Parts {
		test := firstChild(part)
		if !part.Is("when_condition") || test == nil || test.Is("else") {
			continue
		}
		operator, operand := ir.Equal, test
		if test.Is("range_test") || test.Is("type_test") {
			operator, operand = test.Children[0].Kind, lastChild(test)
		}
		condition := u.expression(operand)
		if subject != nil {
			condition = u.Node(neutral.Operator, operator, part, u.Node(neutral.Name, subject.Name, part), condition)
		}
		conditions = append(conditions, condition)
	}
	switch len(conditions) {
	case 0:
		return nil
	case 1:
		return conditions[0]
	}
	return u.Node(neutral.Operator, "any", entry, conditions...)
}

func (u *unit) try(n *node) *code {
	outer := u.context.expectsTimeout
	u.context.expectsTimeout = outer || strings.HasSuffix(u.declaredType(n.First("catch_block")), "CancellationException")
	parts := []*code{u.block(n.First("statements")), nil}
	u.context.expectsTimeout = outer
	for part := range n.Parts {
		switch part.Kind {
		case "finally_block":
			parts[1] = u.block(part.First("statements"))
		case "catch_block":
			mark := u.open()
			caught := u.declare(u.name(part.Operand()), u.declaredType(part), part, nil)
			parts = append(parts, u.block(part.First("statements"), caught))
			u.close(mark)
		}
	}
	return u.Node(neutral.Try, "", n, parts...)
}

func (u *unit) jump(n *node) *code {
	var value *code
	if last := lastChild(n); len(n.Children) > 1 && !last.Is("label") {
		value = u.expression(last)
	}
	switch keyword := firstChild(n); {
	case keyword.Is("throw"):
		return u.Node(neutral.Throw, "", n, value)
	case keyword.Is("break"), keyword.Is("break@"):
		return u.Node(neutral.Break, "", n)
	case keyword.Is("continue"), keyword.Is("continue@"):
		return u.Node(neutral.Continue, "", n)
	case slices.Contains(u.splicedLabels, u.name(n.First("label"))) && n.First("label") != nil:
		return value // It leaves a block, and the function goes on.
	}
	return u.Node(neutral.Return, "", n, value)
}
