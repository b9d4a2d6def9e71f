package neutral

import "neuroflake/internal/analysis/ir"

// variable is a local or a parameter.
type variable struct {
	typeName    string
	function    int   // How many functions enclose it.
	value       *Node // What it is declared with.
	assignments int   // Other than that.
	uses        int
	isOuter     bool // It only marks a name that an Outer statement excludes.

	current ir.Ref // While operations are emitted.
	number  int32  // While tokens are printed, counted from 1.
}

// binder replaces names by what they stand for, after which nothing can see what a local or an import was called.
type binder struct {
	*Unit
	method   *ir.Method
	hidden   []hiddenName
	function int
}

// hiddenName records what a declaration hid, to be restored when its scope ends.
type hiddenName struct {
	name     string
	previous *variable
}

func (u *Unit) bind(method *ir.Method, parameters []*Node, body *Node) {
	b := binder{Unit: u, method: method}
	if method != method.Class.StaticInit && method != method.Class.InstanceInit {
		b.function++
	}
	b.all(parameters)
	b.one(body)
	b.closeScope(0)
}

func (b *binder) closeScope(mark int) {
	for i := len(b.hidden) - 1; i >= mark; i-- {
		b.scope[b.hidden[i].name] = b.hidden[i].previous
	}
	b.hidden = b.hidden[:mark]
}

func (b *binder) declare(name string, v *variable) *variable {
	v.function, v.current = b.function, ir.None
	b.hidden, b.scope[name] = append(b.hidden, hiddenName{name, b.scope[name]}), v
	return v
}

func (b *binder) all(nodes []*Node) {
	for _, n := range nodes {
		b.one(n)
	}
}

func (b *binder) one(n *Node) {
	if n == nil {
		return
	}
	mark := len(b.hidden)
	switch n.Kind {
	case Name:
		b.name(n)
	case Call:
		b.call(n)
	case Declare:
		b.declaration(n)
	case Outer:
		b.outer(n)
	case Assign:
		b.assignment(n)
	case Unpack:
		b.one(n.Kid(0))
		b.targets(n.from(1))
	case Each:
		b.one(n.Kid(0))
		b.targets(n.from(2))
		b.one(n.Kid(1))
	case Function:
		b.function++
		b.all(n.from(1))
		b.one(n.Kid(0))
		b.function--
	default:
		b.all(n.Kids)
	}
	if n.Kind == Function || !b.style.FunctionScope && (n.Kind == Block || n.Kind == Each) {
		b.closeScope(mark)
	}
}

func (b *binder) local(name string) *variable {
	if v := b.scope[name]; v != nil && !v.isOuter {
		return v
	}
	return nil
}

func (b *binder) name(n *Node) {
	from, isImported := b.imports[n.Name]
	switch v := b.local(n.Name); {
	case v != nil:
		n.Kind, n.variable = local, v
	case isImported && from.member == "":
		n.Kind, n.Name = Namespace, from.specifier
	case isImported:
		*n = *b.Beside(Member, from.member, n, b.Beside(Namespace, from.specifier, n))
	case !b.style.ImplicitThis:
		*n = *b.Beside(Member, n.Name, n, b.Beside(Namespace, "", n))
	}
}

func (b *binder) call(n *Node) {
	if len(n.Kids) == 0 {
		n.Kids = []*Node{nil}
	}
	b.all(n.Kids)
	if n.Kids[0] != nil {
		return
	}
	callee := b.Beside(Name, n.Name, n)
	switch b.name(callee); callee.Kind {
	case Member:
		n.Name, n.Kids[0] = callee.Name, callee.Kids[0]
	case local, Namespace:
		n.Name, n.Kids[0] = "call", callee
	}
}

func (b *binder) declaration(n *Node) {
	value := n.Kid(0)
	if !value.Is(Function) { // Only a function can refer to the name that it is given.
		b.one(value)
	}
	if v := b.local(n.Name); b.style.FunctionScope && v != nil && v.function == b.function {
		*n = *b.Beside(Assign, "", n, &Node{Kind: local, variable: v, Start: n.Start, End: n.End, Line: n.Line, EndLine: n.EndLine}, value)
		v.assignments++
	} else {
		n.variable = b.declare(n.Name, &variable{typeName: b.typeName(n.Type), value: value})
	}
	if value.Is(Function) {
		b.one(value)
	}
}

func (b *binder) outer(n *Node) {
	if v := b.local(n.Name); v != nil {
		v.function = b.function // Assignments here now go to it.
	} else {
		b.declare(n.Name, &variable{isOuter: true})
	}
	n.Kind = Null
}

// declares reports whether assigning to a target makes it a new local.
func (b *binder) declares(target *Node) bool {
	if !b.style.FunctionScope || b.function == 0 || !target.Is(Name) {
		return false
	}
	v := b.scope[target.Name]
	return v == nil || v.function < b.function
}

func (b *binder) assignment(n *Node) {
	if target := n.Kid(0); n.Name == "" && b.declares(target) {
		*n = *b.Beside(Declare, target.Name, target, n.Kid(1))
		n.Type = target.Type
		b.declaration(n)
		return
	}
	b.one(n.Kid(1))
	b.target(n.Kid(0))
}

func (b *binder) targets(targets []*Node) {
	for _, target := range targets {
		if b.declares(target) {
			target.Kind = Declare
		}
		if b.target(target); target.Is(Assign) { // It declared a name again.
			*target = *target.Kids[0]
		}
	}
}

func (b *binder) target(n *Node) {
	b.one(n)
	class := b.method.Class
	switch {
	case n.Is(local):
		n.variable.assignments++
	case n.Is(Member) && n.Kid(0).Is(This) && !b.style.ImplicitThis && b.fields[member{class, n.Name}] == nil && !class.Is(ir.Partial):
		field := b.addField(class, ir.Declaration{Name: n.Name, Line: n.Line, NameLine: n.Line, EndLine: n.EndLine,
			Modifiers: ir.Implicit | b.method.Modifiers&ir.Static}, n.Type)
		field.NameStart, field.NameEnd = n.Start, n.End
	}
}
