package java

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
		if call := n.Operand(); b.isLogging(call) {
			return b.appendEffects(b.appendEffects(out, loggedObject(b, call)), call.Child("arguments"))
		}
	case "if_statement":
		return b.appendIf(out, n)
	case "while_statement", "for_statement":
		return b.appendLoop(out, n)
	case "try_statement", "try_with_resources_statement":
		return b.appendTry(out, n)
	case "switch_expression":
		if b.simplify(n); b.selectsNothing(n) {
			return out
		}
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
		if variable := &b.locals[n.Child("name").Tag]; !variable.assigned {
			variable.constant = b.evaluate(value)
		}
	}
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
	if otherwise != nil && len(otherwise.Children) == 0 {
		n.Children, otherwise = n.Children[:len(n.Children)-2], nil
	}
	if otherwise == nil && len(then.Children) == 0 {
		return b.appendEffects(out, condition)
	}
	return append(out, *n)
}

func (b *body) appendLoop(out []node, n *node) []node {
	if condition := n.Child("condition"); condition != nil && b.failsAtOnce(n, condition) {
		for init := range n.Parts {
			if init.Is("local_variable_declaration") && init.Field == "init" {
				out = b.appendDeclarations(out, init)
			} else if init.Field == "init" {
				out = append(out, statementOf(*init))
			}
		}
		return out
	}
	b.simplify(n)
	return append(out, *n)
}

// failsAtOnce reports whether a loop's condition is false before the first pass.
func (b *body) failsAtOnce(loop, condition *node) bool {
	for declarator := range loop.Child("init").Parts {
		if name := declarator.Child("name"); declarator.Is("variable_declarator") && name.Is(kindLocal) {
			counter := &b.locals[name.Tag]
			counter.constant = b.evaluate(declarator.Child("value"))
			defer func() { counter.constant = constant{} }()
		}
	}
	return b.evaluate(condition).isFalse()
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

// selectsNothing reports whether a switch has a constant selector that no label matches.
func (b *body) selectsNothing(n *node) bool {
	selector := b.evaluate(n.Child("condition"))
	for group := range n.Child("body").Parts {
		label := group.First("switch_label")
		if !selector.known() || label.Operand() == nil {
			return false
		}
		for value := range label.Parts {
			if c := b.evaluate(value); !c.known() || c == selector {
				return false
			}
		}
	}
	return selector.known()
}

func (b *body) simplifyCaseGroup(n *node) {
	for i := range n.Children {
		if n.Children[i].Kind == ":" && (i+1 == len(n.Children) || !n.Children[i+1].Is("switch_label")) {
			n.Children = append(n.Children[:i+1:i+1], b.appendStatements(nil, n.Children[i+1:])...)
			return
		}
	}
}
