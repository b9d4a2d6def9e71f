package perturb

import "strings"

// addParentheses wraps about half of the values that can take parentheses.
func addParentheses(r *rewriter, method *node) {
	method.Child("body").Walk(func(n *node) bool {
		for part := range n.Parts {
			if takesParentheses(n, part) && r.random.IntN(2) == 0 {
				r.wrap(part, "(", ")")
			}
		}
		return !isAny(n, "annotation", "switch_label")
	})
}

func takesParentheses(parent, part *node) bool {
	switch parent.Kind {
	case "argument_list", "binary_expression", "ternary_expression", "return_statement", "parenthesized_expression":
		return true
	case "variable_declarator", "cast_expression":
		return part.Field == "value" && !part.Is("array_initializer")
	case "assignment_expression":
		return part.Field == "right"
	case "method_invocation":
		// A plain name before the dot may be a type.
		return part.Field == "object" && isAny(part, "method_invocation", "object_creation_expression")
	}
	return false
}

// toggleBraces gives braces to the bodies that lack them, takes them from bodies
// of one simple statement, and puts some statements in blocks of their own.
func toggleBraces(r *rewriter, method *node) {
	method.Child("body").Walk(func(n *node) bool {
		controls := isAny(n, "if_statement", "for_statement", "enhanced_for_statement", "while_statement", "do_statement")
		for part := range n.Parts {
			isBody := controls && (part.Field == "body" || part.Field == "consequence" || part.Field == "alternative")
			switch {
			case isBody && holdsOneSimpleStatement(part):
				r.replace(&part.Children[0], " ")
				r.replace(lastChild(part), " ")
			case isBody && !part.Is("block"),
				n.Is("block") && part.Is("expression_statement") && r.random.IntN(3) == 0:
				r.wrap(part, "{ ", " }")
			}
		}
		return true
	})
}

func holdsOneSimpleStatement(block *node) bool {
	return block.Is("block") && len(block.Children) == 3 &&
		isAny(block.Operand(), "expression_statement", "return_statement", "throw_statement", "break_statement", "continue_statement")
}

// reflow replaces all that lies between a method's tokens, comments included.
// It also adds or removes the final line break, which gives FlakeBench's labels away.
func reflow(r *rewriter, method *node) {
	gaps := pick(r.random, [][]string{{" "}, {"\n"}, {" ", " ", "  ", "\t", "\n", "\n\n      "}})
	end := method.Start
	method.Walk(func(n *node) bool {
		if len(n.Children) > 0 && !n.Is("string_literal") {
			return true
		}
		if n.Start > end || n.Start > method.Start && r.random.IntN(4) == 0 {
			r.replaceRange(end, n.Start, pick(r.random, gaps))
		}
		end = n.End
		return false
	})
	if rest := r.file.Source[end:]; rest == "" {
		r.insert(end, "\n")
	} else if strings.TrimLeft(rest, " \t\n") == "" {
		r.replaceRange(end, int32(len(r.file.Source)), "")
	}
}
