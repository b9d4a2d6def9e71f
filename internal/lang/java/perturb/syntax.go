package perturb

import (
	"slices"
	"strings"
)

func isAny(n *node, kinds ...string) bool { return n != nil && slices.Contains(kinds, n.Kind) }

// isBroken recognises a syntax error, or a token that the parser made up.
func isBroken(n *node) bool { return n.Is("ERROR") || n.Start == n.End }

func isLiteral(n *node) bool {
	return isAny(n, "true", "false") || n != nil && strings.HasSuffix(n.Kind, "_literal") && !n.Is("class_literal")
}

func isVoid(method *node) bool { return method.Child("type").Is("void_type") }

func hasModifier(declaration *node, keyword string) bool {
	return declaration.First("modifiers").First(keyword) != nil
}

func contains(root *node, matches func(*node) bool) bool {
	found := false
	root.Walk(func(n *node) bool {
		found = found || matches(n)
		return !found
	})
	return found
}

func containsKind(root *node, kinds ...string) bool {
	return contains(root, func(n *node) bool { return isAny(n, kinds...) })
}

func lastChild(n *node) *node { return &n.Children[len(n.Children)-1] }

// withRole returns all children that have a role.
func withRole(n *node, role string) []*node {
	var children []*node
	for child := range n.Parts {
		if child.Field == role {
			children = append(children, child)
		}
	}
	return children
}

// eachStatement visits the statements that stand directly in a block, at any depth.
// Another statement can be put before each of them.
func eachStatement(root *node, visit func(statement *node)) {
	root.Walk(func(n *node) bool {
		if n.Is("block") {
			for statement := range n.Parts {
				visit(statement)
			}
		}
		return true
	})
}

// completes reports whether javac surely accepts another statement after this one. In doubt it says no.
func completes(statement *node) bool {
	if statement == nil {
		return false
	}
	switch statement.Kind {
	case "expression_statement", "local_variable_declaration", "assert_statement", "enhanced_for_statement", "class_declaration", ";":
		return true
	case "block":
		return len(statement.Children) == 2 || completes(&statement.Children[len(statement.Children)-2])
	case "if_statement":
		otherwise := statement.Child("alternative")
		return otherwise == nil || completes(otherwise) || completes(statement.Child("consequence"))
	case "synchronized_statement":
		return completes(statement.Child("body"))
	case "for_statement", "while_statement":
		// With a constant condition the loop could be endless.
		return containsKind(statement.Child("condition"), "method_invocation", "array_access") || countsUp(statement)
	case "try_statement", "try_with_resources_statement":
		return tryCompletes(statement)
	}
	return false
}

// countsUp recognises for (int i = ...; i < ...; ...), whose condition is taken not to be constant.
func countsUp(loop *node) bool {
	return loop.Child("init").Is("local_variable_declaration") && loop.Child("update") != nil &&
		loop.Child("condition").Child("left").Is("identifier")
}

func tryCompletes(try *node) bool {
	if finally := try.First("finally_clause"); finally != nil && !completes(finally.First("block")) {
		return false
	}
	for part := range try.Parts {
		if part.Is("catch_clause") && completes(part.Child("body")) {
			return true
		}
	}
	return completes(try.Child("body"))
}
