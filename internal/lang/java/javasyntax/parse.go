// Package javasyntax parses Java with tree-sitter into plain Go values.
package javasyntax

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"neuroflake/internal/base/textfile"

	sitter "github.com/smacker/go-tree-sitter"
	"github.com/smacker/go-tree-sitter/java"
)

// Limits past which Parse refuses a source.
const (
	MaxBytes = 8 << 20
	MaxDepth = 5000
	maxTime  = 20 * time.Second
)

// File is a parsed source.
type File struct {
	Source    string
	Root      *Node
	Comments  []Node
	ErrorLine int // The line of the first syntax error, or 0.

	nodes *[]Node
}

// Text returns a node's source, or "" for nil.
func (f *File) Text(n *Node) string {
	if n == nil {
		return ""
	}
	return f.Source[n.Start:n.End]
}

// Release lets a later Parse reuse the file's nodes, which must not be used again. Calling it is optional.
func (f *File) Release() {
	if f.nodes != nil {
		nodePool.Put(f.nodes)
	}
	f.nodes, f.Root = nil, nil
}

type parser struct {
	*sitter.Parser
	flat []flatNode
}

var (
	parserPool = sync.Pool{New: func() any {
		p := sitter.NewParser()
		p.SetLanguage(java.GetLanguage())
		p.SetOperationLimit(int(maxTime.Microseconds()))
		return &parser{Parser: p}
	}}
	nodePool = sync.Pool{New: func() any { return new([]Node) }}
)

// Parse parses UTF-8 source: a file, or bare members and statements. Syntax
// errors give ERROR nodes and set ErrorLine. It is safe for concurrent use.
func Parse(source []byte) (*File, error) {
	if len(source) > MaxBytes {
		return nil, textfile.TooLarge(MaxBytes)
	}
	p := parserPool.Get().(*parser)
	defer parserPool.Put(p)
	return p.parse(source)
}

func (p *parser) parse(source []byte) (*File, error) {
	// A cancellable context can leave its flag set and fail the parser's later files.
	tree, err := p.ParseCtx(context.Background(), nil, source)
	if err != nil {
		p.Reset() // Otherwise the next parse resumes this one.
		if errors.Is(err, sitter.ErrOperationLimit) {
			return nil, fmt.Errorf("parsing took longer than the limit of %v", maxTime)
		}
		return nil, err
	}
	defer tree.Close()
	root := tree.RootNode()
	var tooDeep bool
	if p.flat, tooDeep = flatten(root, p.flat); tooDeep {
		return nil, fmt.Errorf("nested deeper than the limit of %d levels", MaxDepth)
	}
	file := &File{Source: string(source), nodes: nodePool.Get().(*[]Node)}
	file.build(p.flat)
	if root.HasError() {
		file.ErrorLine = firstErrorLine(file.Root)
	}
	return file, nil
}

// build turns the pre-order list into a tree in which siblings are adjacent.
// Walking backwards, a node's children are the pending nodes one level deeper.
func (f *File) build(flat []flatNode) {
	g := grammar()
	nodes := slices.Grow((*f.nodes)[:0], len(flat))
	var pending []Node
	var depths []uint32
	for i := len(flat) - 1; i >= 0; i-- {
		raw := &flat[i]
		node := Node{Kind: "ERROR", Named: true, Field: g.fields[raw.field],
			Start: int32(raw.start), End: int32(raw.end), Line: int32(raw.row) + 1, EndLine: int32(raw.endRow) + 1}
		if int(raw.symbol) < len(g.kinds) {
			node.Kind, node.Named = g.kinds[raw.symbol], g.named[raw.symbol]
		}
		first, top := len(nodes), len(pending)
		for ; top > 0 && depths[top-1] > raw.depth; top-- {
			nodes = append(nodes, pending[top-1])
		}
		node.Children = nodes[first:len(nodes):len(nodes)]
		pending, depths = pending[:top], depths[:top]
		if node.Kind == "line_comment" || node.Kind == "block_comment" {
			f.Comments = append(f.Comments, node)
			continue
		}
		pending, depths = append(pending, node), append(depths, raw.depth)
	}
	slices.Reverse(f.Comments)
	*f.nodes, f.Root = nodes, &pending[0]
}

// firstErrorLine finds an ERROR node, or a token that the parser made up.
func firstErrorLine(root *Node) int {
	line := 0
	root.Walk(func(n *Node) bool {
		if line == 0 && (n.Kind == "ERROR" || n.Start == n.End) {
			line = int(n.Line)
		}
		return line == 0
	})
	return max(line, 1)
}

type grammarNames struct {
	kinds  []string
	named  []bool
	fields [256]string
}

var grammar = sync.OnceValue(func() *grammarNames {
	language, g := java.GetLanguage(), &grammarNames{}
	for symbol := range sitter.Symbol(language.SymbolCount()) {
		g.kinds = append(g.kinds, language.SymbolName(symbol))
		g.named = append(g.named, language.SymbolType(symbol) == sitter.SymbolTypeRegular)
	}
	for id := 1; id < len(g.fields); id++ {
		g.fields[id] = language.FieldName(id)
	}
	return g
})
