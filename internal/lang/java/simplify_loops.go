package java

func (b *body) appendLoop(out []node, n *node) []node {
	condition := n.Child("condition")
	switch {
	case n.Is("enhanced_for_statement") && b.isEmptyCollection(n.Child("value")):
		return out
	case condition != nil && b.conditionAfter(0, n).isFalse():
		return b.appendInit(out, n)
	case condition != nil && b.runsOnce(n):
		return b.appendStatements(out, []node{*n.Child("body")})
	}
	b.simplify(n)
	return append(out, *n)
}

func (b *body) appendInit(out []node, loop *node) []node {
	for init := range loop.Parts {
		if init.Is("local_variable_declaration") && init.Field == "init" {
			for declarator := range init.Parts {
				if name := declarator.Child("name"); name.Is(kindLocal) {
					b.locals[name.Tag].assignments = 0 // Nothing that changed it is left.
				}
			}
			out = b.appendDeclarations(out, init)
		} else if init.Field == "init" {
			out = append(out, statementOf(*init))
		}
	}
	return out
}

// conditionAfter evaluates a loop's condition once its counters have gone up by some steps.
func (b *body) conditionAfter(steps int64, loop *node) constant {
	for declarator := range loop.Child("init").Parts {
		if name := declarator.Child("name"); declarator.Is("variable_declarator") && name.Is(kindLocal) {
			counter := &b.locals[name.Tag]
			if counter.constant = b.evaluate(declarator.Child("value")); steps > 0 {
				counter.constant = apply("+", counter.constant, integerOf(steps))
			}
			defer func() { counter.constant = constant{} }()
		}
	}
	return b.evaluate(loop.Child("condition"))
}

// runsOnce recognises a counted loop of one pass, whose body neither uses the counter nor jumps.
func (b *body) runsOnce(loop *node) bool {
	update, init := loop.Child("update"), loop.Child("init")
	if update.First("++") == nil || !update.Operand().Is(kindLocal) || loop.Child("body") == nil ||
		!init.Is("local_variable_declaration") || init.First(",") != nil || loop.First(",") != nil ||
		!b.conditionAfter(0, loop).isTrue() || !b.conditionAfter(1, loop).isFalse() {
		return false
	}
	counter := update.Operand().Tag
	plain := init.Child("declarator").Child("name").Tag == counter
	loop.Child("body").Walk(func(n *node) bool {
		plain = plain && (n.Kind != kindLocal || n.Tag != counter)
		return plain
	})
	return plain && !jumpsOut(loop.Child("body"), "break_statement") && !jumpsOut(loop.Child("body"), "continue_statement")
}

// jumpsOut reports whether code has a break or a continue that no statement within it could catch.
func jumpsOut(code *node, jump string) (found bool) {
	code.Walk(func(n *node) bool {
		switch n.Kind {
		case jump:
			found = true
		case "for_statement", "enhanced_for_statement", "while_statement", "do_statement":
			return false
		case "switch_expression":
			return jump != "break_statement"
		}
		return !found
	})
	return found
}
