package java

import (
	"strings"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/lang"
)

// printer writes a simplified method as canonical tokens.
type printer struct {
	*body
	flow lang.FlowGraph
}

func (b *body) emitTokens(method *ir.Method, block *node) {
	p := &printer{body: b}
	b.tokens = b.tokens[:0]
	p.print(block)
	method.Canonical = ir.Pack(b.tokens, p.flow.Edges)
}

func (p *printer) emit(text string, kind ir.TokenKind, at *node) {
	p.tokens = append(p.tokens, ir.Token{Text: p.symbol(text), Kind: kind, Line: at.Line})
}

func (p *printer) punctuate(text string, at *node) { p.emit(text, ir.Punctuation, at) }

func (p *printer) print(n *node) {
	if n == nil {
		return
	}
	switch n.Kind {
	case "modifiers", "annotation", "marker_annotation", "throws":
	case "block":
		p.punctuate("{", n)
		p.printChildren(n)
		p.punctuate("}", &node{Line: n.EndLine})
	case kindDeclare, "variable_declarator", "resource":
		p.printDeclaration(n)
	case "assignment_expression", "update_expression":
		p.printAssignment(n)
	case "enhanced_for_statement":
		p.printForEach(n)
	case "if_statement", "while_statement", "do_statement", "switch_expression", "synchronized_statement":
		p.printControl(n)
	case "for_statement", "catch_clause":
		p.flow.Branches++
		p.printChildren(n)
		p.flow.Branches--
	case "scoped_type_identifier":
		p.print(lastChild(n))
	case "field_access", "method_invocation":
		p.printMember(n)
	case "inferred_parameters":
		if len(n.Children) == 3 {
			p.print(n.Operand())
		} else {
			p.printChildren(n)
		}
	case "class_body":
		for i := range n.Children {
			if n.Children[i].Kind != ";" {
				p.print(&n.Children[i])
			}
		}
	default:
		if len(n.Children) > 0 {
			p.printChildren(n)
		} else {
			p.printLeaf(n)
		}
	}
}

func (p *printer) printChildren(n *node) { p.printFrom(n, 0) }

func (p *printer) printFrom(n *node, first int) {
	for i := first; i < len(n.Children); i++ {
		p.printWrapped(&n.Children[i], needsParentheses(n, i))
	}
}

func (p *printer) printWrapped(n *node, wrap bool) {
	if wrap {
		p.punctuate("(", n)
	}
	p.print(n)
	if wrap {
		p.punctuate(")", n)
	}
}

func (p *printer) printLeaf(n *node) {
	switch {
	case n.Kind == kindLocal:
		p.flow.Mention(n.Tag, int32(len(p.tokens)), n.Field == "name")
		p.emit(neutralName(p.locals[n.Tag].typeName), ir.Variable, n)
	case n.Kind == kindText:
		p.emit(`"`+string(p.texts[n.Tag])+`"`, ir.Literal, n)
	case isNumber(n):
		p.emit(canonicalNumber(n.Kind, p.text(n)), ir.Literal, n)
	case n.Kind == "character_literal":
		p.emit(strings.Replace(p.text(n), `\"`, `"`, 1), ir.Literal, n)
	case !n.Named:
		p.emit(n.Kind, leafKind(n), n)
	case n.Start < n.End:
		p.emit(p.text(n), leafKind(n), n)
	}
}

func leafKind(n *node) ir.TokenKind {
	switch {
	case n.Kind == "identifier" || n.Kind == "type_identifier":
		return ir.Identifier
	case strings.HasSuffix(n.Kind, "_literal"):
		return ir.Literal
	case n.Kind != "" && 'a' <= n.Kind[0] && n.Kind[0] <= 'z':
		return ir.Keyword
	}
	return ir.Punctuation
}

// neutralName names a local after its class, or "v" when it has none.
func neutralName(typeName string) string {
	name := strings.TrimRight(ir.SimpleName(typeName), "[]")
	if !ir.IsCapitalized(name) {
		return "v"
	}
	return strings.ToLower(name[:1]) + name[1:]
}

func (p *printer) printControl(n *node) {
	p.flow.Branches++
	for i := range n.Children {
		child := &n.Children[i]
		p.printWrapped(child, child.Field == "condition" || n.Kind == "synchronized_statement" && i == 1)
	}
	p.flow.Branches--
}

func (p *printer) printDeclaration(n *node) {
	name, value := n.Child("name"), n.Child("value")
	target := int32(0)
	for child := range n.Parts {
		if child == name {
			target = int32(len(p.tokens))
		}
		if child == value {
			p.punctuate("=", child)
		}
		p.print(child)
	}
	if name.Is(kindLocal) {
		p.flow.ComputedFrom(target, target+1, int32(len(p.tokens)))
	}
	if n.Kind == kindDeclare {
		p.punctuate(";", &node{Line: n.EndLine})
	}
}

func (p *printer) printAssignment(n *node) {
	target := n.Operand()
	if !target.Is(kindLocal) {
		p.printChildren(n)
		return
	}
	if operator(n) == "=" {
		p.flow.SkipNext = true // A plain assignment does not read the old value.
	}
	mentioned := len(p.flow.Mentions)
	p.printChildren(n)
	at := p.flow.Mentions[mentioned]
	p.flow.ComputedFrom(at, at+1, int32(len(p.tokens)))
	p.flow.Define(target.Tag, at)
}

func (p *printer) printForEach(n *node) {
	p.flow.Branches++
	target := int32(-1)
	for i := range n.Children {
		child := &n.Children[i]
		if child.Field == "name" && child.Is(kindLocal) {
			target = int32(len(p.tokens))
		}
		p.print(child)
		if child.Field == "value" && target >= 0 {
			p.flow.ComputedFrom(target, target+1, int32(len(p.tokens)))
		}
	}
	p.flow.Branches--
}

// printMember leaves out qualifiers that an import could replace.
func (p *printer) printMember(n *node) {
	object := n.Child("object")
	if object == nil || len(n.Children) < 3 || !p.isNeedlessQualifier(object, n) {
		p.printChildren(n)
		return
	}
	p.printFrom(n, 2)
}

func (p *printer) isNeedlessQualifier(object, member *node) bool {
	if object.Is("this") {
		return true
	}
	if !isDottedName(object) {
		return false
	}
	qualifier := p.lastName(object)
	if member.Kind == "method_invocation" {
		return isUsuallyImported(qualifier)
	}
	name := p.lastName(member)
	return name != "this" && (ir.LooksLikeClass(qualifier) || ir.LooksLikeClass(name) ||
		ir.IsCapitalized(name) && (ir.IsCapitalized(qualifier) || object.Is("field_access")))
}

// maxNameParts is more than any package name has, and keeps long chains of fields linear.
const maxNameParts = 16

func isDottedName(n *node) bool {
	for parts := 0; n.Is("field_access") && parts < maxNameParts; parts++ {
		n = n.Child("object")
	}
	return n.Is("identifier")
}

// isUsuallyImported lists classes whose methods are written with and without the class, as a matter of style.
func isUsuallyImported(class string) bool {
	switch class {
	case "Assert", "Assertions", "AssertJUnit", "Assume", "Assumptions", "TestCase", "MatcherAssert", "Matchers", "CoreMatchers", "Truth",
		"Mockito", "BDDMockito", "ArgumentMatchers", "PowerMockito", "EasyMock", "Awaitility":
		return true
	}
	return false
}
