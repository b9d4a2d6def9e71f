// Package javaedit finds things in a project's Java sources, and edits them in each file's own style.
//
// It has no compiler: names and types are resolved as far as the sources show them, and what is not
// known is nil or "". Methods accept a nil receiver, so that look-ups can be chained.
//
//	test := project.Test("com.example.CartTest#listsItsItems")
//	patch := project.NewPatch()
//	patch.Prepend(test.Body(), patch.Type(test, "java.util.Locale")+".setDefault(Locale.ROOT);")
//	edits, err := patch.Edits()
package javaedit

import (
	"slices"
	"strings"

	"neuroflake/internal/lang/syntax"
)

// Node is a node of a file's syntax tree, with the kinds and roles of tree-sitter's Java grammar.
type Node struct {
	Kind, Role string
	File       *File
	Parent     *Node
	// Parts are the children, without keywords, punctuation and comments.
	Parts []*Node
	// Start and End are offsets into File.Text.
	Start, End    int
	Line, EndLine int

	tokens []*Node
	// These keep what has been resolved, since a chain of calls would otherwise cost more with each link.
	variable, callee **Node
}

func newNode(file *File, parent *Node, from *syntax.Node) *Node {
	n := &Node{Kind: from.Kind, Role: from.Field, File: file, Parent: parent,
		Start: int(from.Start), End: int(from.End), Line: int(from.Line), EndLine: int(from.EndLine)}
	for i := range from.Children {
		child := newNode(file, n, &from.Children[i])
		if from.Children[i].Named {
			n.Parts = append(n.Parts, child)
		} else {
			n.tokens = append(n.tokens, child)
		}
	}
	return n
}

// Is reports whether the node exists and has one of the kinds.
func (n *Node) Is(kinds ...string) bool { return n != nil && slices.Contains(kinds, n.Kind) }

// Text returns the node's source as it stands.
func (n *Node) Text() string {
	if n == nil {
		return ""
	}
	return n.File.Text[n.Start:n.End]
}

// Code returns the node's source without the indentation of its statement, ready to be put into a patch.
func (n *Node) Code() string { return n.CodeWith(nil) }

// CodeThrough is Code for a statement and those after it up to a last one, with the comments between them.
func (n *Node) CodeThrough(last *Node) string {
	return strings.ReplaceAll(n.File.Text[n.Start:last.End], "\n"+n.margin(), "\n")
}

// CodeWith is Code with other code for some of the nodes within.
func (n *Node) CodeWith(replaced map[*Node]string) string {
	if n == nil {
		return ""
	}
	var code strings.Builder
	done, margin := n.Start, "\n"+n.margin()
	n.Walk(func(part *Node) bool {
		text, isReplaced := replaced[part]
		if isReplaced {
			code.WriteString(strings.ReplaceAll(n.File.Text[done:part.Start], margin, "\n") + text)
			done = part.End
		}
		return !isReplaced
	})
	return code.String() + strings.ReplaceAll(n.File.Text[done:n.End], margin, "\n")
}

// margin is the indentation of the statement or member that holds the node.
func (n *Node) margin() string {
	for n.Parent != nil && !n.Parent.holdsLines() {
		n = n.Parent
	}
	return n.File.indentAt(n.Start)
}

func (n *Node) holdsLines() bool {
	return n.isBlock() || n.Is("class_body", "interface_body", "enum_body_declarations", "program")
}

func (n *Node) isBlock() bool {
	return n.Is("block", "constructor_body", "switch_block_statement_group")
}

// Child returns the first child, keyword or operator with a role.
func (n *Node) Child(role string) *Node { return n.child(func(c *Node) bool { return c.Role == role }) }

// First returns the first child or keyword of a kind.
func (n *Node) First(kind string) *Node { return n.child(func(c *Node) bool { return c.Kind == kind }) }

func (n *Node) child(matches func(*Node) bool) *Node {
	if n == nil {
		return nil
	}
	for _, children := range [][]*Node{n.Parts, n.tokens} {
		if i := slices.IndexFunc(children, matches); i >= 0 {
			return children[i]
		}
	}
	return nil
}

// Children returns Parts.
func (n *Node) Children() []*Node {
	if n == nil {
		return nil
	}
	return n.Parts
}

// Part returns the child at an index, which counts from the end if it is negative.
func (n *Node) Part(index int) *Node {
	parts := n.Children()
	if index < 0 {
		index += len(parts)
	}
	if index < 0 || index >= len(parts) {
		return nil
	}
	return parts[index]
}

// Outer returns Parent.
func (n *Node) Outer() *Node {
	if n == nil {
		return nil
	}
	return n.Parent
}

// Walk visits the node and its descendants in source order, but not those under a node for which visit returns false.
func (n *Node) Walk(visit func(*Node) bool) {
	if n != nil && visit(n) {
		for _, part := range n.Parts {
			part.Walk(visit)
		}
	}
}

// Find returns the nodes of some kinds at or under the node, in source order.
func (n *Node) Find(kinds ...string) []*Node {
	var found []*Node
	n.Walk(func(part *Node) bool {
		if part.Is(kinds...) {
			found = append(found, part)
		}
		return true
	})
	return found
}

// Calls returns the calls at or under the node of methods with one of the names, or without names all calls.
func (n *Node) Calls(names ...string) []*Node {
	return slices.DeleteFunc(n.Find("method_invocation"), func(call *Node) bool { return len(names) > 0 && !call.IsCall(names...) })
}

// Enclosing returns the nearest node of some kinds at or above the node.
func (n *Node) Enclosing(kinds ...string) *Node {
	for n != nil && !n.Is(kinds...) {
		n = n.Parent
	}
	return n
}

// Contains reports whether another node is this one or lies within it.
func (n *Node) Contains(other *Node) bool {
	return n != nil && other != nil && n.File == other.File && n.Start <= other.Start && other.End <= n.End
}

// Statement returns the nearest statement at or above the node that stands directly in a block.
func (n *Node) Statement() *Node {
	for n != nil && !n.Parent.isBlock() {
		if n.Parent.holdsLines() {
			return nil
		}
		n = n.Parent
	}
	return n
}

// Preceding returns the siblings before the node, in source order.
func (n *Node) Preceding() []*Node {
	siblings := n.Outer().Children()
	return slices.Clone(siblings[:max(slices.Index(siblings, n), 0)])
}

// Following returns the siblings after the node.
func (n *Node) Following() []*Node {
	siblings := n.Outer().Children()
	return slices.Clone(siblings[slices.Index(siblings, n)+1:])
}

// Name returns the name of a declaration, a called method, an accessed field, an annotation or an identifier.
func (n *Node) Name() string {
	switch {
	case n.Is("identifier"):
		return n.Text()
	case n.Is("field_access"):
		return n.Child("field").Text()
	}
	return simpleName(n.Child("name").Text())
}

func simpleName(name string) string { return name[strings.LastIndexByte(name, '.')+1:] }

// IsCall reports whether the node calls a method with one of the names.
func (n *Node) IsCall(names ...string) bool {
	return n.Is("method_invocation") && slices.Contains(names, n.Name())
}

// IsNew reports whether the node makes an object of a class with one of the simple names.
func (n *Node) IsNew(names ...string) bool {
	return n.Is("object_creation_expression") && slices.Contains(names, BareType(n.Child("type").Text()))
}

// Receiver returns what stands before the dot of a call or a field access.
func (n *Node) Receiver() *Node { return n.Child("object") }

// Arguments returns those of a call, a construction or an annotation.
func (n *Node) Arguments() []*Node { return n.Child("arguments").Children() }

// Argument returns one of Arguments, counted as by Part.
func (n *Node) Argument(index int) *Node { return n.Child("arguments").Part(index) }

// Unwrapped returns an expression without the parentheses and casts around it.
func (n *Node) Unwrapped() *Node {
	for n.Is("parenthesized_expression", "cast_expression") {
		n = n.Part(-1)
	}
	return n
}

// IsLiteral reports whether the node is a number, a character, a string, a boolean or null.
func (n *Node) IsLiteral() bool {
	return n.Is("true", "false") || n != nil && strings.HasSuffix(n.Kind, "_literal") && !n.Is("class_literal")
}

// BareType returns a type's simple name, without package and type arguments. An array keeps its brackets.
func BareType(written string) string {
	if open, end := strings.IndexByte(written, '<'), strings.LastIndexByte(written, '>'); open >= 0 && end > open {
		written = written[:open] + written[end+1:]
	}
	return simpleName(strings.TrimSpace(written))
}

// TypeArguments returns the outermost arguments of a written type.
func TypeArguments(written string) []string {
	var arguments []string
	depth, start := 0, 0
	for i, c := range written {
		if (c == ',' || c == '>') && depth == 1 && i > start {
			arguments = append(arguments, strings.TrimSpace(written[start:i]))
			start = i + 1
		}
		switch c {
		case '<':
			if depth++; depth == 1 {
				start = i + 1
			}
		case '>':
			depth--
		}
	}
	return arguments
}
