package java

import (
	"slices"

	"neuroflake/internal/javasyntax"
)

// parseRepaired parses source. The parser gives up on the whole class when a
// file ends early, so such a file is parsed again with its brackets closed.
func parseRepaired(source []byte) (tree *javasyntax.File, errorLine int, err error) {
	if tree, err = javasyntax.Parse(source); err != nil || tree.ErrorLine == 0 {
		return tree, 0, err
	}
	errorLine = tree.ErrorLine
	if ending := missingBrackets(tree); len(ending) > 0 {
		if repaired, err := javasyntax.Parse(slices.Concat(source, []byte("\n"), ending)); err == nil {
			tree.Release()
			tree = repaired
		}
	}
	return tree, errorLine, nil
}

func missingBrackets(tree *javasyntax.File) []byte {
	var open []string
	tree.Root.Walk(func(n *node) bool {
		switch {
		case n.Start == n.End: // Made up by the parser.
		case n.Kind == "{" || n.Kind == "(":
			open = append(open, n.Kind)
		case (n.Kind == "}" || n.Kind == ")") && len(open) > 0:
			open = open[:len(open)-1]
		}
		return true
	})
	var ending []byte
	for _, bracket := range slices.Backward(open) {
		if bracket == "(" {
			ending = append(ending, ')')
		} else {
			ending = append(ending, ";}"...)
		}
	}
	return ending
}
