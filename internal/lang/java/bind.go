package java

// hiddenName records what a declaration hid, to be restored when its scope ends.
type hiddenName struct {
	name     string
	previous int32 // One more than the local's index; 0 for none.
}

// bindMethod turns each identifier that names a local into a kindLocal node,
// after which no later step can see what the local was called.
func (b *body) bindMethod(parameters, block *node) {
	if b.scope == nil {
		b.scope = map[string]int32{}
	}
	if parameters != nil {
		b.bind(parameters)
	}
	b.bind(block)
	b.closeScope(0)
}

func (b *body) bind(n *node) {
	switch n.Kind {
	case "identifier":
		if index := b.scope[b.text(n)]; index > 0 && n.Field != "name" && n.Field != "field" {
			n.Kind, n.Tag = kindLocal, index-1
		}
	case "modifiers", "annotation", "marker_annotation", "string_literal", "type_arguments":
	case "field_declaration": // bindScope has declared the names.
		for declarator := range n.Parts {
			if value := declarator.Child("value"); value != nil {
				b.bind(value)
			}
		}
	case "local_variable_declaration", "spread_parameter":
		for declarator := range n.Parts {
			if declarator.Is("variable_declarator") {
				b.bindDeclaration(n.Child("type"), declarator.Child("name"), declarator.Child("value"))
			}
		}
	case "formal_parameter", "resource":
		if n.Child("name") == nil {
			b.bindChildren(n)
		}
		b.bindDeclaration(n.Child("type"), n.Child("name"), n.Child("value"))
	case "catch_formal_parameter":
		b.bindDeclaration(n.First("catch_type"), n.Child("name"), nil)
	case "type_pattern", "record_pattern_component":
		b.bindDeclaration(n.Operand(), lastChild(n), nil)
	case "instanceof_expression":
		b.bindChildren(n)
		b.bindDeclaration(n.Child("right"), n.Child("name"), nil)
	case "method_reference":
		b.bind(&n.Children[0])
	case "labeled_statement", "break_statement", "continue_statement":
		if label := n.First("identifier"); label != nil {
			label.Kind, label.Named = "label", false
		}
		b.bindChildren(n)
	case "assignment_expression", "update_expression":
		b.bindChildren(n)
		if target := withoutParentheses(n.Operand()); target.Is(kindLocal) {
			b.locals[target.Tag].assignments++
		}
	case "block", "constructor_body", "class_body", "switch_block", "for_statement", "enhanced_for_statement", "catch_clause",
		"try_with_resources_statement", "lambda_expression", "method_declaration", "constructor_declaration", "record_declaration":
		b.bindScope(n)
	default:
		b.bindChildren(n)
	}
}

func (b *body) bindChildren(n *node) {
	for child := range n.Parts {
		b.bind(child)
	}
}

func (b *body) bindScope(n *node) {
	mark := len(b.hidden)
	defer b.closeScope(mark)
	switch n.Kind {
	case "class_body":
		b.bindFields(n)
	case "enhanced_for_statement":
		if value := n.Child("value"); value != nil {
			b.bind(value)
		}
		b.bindDeclaration(n.Child("type"), n.Child("name"), nil)
	case "lambda_expression":
		if parameters := n.Child("parameters"); parameters.Is("identifier") {
			b.bindDeclaration(nil, parameters, nil)
		} else if parameters.Is("inferred_parameters") {
			for name := range parameters.Parts {
				b.bindDeclaration(nil, name, nil)
			}
		}
	}
	for child := range n.Parts {
		if child.Field != "value" {
			b.bind(child)
		}
		if child.Field == "body" {
			b.closeScope(mark) // A try's handlers do not see its resources.
		}
	}
}

// bindFields declares a class's fields first, since its methods may use those that come later.
func (b *body) bindFields(classBody *node) {
	for member := range classBody.Parts {
		for declarator := range member.Parts {
			if member.Is("field_declaration") && declarator.Is("variable_declarator") {
				b.bindDeclaration(member.Child("type"), declarator.Child("name"), nil)
			}
		}
	}
}

func (b *body) bindDeclaration(typ, name, value *node) {
	if value != nil {
		defer b.bind(value) // A name is in scope in its own initialiser.
	}
	if !name.Is("identifier") {
		return
	}
	text := b.text(name)
	b.hidden = append(b.hidden, hiddenName{text, b.scope[text]})
	name.Kind, name.Tag = kindLocal, int32(len(b.locals))
	b.locals = append(b.locals, local{typeName: b.typeName(typ)})
	b.scope[text] = int32(len(b.locals))
}

func (b *body) closeScope(mark int) {
	for i := len(b.hidden) - 1; i >= mark; i-- {
		b.scope[b.hidden[i].name] = b.hidden[i].previous
	}
	b.hidden = b.hidden[:mark]
}

func withoutParentheses(n *node) *node {
	for n.Is("parenthesized_expression") && n.Operand() != nil {
		n = n.Operand()
	}
	return n
}
