package java

import "slices"

// simplify rewrites an expression, or any other node that stays in its place.
func (b *body) simplify(n *node) {
	if len(n.Children) == 0 && n.Field != "body" {
		return
	}
	switch n.Kind {
	case "parenthesized_expression":
		// The printer puts back the parentheses that precedence needs.
		if inner := withoutParentheses(n); inner != n {
			replace(n, *inner)
			b.simplify(n)
		}
	case "string_literal":
		b.texts = append(b.texts, []byte(stringContent(b.text(n))))
		n.Kind, n.Tag, n.Children = kindText, int32(len(b.texts)-1), nil
	case "block", "constructor_body":
		b.simplifyBlock(n)
	case "switch_block_statement_group":
		b.simplifyCaseGroup(n)
	case "while_statement", "for_statement", "enhanced_for_statement", "do_statement":
		for i := range n.Children {
			if child := &n.Children[i]; child.Field == "body" {
				b.simplifyBlock(child)
			} else {
				b.simplify(child)
			}
		}
	case "method_declaration":
		b.simplifyFunctionBody(n.Child("body"))
	case "lambda_expression":
		b.simplifyLambda(n.Child("body"))
	case "binary_expression":
		b.simplifyChildren(n)
		b.foldBinary(n)
	case "ternary_expression":
		b.simplifyChildren(n)
		b.foldTernary(n)
	case "method_invocation":
		b.simplifyChildren(n)
		b.dropAssertionMessage(n)
	case "array_initializer":
		b.simplifyChildren(n)
		if last := len(n.Children) - 2; last > 0 && n.Children[last].Kind == "," {
			n.Children = slices.Delete(n.Children, last, last+1)
		}
	case "modifiers", "annotation", "type_arguments", "generic_type":
	default:
		b.simplifyChildren(n)
	}
}

func (b *body) simplifyChildren(n *node) {
	for child := range n.Parts {
		b.simplify(child)
	}
}

// simplifyLambda gives `x -> e`, `x -> { e; }` and `x -> { return e; }` one form.
func (b *body) simplifyLambda(lambdaBody *node) {
	if lambdaBody == nil {
		return
	}
	if !lambdaBody.Is("block") {
		replace(lambdaBody, statementOf(*lambdaBody))
	}
	b.simplifyFunctionBody(lambdaBody)
	if only := lambdaBody.Operand(); len(lambdaBody.Children) == 1 && only.Operand() != nil &&
		(only.Is("expression_statement") || only.Is("return_statement")) {
		replace(lambdaBody, *only.Operand())
	}
}

func (b *body) foldBinary(n *node) {
	left, right := n.Child("left"), n.Child("right")
	if left == nil || right == nil {
		return
	}
	switch op := operator(n); op {
	case "&&", "||":
		if c := b.evaluate(left); c.kind != boolean {
			return
		} else if c.isTrue() == (op == "&&") {
			replace(n, *right)
		} else {
			replace(n, *left)
		}
	case "+":
		// Where a long string is broken across lines is layout.
		tail := left
		if left.Is("binary_expression") && operator(left) == "+" {
			tail = left.Child("right")
		}
		if tail.Is(kindText) && right.Is(kindText) {
			b.texts[tail.Tag] = append(b.texts[tail.Tag], b.texts[right.Tag]...)
			replace(n, *left)
		}
	}
}

func (b *body) foldTernary(n *node) {
	c, chosen := b.evaluate(n.Child("condition")), n.Child("alternative")
	if c.isTrue() {
		chosen = n.Child("consequence")
	}
	if c.kind == boolean && chosen != nil {
		replace(n, *chosen)
	}
}
