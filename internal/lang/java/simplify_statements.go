package java

import (
	"cmp"
	"slices"
)

// simplifyBlock makes n a block whose children are just its canonical statements.
func (b *body) simplifyBlock(n *node) {
	if n == nil {
		return
	}
	statements := n.Children
	if n.Kind != "block" && n.Kind != "constructor_body" {
		statements = []node{*n}
	}
	replace(n, synthetic("block", n, b.appendStatements(make([]node, 0, len(statements)), statements)...))
}

// simplifyFunctionBody also drops a final `return;`, which does nothing.
func (b *body) simplifyFunctionBody(n *node) {
	b.simplifyBlock(n)
	if last := lastChild(n); last.Is("return_statement") && last.Operand() == nil {
		n.Children = n.Children[:len(n.Children)-1]
	}
}

func (b *body) appendStatements(out, statements []node) []node {
	for i := range statements {
		if len(out) > 0 && neverCompletes(&out[len(out)-1]) {
			break
		}
		if statement := &statements[i]; statement.Named {
			statement.Field = ""
			out = b.appendStatement(out, statement)
		}
	}
	return out
}

func neverCompletes(statement *node) bool {
	switch statement.Kind {
	case "return_statement", "throw_statement", "break_statement", "continue_statement", "yield_statement":
		return true
	}
	return false
}

// appendStatement appends the statements, perhaps none, that n comes down to.
func (b *body) appendStatement(out []node, n *node) []node {
	switch n.Kind {
	case "block":
		return b.appendStatements(out, n.Children)
	case "local_variable_declaration":
		return b.appendDeclarations(out, n)
	case kindDeclare:
		b.simplifyDeclaration(n)
	case "expression_statement":
		b.simplifyChildren(n)
		if len(out) > 0 && b.joinDeclaration(&out[len(out)-1], n.Operand()) {
			return out
		}
		if call := n.Operand(); b.isLogging(call) {
			return b.appendEffects(b.appendEffects(out, loggedObject(b, call)), call.Child("arguments"))
		}
	case "if_statement":
		return b.appendIf(out, n)
	case "while_statement", "for_statement", "enhanced_for_statement":
		return b.appendLoop(out, n)
	case "try_statement", "try_with_resources_statement":
		return b.appendTry(out, n)
	case "switch_expression":
		b.simplify(n)
		if statements, known := b.selected(n); known {
			return b.appendStatements(out, statements)
		}
	case "class_declaration", "record_declaration", "enum_declaration", "interface_declaration":
		b.hasLocalClass = true
		b.simplify(n)
	case "labeled_statement":
		b.simplifyBlock(lastChild(n))
	case "assert_statement":
		if len(n.Children) > 3 { // Drops the message.
			n.Children = append(n.Children[:2:2], *lastChild(n))
		}
		b.simplifyChildren(n)
	default:
		b.simplify(n)
	}
	return append(out, *n)
}

// appendDeclarations gives each declared variable a statement of its own.
func (b *body) appendDeclarations(out []node, n *node) []node {
	typ := n.Child("type")
	for declarator := range n.Parts {
		if typ == nil || !declarator.Child("name").Is(kindLocal) {
			continue
		}
		declaration := synthetic(kindDeclare, declarator, append(make([]node, 0, 3), *typ)...)
		if dimensions := declarator.Child("dimensions"); dimensions != nil {
			declaration.Children = append(declaration.Children, *dimensions)
			b.locals[declarator.Child("name").Tag].typeName += "[]"
		}
		declaration.Children = append(declaration.Children, *declarator.Child("name"))
		if value := declarator.Child("value"); value != nil {
			declaration.Children = append(declaration.Children, *value)
		}
		b.simplifyDeclaration(&declaration)
		out = append(out, declaration)
	}
	return out
}

func (b *body) simplifyDeclaration(n *node) {
	if value := n.Child("value"); value != nil {
		b.simplify(value)
		if variable := &b.locals[n.Child("name").Tag]; variable.assignments == 0 {
			// Dividing a double is another matter than dividing the integer that it was set to.
			if !fractionTypes[variable.typeName] {
				variable.constant = b.evaluate(value)
			}
			variable.idle = value.Is("object_creation_expression") && b.isInert(value)
		}
	}
}

// joinDeclaration makes `T x = e;` of `T x; x = e;`.
func (b *body) joinDeclaration(declaration, assignment *node) bool {
	target, value := assignment.Child("left"), assignment.Child("right")
	if !declaration.Is(kindDeclare) || declaration.Child("value") != nil || !assignment.Is("assignment_expression") ||
		!target.Is(kindLocal) || target.Tag != declaration.Child("name").Tag || value == nil {
		return false
	}
	value.Field = "value"
	declaration.Children, declaration.EndLine = append(declaration.Children, *value), value.EndLine
	b.locals[target.Tag].assignments--
	b.simplifyDeclaration(declaration)
	return true
}

func (b *body) appendIf(out []node, n *node) []node {
	condition, then, otherwise := n.Child("condition"), n.Child("consequence"), n.Child("alternative")
	if condition == nil || then == nil {
		return out
	}
	b.simplify(condition)
	switch c := b.evaluate(condition); {
	case c.isTrue():
		return b.appendStatements(out, []node{*then})
	case c.isFalse() && otherwise != nil:
		return b.appendStatements(out, []node{*otherwise})
	case c.isFalse():
		return out
	}
	b.simplifyBlock(then)
	b.simplifyBlock(otherwise)
	for otherwise != nil && len(otherwise.Children) > 0 && condition.Is("unary_expression") && operator(condition) == "!" && condition.Child("operand") != nil {
		replace(condition, *condition.Child("operand"))
		swap(then, otherwise)
	}
	if otherwise != nil && len(otherwise.Children) > 0 && len(then.Children) == 0 {
		operand := *condition
		operand.Field = "operand"
		condition.Kind, condition.Children = "unary_expression", []node{{Kind: "!", Field: "operator", Line: operand.Line}, operand}
		swap(then, otherwise)
	}
	if otherwise != nil && len(otherwise.Children) == 0 {
		n.Children, otherwise = n.Children[:len(n.Children)-2], nil
	}
	if otherwise == nil && len(then.Children) == 0 {
		return b.appendEffects(out, condition)
	}
	return append(out, *n)
}

// swap exchanges two nodes, and leaves their roles where they are.
func swap(a, b *node) {
	*a, *b = *b, *a
	a.Field, b.Field = b.Field, a.Field
}

func (b *body) appendTry(out []node, n *node) []node {
	block := n.Child("body")
	if block == nil {
		return out
	}
	b.simplifyChildren(n)
	if n.Kind != "try_statement" || !b.allInert(block) {
		return append(out, *n)
	}
	out = append(out, block.Children...)
	if finally := n.First("finally_clause").First("block"); finally != nil {
		out = append(out, finally.Children...)
	}
	return out
}

// selected returns the statements that a switch runs, if its selector and labels are constants and no case falls through.
func (b *body) selected(n *node) (statements []node, known bool) {
	selector := b.evaluate(n.Child("condition"))
	if !selector.known() {
		return nil, false
	}
	var chosen, fallback *node
	for group := range n.Child("body").Parts {
		for label := range group.Parts {
			if label.Is("switch_label") && label.Operand() == nil {
				fallback = group
			}
			for value := range label.Parts {
				if c := b.evaluate(value); label.Is("switch_label") && !c.known() {
					return nil, false
				} else if label.Is("switch_label") && c == selector {
					chosen = group
				}
			}
		}
	}
	if chosen = cmp.Or(chosen, fallback); chosen == nil {
		return nil, true
	}
	statements = slices.DeleteFunc(slices.Clone(chosen.Children), func(part node) bool { return !part.Named || part.Kind == "switch_label" })
	if last := lastChild(chosen); last.Is("break_statement") && last.First("label") == nil {
		statements = statements[:len(statements)-1]
	} else if !chosen.Is("switch_rule") {
		return nil, false
	}
	return statements, !jumpsOut(&node{Children: statements}, "break_statement")
}

func (b *body) simplifyCaseGroup(n *node) {
	for i := range n.Children {
		if n.Children[i].Kind == ":" && (i+1 == len(n.Children) || !n.Children[i+1].Is("switch_label")) {
			n.Children = append(n.Children[:i+1:i+1], b.appendStatements(nil, n.Children[i+1:])...)
			return
		}
	}
}
