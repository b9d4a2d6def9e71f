package syntax

import (
	"iter"
	"slices"
)

// File is a parsed source.
type File struct {
	Source    string
	Root      *Node
	Comments  []Node
	ErrorLine int // The line of the first syntax error, or 0.
	// Respelled lists, in order, the offsets of the bytes that a front end changed before its grammar would take them.
	Respelled []int32

	grammar *Grammar
	nodes   *[]Node
}

// Text returns a node's source, or "" for nil.
func (f *File) Text(n *Node) string {
	if n == nil {
		return ""
	}
	return f.Source[n.Start:n.End]
}

// Leaves yields the tokens under a node in source order, without comments and those that the parser made up.
func (f *File) Leaves(under *Node) iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		goOn := true
		under.Walk(func(n *Node) bool {
			isLeaf := len(n.Children) == 0 || slices.Contains(f.grammar.strings, n.Kind)
			if goOn && isLeaf && n.Start < n.End && n != f.Root {
				goOn = yield(n)
			}
			return goOn && !isLeaf
		})
	}
}

// IsRespelled reports whether the grammar saw other text than a node's own. The tree may then lack some of it.
func (f *File) IsRespelled(n *Node) bool {
	i, _ := slices.BinarySearch(f.Respelled, n.Start)
	return i < len(f.Respelled) && f.Respelled[i] < n.End
}

// Release lets a later Parse reuse the file's nodes, which must not be used again. Calling it is optional.
func (f *File) Release() {
	if f.nodes != nil {
		nodePool.Put(f.nodes)
	}
	f.nodes, f.Root = nil, nil
}
