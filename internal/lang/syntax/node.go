package syntax

// Node is a node of the syntax tree. Its methods accept a nil receiver, so
// look-ups in broken code can be chained.
type Node struct {
	Kind          string // The grammar's name, such as "method_invocation", ";" or "ERROR".
	Field         string // The node's role in its parent, such as "name"; may be empty.
	Children      []Node // Keywords and punctuation included, comments excluded.
	Start, End    int32  // Byte offsets.
	Line, EndLine int32  // Counted from 1.
	Tag           int32  // Free for the caller's use; zero after Parse.
	Named         bool   // False for keywords and punctuation.
}

// Is reports whether the node exists and has the given kind.
func (n *Node) Is(kind string) bool { return n != nil && n.Kind == kind }

// Child returns the first child with the given role, or nil.
func (n *Node) Child(field string) *Node {
	if n != nil {
		for i := range n.Children {
			if n.Children[i].Field == field {
				return &n.Children[i]
			}
		}
	}
	return nil
}

// First returns the first child of the given kind, or nil.
func (n *Node) First(kind string) *Node {
	if n != nil {
		for i := range n.Children {
			if n.Children[i].Kind == kind {
				return &n.Children[i]
			}
		}
	}
	return nil
}

// Operand returns the first named child, or nil.
func (n *Node) Operand() *Node {
	for child := range n.Parts {
		return child
	}
	return nil
}

// Parts yields the named children.
func (n *Node) Parts(yield func(*Node) bool) {
	if n == nil {
		return
	}
	for i := range n.Children {
		if n.Children[i].Named && !yield(&n.Children[i]) {
			return
		}
	}
}

// Walk calls visit on n and its descendants in source order, skipping the
// children of a node for which it returns false.
func (n *Node) Walk(visit func(*Node) bool) {
	if n != nil && visit(n) {
		for i := range n.Children {
			n.Children[i].Walk(visit)
		}
	}
}
