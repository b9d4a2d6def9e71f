package java

import (
	"slices"
	"strings"

	"neuroflake/internal/lang/java/javasyntax"
	"neuroflake/internal/lang/syntax"
)

// parseRepaired parses source. The parser gives up on the whole class when a
// file ends early, so such a file is parsed again with its brackets closed.
func parseRepaired(source []byte) (tree *syntax.File, errorLine int, err error) {
	if tree, err = javasyntax.Parse(source); err != nil {
		return nil, 0, err
	}
	if plain := withoutFalseCasts(tree); plain != nil {
		tree.Release()
		source = plain
		if tree, err = javasyntax.Parse(source); err != nil {
			return nil, 0, err
		}
	}
	if tree.ErrorLine == 0 {
		return tree, 0, nil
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

// withoutFalseCasts blanks the parentheses in (a) - b, which the parser can take for a
// cast although Java allows only a primitive type there. It returns nil if there are none.
func withoutFalseCasts(tree *syntax.File) (source []byte) {
	tree.Root.Walk(func(n *node) bool {
		if n.Kind != "cast_expression" {
			return true
		}
		typ, value, closing := n.Child("type"), tree.Text(n.Child("value")), n.First(")")
		if (typ.Is("type_identifier") || typ.Is("scoped_type_identifier")) && tree.Text(closing) == ")" &&
			(strings.HasPrefix(value, "+") || strings.HasPrefix(value, "-")) {
			if source == nil {
				source = []byte(tree.Source)
			}
			source[n.Start], source[closing.Start] = ' ', ' '
		}
		return true
	})
	return source
}

func missingBrackets(tree *syntax.File) []byte {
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
