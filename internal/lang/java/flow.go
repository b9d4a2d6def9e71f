package java

import (
	"slices"

	"neuroflake/internal/analysis/ir"
)

// Bounds on the edges into one token, which keep the graph linear in the method's size.
const (
	maxDefinitions = 4
	maxSources     = 16
)

// flowGraph records, as tokens are printed, where each variable's value comes from.
type flowGraph struct {
	definitions [][]int32 // For each local, the tokens that may have set it last.
	mentions    []int32   // The tokens that are locals, in order.
	edges       []ir.Edge
	branches    int // How many branches and loops enclose the current token.
	skipNext    bool
}

func (g *flowGraph) mention(variable, token int32, declares bool) {
	g.mentions = append(g.mentions, token)
	switch {
	case g.skipNext:
		g.skipNext = false
	case declares || len(g.definitions[variable]) == 0:
		g.definitions[variable] = append(g.definitions[variable][:0], token)
	default:
		for _, definition := range g.definitions[variable] {
			g.edges = append(g.edges, ir.Edge{From: definition, To: token})
		}
	}
}

// define records an assignment. In a branch, earlier values may survive it.
func (g *flowGraph) define(variable, token int32) {
	earlier := g.definitions[variable]
	if g.branches == 0 {
		earlier = earlier[:0]
	}
	g.definitions[variable] = append(earlier[max(len(earlier)-maxDefinitions+1, 0):], token)
}

// computedFrom links target to the locals among the tokens from first up to end.
func (g *flowGraph) computedFrom(target, first, end int32) {
	at, _ := slices.BinarySearch(g.mentions, first)
	for _, source := range g.mentions[at:min(at+maxSources, len(g.mentions))] {
		if source < end {
			g.edges = append(g.edges, ir.Edge{From: source, To: target})
		}
	}
}
