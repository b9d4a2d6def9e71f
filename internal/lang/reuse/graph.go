package reuse

import (
	"encoding/binary"
	"slices"

	"github.com/cespare/xxhash/v2"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
	"neuroflake/internal/analysis/state"
	"neuroflake/internal/base/parallel"
)

// graph says, by position in a program, which files the analysis of each file's code may look at.
type graph struct {
	edges [][]int
	// digests cover all that could differ while a file's own content and those of the files it reaches do not.
	digests []uint64
}

// node collects the edges and the digest of one file.
type node struct {
	paths   []uint64 // A digest of each file's.
	edges   []int
	assigns []int // The files whose fields it sets.
	text    []byte
}

func newGraph(p *ir.Program, tests [][]ir.Test, table *library.Table) *graph {
	g := &graph{edges: make([][]int, len(p.Files)), digests: make([]uint64, len(p.Files))}
	paths, assigns := make([]uint64, len(p.Files)), make([][]int, len(p.Files))
	for i, file := range p.Files {
		paths[i] = xxhash.Sum64String(file.Path)
	}
	surveyed, ofAll := make([]uint64, len(p.Files)), uint64(min(len(p.Files), 2)) // A lone file's tests have less context.
	parallel.For(1+len(p.Files), func(step int) {
		if i := step - 1; i >= 0 {
			n := node{paths: paths, text: make([]byte, 0, 64*len(p.Files[i].Links()))}
			n.file(p, p.Files[i], tests[i])
			g.edges[i], assigns[i], g.digests[i] = sortedSet(n.edges), sortedSet(n.assigns), xxhash.Sum64(n.text)
			return
		}
		state.Survey(p, table, func(file *ir.File, fact []byte) {
			if file == nil {
				ofAll += xxhash.Sum64(fact)
			} else {
				surveyed[file.Position()] += xxhash.Sum64(fact)
			}
		})
	})
	for i := range p.Files {
		g.digests[i] += surveyed[i] + ofAll
		// What is known of a field comes from every assignment to it.
		for _, holder := range assigns[i] {
			g.edges[holder], g.digests[holder] = append(g.edges[holder], i), g.digests[holder]+paths[i]
		}
	}
	return g
}

func sortedSet[T int | uint64](values []T) []T {
	slices.Sort(values)
	return slices.Clone(slices.Compact(values))
}

func (n *node) file(p *ir.Program, file *ir.File, tests []ir.Test) {
	for _, link := range file.Links() {
		n.link(link)
	}
	for _, class := range file.Classes {
		for _, ancestor := range class.Lineage {
			n.class(ancestor)
		}
		for _, field := range class.Fields {
			n.class(field.Type.Class)
			n.class(field.Made())
		}
		for method := range class.Bodies {
			n.class(method.Result.Class)
			n.body(p, method)
		}
	}
	for i := range tests {
		if n.test(&tests[i]); i == 0 || tests[i].Fixtures != tests[i-1].Fixtures {
			around := tests[i].Fixtures
			for _, methods := range [][]*ir.Method{around.BeforeAll, around.BeforeEach, around.AfterEach, around.AfterAll} {
				n.methods(methods...)
			}
		}
	}
}

func (n *node) body(p *ir.Program, m *ir.Method) {
	for i := range m.Ops {
		switch op := &m.Ops[i]; op.Kind {
		case ir.ClassLiteral:
			n.class(p.FindClass(m.Class, m.NameOf(op)))
		case ir.Write:
			if field := m.LinkAt(op.Target).Field; field != nil && field.Class.File != m.Class.File {
				n.assigns = append(n.assigns, field.Class.File.Position())
			}
		}
	}
}

func (n *node) link(link *ir.Link) {
	n.words(link.Type.Name, link.Owner)
	n.flags(link.IsClass, link.OwnerIsNamesake, link.Type.Namesake, link.Type.Exact)
	n.text = append(n.text, byte(link.Effect), byte(link.Use))
	n.class(link.Type.Class)
	if link.Field != nil {
		n.declaration(link.Field.Class.File, &link.Field.Declaration)
	}
	if link.Declared != nil {
		n.methods(link.Declared)
	}
	for _, callee := range link.Callees {
		n.methods(callee.Method)
	}
}

func (n *node) test(t *ir.Test) {
	n.words(t.ID, t.Framework, t.Class.File.Module, t.Isolation.Container)
	n.flags(t.Disabled, t.Parameterized, t.ExpectsError, t.Isolation.SharedInstance, t.Isolation.Ordered, t.Isolation.Parallel, t.Isolation.ParallelCases)
	n.text = append(n.text, byte(t.Isolation.BeforeEach), byte(t.Isolation.AfterEach), byte(t.Isolation.AfterClass))
	n.class(t.Class)
	n.methods(t.Method)
	n.methods(t.Cases...)
}

func (n *node) methods(methods ...*ir.Method) {
	for _, m := range methods {
		n.declaration(m.Class.File, &m.Declaration)
	}
	n.text = append(n.text, 0)
}

func (n *node) class(class *ir.Class) {
	if class != nil {
		n.declaration(class.File, &class.Declaration)
	}
}

func (n *node) declaration(in *ir.File, d *ir.Declaration) {
	if at := in.Position(); at >= 0 {
		n.edges, n.text = append(n.edges, at), binary.LittleEndian.AppendUint64(n.text, n.paths[at]+uint64(d.NameLine))
	}
	n.words(d.Name)
}

func (n *node) words(words ...string) {
	for _, word := range words {
		n.text = append(append(n.text, word...), 0)
	}
}

func (n *node) flags(flags ...bool) {
	var bits byte
	for _, flag := range flags {
		if bits <<= 1; flag {
			bits++
		}
	}
	n.text = append(n.text, bits)
}

// reversed returns the edges turned round.
func (g *graph) reversed() [][]int {
	reversed := make([][]int, len(g.edges))
	for from, edges := range g.edges {
		for _, to := range edges {
			reversed[to] = append(reversed[to], from)
		}
	}
	return reversed
}

// spread returns the marked files and all that edges lead to from them.
func spread(marked []bool, edges [][]int) []bool {
	reached := slices.Clone(marked)
	var open []int
	for i, isMarked := range marked {
		if isMarked {
			open = append(open, i)
		}
	}
	for ; len(open) > 0; open = open[1:] {
		for _, next := range edges[open[0]] {
			if !reached[next] {
				reached[next], open = true, append(open, next)
			}
		}
	}
	return reached
}
