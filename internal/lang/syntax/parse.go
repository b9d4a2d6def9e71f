// Package syntax parses source with any tree-sitter grammar, into a tree of plain Go values.
package syntax

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	sitter "github.com/smacker/go-tree-sitter"

	"neuroflake/internal/base/textfile"
)

// Limits past which Parse refuses a source. They are judgements: written code stays far below
// each, and they keep a generated or hostile file from taking a scan's memory, stack or time.
const (
	MaxBytes = 8 << 20
	MaxDepth = 5000
	maxTime  = 20 * time.Second
)

// Kinds names the nodes of a grammar that are treated alike in every language.
type Kinds struct {
	// Comments are taken out of the tree, and listed in File.Comments.
	Comments []string
	// Strings count as one leaf each, although the grammar gives them parts.
	Strings []string
}

// Grammar parses one language. It is safe for concurrent use.
type Grammar struct {
	symbols []symbol
	fields  [256]string // By id. No grammar comes near so many.
	strings []string
	parsers sync.Pool
}

type symbol struct {
	kind           string
	named, comment bool
}

// NewGrammar prepares a tree-sitter language for parsing.
func NewGrammar(language *sitter.Language, kinds Kinds) *Grammar {
	g := &Grammar{strings: kinds.Strings}
	for id := range sitter.Symbol(language.SymbolCount()) {
		kind := language.SymbolName(id)
		g.symbols = append(g.symbols, symbol{kind, language.SymbolType(id) == sitter.SymbolTypeRegular, slices.Contains(kinds.Comments, kind)})
	}
	for id := 1; id < len(g.fields); id++ {
		g.fields[id] = language.FieldName(id)
	}
	g.parsers.New = func() any {
		p := sitter.NewParser()
		p.SetLanguage(language)
		p.SetOperationLimit(int(maxTime.Microseconds()))
		return &parser{Parser: p, grammar: g}
	}
	return g
}

type parser struct {
	*sitter.Parser
	grammar *Grammar
	// Buffers that each parse reuses.
	flat    []flatNode
	pending []Node
	depths  []uint32
}

var nodePool = sync.Pool{New: func() any { return new([]Node) }}

// Parse parses UTF-8 source. Syntax errors give ERROR nodes and set ErrorLine.
func (g *Grammar) Parse(source []byte) (*File, error) {
	if len(source) > MaxBytes {
		return nil, textfile.TooLarge(MaxBytes)
	}
	p := g.parsers.Get().(*parser)
	defer g.parsers.Put(p)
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
	p.flat, tooDeep = flatten(root, p.flat)
	if tooDeep {
		return nil, fmt.Errorf("nested deeper than the limit of %d levels", MaxDepth)
	}
	file := &File{Source: string(source), grammar: p.grammar, nodes: nodePool.Get().(*[]Node)}
	p.build(file)
	if root.HasError() {
		file.ErrorLine = file.FirstErrorLine()
	}
	return file, nil
}

// build turns the pre-order list into a tree in which siblings are adjacent.
// Walking backwards, a node's children are the pending nodes one level deeper.
func (p *parser) build(f *File) {
	g, flat := p.grammar, p.flat
	nodes := slices.Grow((*f.nodes)[:0], len(flat))
	pending, depths := p.pending[:0], p.depths[:0]
	for i := len(flat) - 1; i >= 0; i-- {
		raw := &flat[i]
		symbol := symbol{kind: "ERROR", named: true} // Its id lies past those of the grammar.
		if int(raw.symbol) < len(g.symbols) {
			symbol = g.symbols[raw.symbol]
		}
		node := Node{Kind: symbol.kind, Named: symbol.named, Field: g.fields[raw.field],
			Start: int32(raw.start), End: int32(raw.end), Line: int32(raw.row) + 1, EndLine: int32(raw.endRow) + 1}
		first, top := len(nodes), len(pending)
		for ; top > 0 && depths[top-1] > raw.depth; top-- {
			nodes = append(nodes, pending[top-1])
		}
		node.Children = nodes[first:len(nodes):len(nodes)]
		pending, depths = pending[:top], depths[:top]
		if symbol.comment {
			f.Comments = append(f.Comments, node)
			continue
		}
		pending, depths = append(pending, node), append(depths, raw.depth)
	}
	slices.Reverse(f.Comments)
	nodes = append(nodes, pending[0])
	*f.nodes, f.Root = nodes, &nodes[len(nodes)-1]
	p.pending, p.depths = pending, depths
}

// FirstErrorLine finds an ERROR node, or a token that the parser made up, in a file that is known to have an error.
func (f *File) FirstErrorLine() int {
	line := 0
	f.Root.Walk(func(n *Node) bool {
		if line == 0 && (n.Kind == "ERROR" || n.Start == n.End) {
			line = int(n.Line)
		}
		return line == 0
	})
	return max(line, 1)
}
