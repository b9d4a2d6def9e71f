package neutral

import (
	"strings"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/lang"
	"neuroflake/internal/lang/syntax"
)

// printer writes a simplified body as canonical tokens, spelled alike for every language.
type printer struct {
	*Unit
	class  *ir.Class
	flow   lang.FlowGraph
	locals int32
}

var keywords = map[Kind]string{Null: "null", This: "this", Super: "super", Await: "await", If: "if", Loop: "while", Each: "for",
	Try: "try", Defer: "finally", Return: "return", Throw: "throw", Break: "break", Continue: "continue", Function: "lambda"}

func (u *Unit) print(class *ir.Class, body *Node) ir.Canonical {
	p := &printer{Unit: u, class: class}
	u.tokens = u.tokens[:0]
	p.node(body)
	return ir.Pack(u.tokens, p.flow.Edges)
}

func (p *printer) token(text string, kind ir.TokenKind, at *Node) {
	p.tokens = append(p.tokens, ir.Token{Text: p.symbol(text), Kind: kind, Line: at.Line})
}

func (p *printer) list(nodes []*Node, opening, separator, closing string, at *Node) {
	punctuate := func(text string) {
		if text != "" {
			p.token(text, ir.Punctuation, at)
		}
	}
	punctuate(opening)
	begun := false
	for _, n := range nodes {
		if n == nil {
			continue
		}
		if begun {
			punctuate(separator)
		}
		p.node(n)
		at, begun = n, true
	}
	punctuate(closing)
}

func (p *printer) node(n *Node) {
	if n == nil {
		return
	}
	switch n.Kind {
	case Text:
		p.token(`"`+n.Name+`"`, ir.Literal, n)
	case Number:
		p.token(n.Name, ir.Literal, n)
	case local:
		p.mention(n, false)
	case Name:
		p.name(n)
	case ClassLiteral:
		p.token(n.Name, ir.Identifier, n)
	case Namespace:
		p.token(ir.SimpleName(ir.Imported(n.Name)), ir.Identifier, n)
	case Member, Call:
		p.member(n)
	case New:
		p.token("new", ir.Keyword, n)
		p.token(ir.SimpleName(p.typeName(n.Name)), ir.Identifier, n)
		p.list(n.Kids, "(", ",", ")", n)
	case Operator:
		p.operator(n)
	case Labelled:
		p.token(n.Name, ir.Identifier, n)
		p.list(n.Kids, "=", "", "", n)
	case Declare, Assign:
		p.assignment(n)
	case Block:
		p.list(n.Kids, "{", ";", "}", n)
	default:
		p.statement(n)
	}
}

func (p *printer) statement(n *Node) {
	if keyword := keywords[n.Kind]; keyword != "" {
		p.token(keyword, ir.Keyword, n)
	}
	p.flow.Branches++
	for i, kid := range n.Kids {
		isParameter := n.Kind == Function && i > 0
		if !isParameter && (!kid.Is(Block) || !isEmpty(kid)) {
			p.node(kid)
		}
	}
	p.flow.Branches--
}

// name prints a member of the class around the code, or whatever else a bare name means.
func (p *printer) name(n *Node) {
	if field := p.fields[member{p.class, n.Name}]; field != nil && field.Local {
		p.token("v", ir.Variable, n)
	} else {
		p.token(n.Name, ir.Identifier, n)
	}
}

// isSharedLocal reports whether the nearest namespace around the code that has a variable of this name has it as a Local.
func (p *printer) isSharedLocal(name string) bool {
	for class := p.class; class != nil; class = class.Outer {
		if field := p.fields[member{class, name}]; field != nil {
			return field.Local
		}
	}
	return false
}

func (p *printer) member(n *Node) {
	if receiver := n.Kid(0); n.Kind == Member && (receiver == nil || receiver.Is(This)) {
		p.name(n)
		return
	} else if n.Kind == Member && receiver.Is(Namespace) && receiver.Name == "" && p.isSharedLocal(n.Name) {
		p.token("v", ir.Variable, n)
		return
	} else if receiver != nil && !receiver.Is(This) && (!receiver.Is(Namespace) || receiver.Name != "") {
		p.node(receiver)
		p.token(".", ir.Punctuation, n)
	}
	if p.token(n.Name, ir.Identifier, n); n.Kind == Call {
		p.list(n.from(1), "(", ",", ")", n)
	}
}

func (p *printer) operator(n *Node) {
	switch {
	case n.Name == ir.List:
		p.list(n.Kids, "[", ",", "]", n)
	case n.Name == ir.Index:
		p.node(n.Kid(0))
		p.list(n.from(1), "[", ",", "]", n)
	case len(n.Kids) == 1:
		p.list(n.Kids, n.Name, "", "", n)
	default:
		p.list(n.Kids, "(", n.Name, ")", n)
	}
}

func (p *printer) mention(n *Node, declares bool) {
	v := n.variable
	if v.number == 0 {
		p.locals++
		v.number = p.locals
	}
	p.flow.Mention(v.number-1, int32(len(p.tokens)), declares)
	p.token("v", ir.Variable, n)
}

func (p *printer) assignment(n *Node) {
	at := int32(len(p.tokens))
	v, value := setsLocal(n)
	switch {
	case n.Kind == Declare:
		p.mention(n, true)
	case v != nil:
		p.flow.SkipNext = n.Name == "" // A plain assignment does not read the old value.
		p.mention(n.Kids[0], false)
	default:
		p.node(n.Kid(0))
		value = n.Kid(1)
	}
	if value != nil {
		p.list([]*Node{value}, "=", "", "", n)
	}
	if v != nil {
		p.flow.ComputedFrom(at, at+1, int32(len(p.tokens)))
	}
	if v != nil && n.Kind == Assign {
		p.flow.Define(v.number-1, at)
	}
}

// rawTokens returns those of a test as it is written.
func (u *Unit) rawTokens(source *syntax.Node) ir.Canonical {
	u.tokens = u.tokens[:0]
	for leaf := range u.tree.Leaves(source) {
		kind := ir.Punctuation
		switch {
		case strings.HasSuffix(leaf.Kind, "identifier"):
			kind = ir.Identifier
		case leaf.Named:
			kind = ir.Literal
		case 'a' <= leaf.Kind[0] && leaf.Kind[0] <= 'z':
			kind = ir.Keyword
		}
		u.tokens = append(u.tokens, ir.Token{Text: u.symbol(u.tree.Text(leaf)), Kind: kind, Line: leaf.Line})
	}
	return ir.Pack(u.tokens, nil)
}
