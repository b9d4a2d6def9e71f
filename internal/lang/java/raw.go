package java

import (
	"cmp"
	"slices"

	"neuroflake/internal/analysis/ir"
)

// rawTokens lists a body's leaves and comments as they were written.
func (u *unit) rawTokens(block *node) []ir.Token {
	leaves := slices.Collect(u.tree.Leaves(block))
	comments := u.tree.Comments
	first, _ := slices.BinarySearchFunc(comments, block.Start, func(c node, start int32) int { return cmp.Compare(c.Start, start) })
	for i := first; i < len(comments) && comments[i].Start < block.End; i++ {
		leaves = append(leaves, &comments[i])
	}
	slices.SortFunc(leaves, func(a, b *node) int { return cmp.Compare(a.Start, b.Start) })
	tokens := make([]ir.Token, len(leaves))
	for i, leaf := range leaves {
		tokens[i] = ir.Token{Text: u.symbol(u.text(leaf)), Kind: leafKind(leaf), Line: leaf.Line}
		if leaf.Kind == "line_comment" || leaf.Kind == "block_comment" {
			tokens[i].Kind = ir.Literal
		}
	}
	return tokens
}
