package java

// Levels of precedence that are not binary operators.
const (
	assignmentLevel = 1
	ternaryLevel    = 2
	relationLevel   = 9
	prefixLevel     = 13
	primaryLevel    = 15
)

var binaryLevels = map[string]int{
	"||": 3, "&&": 4, "|": 5, "^": 6, "&": 7, "==": 8, "!=": 8,
	"<": relationLevel, ">": relationLevel, "<=": relationLevel, ">=": relationLevel,
	"<<": 10, ">>": 10, ">>>": 10, "+": 11, "-": 11, "*": 12, "/": 12, "%": 12,
}

func precedence(n *node) int {
	switch n.Kind {
	case "assignment_expression", "lambda_expression":
		return assignmentLevel
	case "ternary_expression":
		return ternaryLevel
	case "binary_expression":
		return binaryLevels[operator(n)]
	case "instanceof_expression":
		return relationLevel
	case "unary_expression", "cast_expression", "update_expression":
		return prefixLevel
	}
	return primaryLevel
}

// needsParentheses reports whether the child at index would bind differently without them.
func needsParentheses(parent *node, index int) bool {
	child := &parent.Children[index]
	if len(child.Children) == 0 {
		return false
	}
	switch parent.Kind {
	case "binary_expression":
		return precedence(child) < precedence(parent)+min(index, 1)
	case "instanceof_expression", "unary_expression", "cast_expression":
		return precedence(child) < precedence(parent)
	case "ternary_expression":
		return index == 0 && precedence(child) <= ternaryLevel
	case "method_invocation", "field_access", "array_access", "method_reference":
		return index == 0 && precedence(child) < primaryLevel
	}
	return false
}
