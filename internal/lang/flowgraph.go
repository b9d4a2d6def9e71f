package lang

import (
	"slices"

	"neuroflake/internal/analysis/ir"
)

// Bounds on the edges into one token, which keep the graph linear in the method's size.
const (
	maxDefinitions = 4
	maxSources     = 16
)

// FlowGraph records, as tokens are printed, where each variable's value comes from.
type FlowGraph struct {
	definitions [][]int32 // For each local, the tokens that may have set it last.
	Mentions    []int32   // The tokens that are locals, in order.
	Edges       []ir.Edge
	Branches    int  // How many branches and loops enclose the current token.
	SkipNext    bool // The next mention is only assigned to.
}

// Mention records that a token is a local, given by its number.
func (g *FlowGraph) Mention(variable, token int32, declares bool) {
	for int(variable) >= len(g.definitions) {
		g.definitions = append(g.definitions, nil)
	}
	g.Mentions = append(g.Mentions, token)
	switch {
	case g.SkipNext:
		g.SkipNext = false
	case declares || len(g.definitions[variable]) == 0:
		g.definitions[variable] = append(g.definitions[variable][:0], token)
	default:
		for _, definition := range g.definitions[variable] {
			g.Edges = append(g.Edges, ir.Edge{From: definition, To: token})
		}
	}
}

// Define records an assignment. In a branch, earlier values may survive it.
func (g *FlowGraph) Define(variable, token int32) {
	earlier := g.definitions[variable]
	if g.Branches == 0 {
		earlier = earlier[:0]
	}
	g.definitions[variable] = append(earlier[max(len(earlier)-maxDefinitions+1, 0):], token)
}

// ComputedFrom links target to the locals among the tokens from first up to end.
func (g *FlowGraph) ComputedFrom(target, first, end int32) {
	at, _ := slices.BinarySearch(g.Mentions, first)
	for _, source := range g.Mentions[at:min(at+maxSources, len(g.Mentions))] {
		if source < end {
			g.Edges = append(g.Edges, ir.Edge{From: source, To: target})
		}
	}
}
