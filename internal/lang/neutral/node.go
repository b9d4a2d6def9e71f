// Package neutral lowers code that a front end has put into a small tree of no particular language.
//
// It binds locals, drops code that cannot matter, and writes operations and canonical tokens, so that
// layout, local names, the style of imports and dead code change nothing in any language that uses it.
//
//	u := neutral.NewUnit(tree, style, &ir.File{Path: path, Space: space, Dialect: dialect}, "cart", options)
//	u.Import("sleep", "time", "sleep")
//	u.Method(u.File.Namespace, method, at, u.Node(neutral.Block, "", at, u.Call("sleep", at, nil, u.Number("1", at))))
//	lowered := u.Finish()
package neutral

import (
	"strings"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/lang/syntax"
)

// Kind says what a Node is, and what its Kids are. A kid that is missing or not understood may be nil.
type Kind uint8

// The kinds of expression.
const (
	Text         Kind = iota + 1 // See Unit.Text.
	Number                       // See Unit.Number.
	Null                         // No kids.
	Name                         // A local, an import, or a variable, class or function around the code.
	Namespace                    // What the import specifier Name means. With "", the namespaces around the code, past any local.
	This                         // The receiver.
	Super                        // The receiver, as an object of its superclass.
	Member                       // The member Name of the first kid.
	Call                         // Calls Name on the first kid, or if that is nil, the function Name; the others are arguments.
	New                          // Constructs the type Name, as written, from the kids.
	Operator                     // Name is one of ir's operators, such as ir.Index or ir.List, or else as written, such as "<".
	Assign                       // Sets the first kid, a Name, Member or ir.Index, to the second. Name is "" or an operator that combines them.
	Function                     // Its body, and then a Declare for each parameter. Only a Return gives it a result.
	Cast                         // Its kid, seen as the Type.
	Labelled                     // Its kid, given as the argument or entry called Name.
	Await                        // Calls "await" on its kid, and has the kid's value.
	ClassLiteral                 // The class Name, as written, as a value.
	Inline                       // Its kid is the body of a function that is called at once: a Return or Defer in it ends there.
)

// The kinds of statement. Any expression is one too. A Block, If or Try in the place of an expression has the value of its last statement.
const (
	Block    Kind = iota + 32 // Statements, with a scope of their own.
	Declare                   // Declares the local Name, perhaps of a Type, perhaps with a kid as its value.
	Unpack                    // Gives the first kid's value to each of the others: a Declare, or what Assign can set. The first keeps its type.
	Outer                     // The Name is not a local of this function, although it is assigned; see Style.FunctionScope.
	If                        // A condition, what runs if it holds, and perhaps what runs otherwise. Without a condition, either may run.
	Loop                      // A condition, a body, and perhaps an update. Declare a counter just before it, in a Block around both.
	Each                      // What it goes through, a body, and then what is set to each element, as for Unpack.
	Try                       // A body, what runs however it ends, and then the handlers.
	Defer                     // Its kid runs however the function ends. The receiver and arguments of a Call are evaluated at once.
	Return                    // Perhaps a value.
	Throw                     // Perhaps a value.
	Break                     // No kids.
	Continue                  // No kids.

	local // A Name or Declare once it is bound; Declare keeps its kind.
)

// Node is an expression or a statement. Lowering changes it, so each must stand in one place only.
type Node struct {
	Name string
	Type string // As written, without type arguments.
	Kids []*Node
	// The place in the source.
	Start, End, Line, EndLine int32

	variable *variable
	Kind     Kind
}

// Is reports whether the node exists and has the given kind.
func (n *Node) Is(kind Kind) bool { return n != nil && n.Kind == kind }

// Kid returns the i-th kid, or nil.
func (n *Node) Kid(i int) *Node {
	if n == nil || i >= len(n.Kids) {
		return nil
	}
	return n.Kids[i]
}

// from returns the kids from the i-th on.
func (n *Node) from(i int) []*Node { return n.Kids[min(i, len(n.Kids)):] }

// nodesPerChunk keeps allocations few, and a small file's waste small.
const nodesPerChunk = 128

// Node returns a node that stands where at does. It copies the list of kids.
func (u *Unit) Node(kind Kind, name string, at *syntax.Node, kids ...*Node) *Node {
	n := u.node(kind, name, kids...)
	if at != nil {
		n.Start, n.End, n.Line, n.EndLine = at.Start, at.End, at.Line, at.EndLine
	}
	return n
}

// Beside is Node with the place of another node.
func (u *Unit) Beside(kind Kind, name string, at *Node, kids ...*Node) *Node {
	n := u.node(kind, name, kids...)
	n.Start, n.End, n.Line, n.EndLine = at.Start, at.End, at.Line, at.EndLine
	return n
}

func (u *Unit) node(kind Kind, name string, kids ...*Node) *Node {
	if len(u.nodes) == 0 {
		u.nodes = make([]Node, nodesPerChunk)
	}
	if len(u.kids) < len(kids) {
		u.kids = make([]*Node, max(nodesPerChunk, len(kids)))
	}
	n, count := &u.nodes[0], copy(u.kids, kids)
	*n = Node{Kind: kind, Name: name, Kids: u.kids[:count:count]}
	u.nodes, u.kids = u.nodes[1:], u.kids[count:]
	return n
}

// Call returns a call of name on a receiver, which is nil for a bare name. One that names a local calls "call" on it.
func (u *Unit) Call(name string, at *syntax.Node, receiver *Node, arguments ...*Node) *Node {
	var few [8]*Node
	return u.Node(Call, name, at, append(append(few[:0], receiver), arguments...)...)
}

// Declare returns the declaration of a local or a parameter. The type and the value may be missing.
func (u *Unit) Declare(name, typeName string, at *syntax.Node, value *Node) *Node {
	n := u.Node(Declare, name, at, value)
	n.Type = typeName
	return n
}

var oneSpelling = strings.NewReplacer(`\\`, `\\`, `\'`, `'`, `\"`, `"`, "\r", "", "\n", `\n`)

// Text returns a string literal, given what stands between its quotes. Join interpolated parts with ir.Plus.
func (u *Unit) Text(content string, at *syntax.Node) *Node {
	if strings.ContainsAny(content, "\\\r\n") {
		content = oneSpelling.Replace(content)
	}
	return u.Node(Text, ir.TextOf(content), at)
}

// Number returns a number, or the truth value "true" or ir.False.
func (u *Unit) Number(text string, at *syntax.Node) *Node {
	return u.Node(Number, strings.ToLower(strings.ReplaceAll(text, "_", "")), at)
}
