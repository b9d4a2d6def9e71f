package java

import (
	"math"
	"strconv"
	"strings"

	"neuroflake/internal/lang"
)

// constant is a boolean, a small integer or a short string whose value is known without running the code.
type constant struct {
	kind  constantKind
	value int64
	text  string
}

type constantKind uint8

const (
	unknown constantKind = iota
	boolean
	integer
	textual
)

// maxConstantDepth keeps evaluation, which is tried at every level of an expression, linear.
const maxConstantDepth = 12

func (c constant) known() bool   { return c.kind != unknown }
func (c constant) isTrue() bool  { return c == booleanOf(true) }
func (c constant) isFalse() bool { return c == booleanOf(false) }

func booleanOf(value bool) constant {
	if value {
		return constant{kind: boolean, value: 1}
	}
	return constant{kind: boolean}
}

// integerOf gives up where Java's int would overflow.
func integerOf(value int64) constant {
	if value < math.MinInt32 || value > math.MaxInt32 {
		return constant{}
	}
	return constant{kind: integer, value: value}
}

func (b *body) evaluate(n *node) constant { return b.evaluateTo(n, maxConstantDepth) }

func (b *body) evaluateTo(n *node, depth int) constant {
	if n == nil || depth == 0 {
		return constant{}
	}
	switch n.Kind {
	case "true", "false":
		return booleanOf(n.Kind == "true")
	case "decimal_integer_literal", "hex_integer_literal", "octal_integer_literal", "binary_integer_literal":
		if value, err := strconv.ParseInt(strings.TrimRight(b.text(n), "lL"), 0, 64); err == nil {
			return integerOf(value)
		}
	case kindText:
		return textOf(b.texts[n.Tag])
	case "string_literal":
		return textOf(stringContent(b.text(n)))
	case "method_invocation":
		return b.evaluateCall(n, depth-1)
	case kindLocal:
		return b.locals[n.Tag].constant
	case "identifier":
		return b.members.constant(b.text(n))
	case "field_access":
		if name := b.text(n.Child("field")); b.text(n.Child("object")) == "Boolean" && (name == "TRUE" || name == "FALSE") {
			return booleanOf(name == "TRUE")
		}
	case "parenthesized_expression":
		return b.evaluateTo(n.Operand(), depth-1)
	case "unary_expression":
		switch operand := b.evaluateTo(n.Child("operand"), depth-1); {
		case operand.kind == boolean && operator(n) == "!":
			return booleanOf(operand.isFalse())
		case operand.kind == integer && operator(n) == "-":
			return integerOf(-operand.value)
		}
	case "binary_expression":
		if left := b.evaluateTo(n.Child("left"), depth-1); left.known() {
			return apply(operator(n), left, b.evaluateTo(n.Child("right"), depth-1))
		}
	}
	return constant{}
}

func (m *members) constant(name string) constant {
	for ; m != nil; m = m.outer {
		if c, ok := m.constants[name]; ok {
			return c
		}
		if m.class.Extends != "" {
			break // An inherited field could hide the outer class's constant.
		}
	}
	return constant{}
}

func apply(operator string, left, right constant) constant {
	switch {
	case operator == "&&" && left.isFalse(), operator == "||" && left.isTrue():
		return left
	case left.kind != right.kind || left.kind == textual || !left.known():
		return constant{}
	}
	switch operator {
	case "&&", "||":
		return right
	case "==":
		return booleanOf(left == right)
	case "!=":
		return booleanOf(left != right)
	case "<":
		return booleanOf(left.value < right.value)
	case "<=":
		return booleanOf(left.value <= right.value)
	case ">":
		return booleanOf(left.value > right.value)
	case ">=":
		return booleanOf(left.value >= right.value)
	case "+":
		return integerOf(left.value + right.value)
	case "-":
		return integerOf(left.value - right.value)
	case "*":
		return integerOf(left.value * right.value)
	case "/":
		if right.value != 0 {
			return integerOf(left.value / right.value)
		}
	case "%":
		if right.value != 0 {
			return integerOf(left.value % right.value)
		}
	}
	return constant{}
}

var fractionTypes = lang.NameSet("float double Float Double")
