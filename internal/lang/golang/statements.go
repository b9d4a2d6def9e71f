package golang

import (
	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/lang/neutral"
	"neuroflake/internal/lang/syntax"
)

// block converts the statements of a block or of a case, and none of its other parts.
func (u *unit) block(n *syntax.Node) *neutral.Node {
	if n == nil {
		return nil
	}
	return u.Node(neutral.Block, "", n, u.statements(nil, withRole(n, ""))...)
}

func (u *unit) statements(out []*neutral.Node, parts []*syntax.Node) []*neutral.Node {
	for i, part := range parts {
		if part.Is("labeled_statement") && u.labels < maxLabels {
			if last, isTarget := u.gotos[u.text(part.Operand())]; isTarget {
				u.labels++
				return u.labelled(out, parts[i:], last)
			}
		}
		out = u.statement(out, part)
	}
	return out
}

// statement appends to a list, so that what it declares stays in that list's scope.
func (u *unit) statement(out []*neutral.Node, n *syntax.Node) []*neutral.Node {
	if n == nil || neverRuns(n) {
		return out
	}
	switch n.Kind {
	case "labeled_statement", "var_declaration", "var_spec_list", "const_declaration", "ERROR":
		for part := range n.Parts {
			out = u.statement(out, part)
		}
		return out
	case "var_spec", "const_spec":
		return u.assignAll(out, n, withRole(n, "name"), partsOf(n.Child("value")))
	case "short_var_declaration", "assignment_statement":
		if n.First("=") != nil || n.First(":=") != nil {
			return u.assignAll(out, n, partsOf(n.Child("left")), partsOf(n.Child("right")))
		}
	}
	return append(out, u.plainStatement(n))
}

// neverRuns recognises code that is switched off. Later steps drop more, but this must not sway what is noted of variables either.
func neverRuns(n *syntax.Node) bool {
	return (n.Is("for_statement") || n.Is("if_statement") && n.Child("alternative") == nil) && n.Operand().Is("false")
}

func (u *unit) plainStatement(n *syntax.Node) *neutral.Node {
	switch n.Kind {
	case "block":
		return u.block(n)
	case "expression_statement":
		if call := u.testingStatement(n.Operand()); call != nil {
			return call
		}
		return u.expression(n.Operand())
	case "assignment_statement":
		return u.accumulate(n.Child("left").Operand(), u.expression(n.Child("right").Operand()), n)
	case "inc_statement", "dec_statement":
		return u.accumulate(n.Operand(), u.Number("1", n), n)
	case "send_statement":
		return u.Call(sends, n, u.object(n.Child("channel")), u.expression(n.Child("value")))
	case "if_statement":
		statements := u.statement(nil, n.Child("initializer"))
		branch := u.Node(neutral.If, "", n, u.expression(n.Child("condition")), u.block(n.Child("consequence")), element(u.statement(nil, n.Child("alternative")), 0))
		return u.Node(neutral.Block, "", n, append(statements, branch)...)
	case "for_statement":
		return u.loop(n)
	case "expression_switch_statement", "type_switch_statement":
		return u.switchStatement(n)
	case "select_statement":
		return u.selectStatement(n)
	case "go_statement":
		return u.goStatement(n)
	case "defer_statement":
		return u.later(n.Operand(), func(work *neutral.Node) *neutral.Node { return u.Node(neutral.Defer, "", n, work) })
	case "return_statement":
		return u.returnStatement(n)
	case "break_statement":
		if !u.inSwitch || n.Operand() != nil {
			return u.Node(neutral.Break, "", n)
		}
	case "continue_statement":
		return u.Node(neutral.Continue, "", n)
	}
	return nil
}

// returnStatement returns the first result. The others are mostly an error or a flag.
func (u *unit) returnStatement(n *syntax.Node) *neutral.Node {
	values := u.expressions(partsOf(n.Operand()))
	if len(values) == 0 && u.firstResult != nil {
		values = append(values, u.load(u.firstResult, n))
	}
	leave := u.Node(neutral.Return, "", n, element(values, 0))
	if len(values) < 2 {
		return leave
	}
	return u.Node(neutral.Block, "", n, append(values[1:], leave)...)
}

func (u *unit) loop(n *syntax.Node) *neutral.Node {
	defer func(outer surroundings) { u.surroundings = outer }(u.surroundings)
	u.inSwitch, u.inLoop = false, true
	switch clause := n.Operand(); {
	case clause.Is("range_clause"):
		return u.rangeLoop(n, clause)
	case clause.Is("for_clause"):
		statements := u.statement(nil, clause.Child("initializer"))
		loop := u.Node(neutral.Loop, "", n, u.expression(clause.Child("condition")), u.block(n.Child("body")), element(u.statement(nil, clause.Child("update")), 0))
		return u.Node(neutral.Block, "", n, append(statements, loop)...)
	case clause.Is("block"):
		return u.Node(neutral.Loop, "", n, nil, u.block(clause))
	default:
		return u.Node(neutral.Loop, "", n, u.expression(clause), u.block(n.Child("body")))
	}
}

func (u *unit) rangeLoop(n, clause *syntax.Node) *neutral.Node {
	over := u.expression(clause.Child("right"))
	if u.definition(u.typeOf(clause.Child("right"))).Is("channel_type") {
		over = u.Call(receives, clause, over)
	}
	u.loops++
	targets, after := u.targets(partsOf(clause.Child("left")), clause)
	subtests := len(u.notes)
	statements := append(after, u.block(n.Child("body")))
	if over != nil && len(u.notes) > subtests {
		over = u.Call(tableCases, clause, over) // Each subtest stands alone, so the table's order does not matter.
	}
	return u.Node(neutral.Each, "", n, append([]*neutral.Node{over, u.Node(neutral.Block, "", n, statements...)}, targets...)...)
}

func (u *unit) switchStatement(n *syntax.Node) *neutral.Node {
	defer func(outer bool) { u.inSwitch = outer }(u.inSwitch)
	u.inSwitch = true
	statements, subject := u.statement(nil, n.Child("initializer")), "#subject"
	switch value, alias := n.Child("value"), u.variableOf(n.Child("alias").Operand()); {
	case alias != nil:
		statements = append(statements, u.define(alias, u.expression(value), n))
	case value != nil:
		statements = append(statements, u.Declare(subject, "", n, u.expression(value)))
	}
	var cases []arm
	for clause := range n.Parts {
		if !clause.Is("expression_case") && !clause.Is("type_case") {
			continue
		}
		var condition *neutral.Node
		for value := range clause.Child("value").Parts {
			test := u.expression(value)
			if n.Child("value") != nil {
				test = u.Node(neutral.Operator, ir.Equal, value, u.Node(neutral.Name, subject, value), test)
			}
			if condition != nil {
				test = u.Node(neutral.Operator, ir.Or, value, condition, test)
			}
			condition = test
		}
		cases = append(cases, arm{clause, condition, u.block(clause)})
	}
	return u.Node(neutral.Block, "", n, append(statements, u.chain(cases, u.block(n.First("default_case"))))...)
}

// arm is one case of a switch or a select. Without a condition it may or may not run.
type arm struct {
	at              *syntax.Node
	condition, body *neutral.Node
}

// chain returns the cases as branches, of which one runs.
func (u *unit) chain(cases []arm, otherwise *neutral.Node) *neutral.Node {
	for i := len(cases) - 1; i >= 0; i-- {
		otherwise = u.Node(neutral.If, "", cases[i].at, cases[i].condition, cases[i].body, otherwise)
	}
	return otherwise
}
