package neutral

import (
	"strconv"

	"neuroflake/internal/analysis/ir"
)

type truth uint8

const (
	unknown truth = iota
	holds
	fails
)

// maxConstantSteps bounds the nodes that are looked at for one condition. Dead code is guarded by simple ones.
const maxConstantSteps = 32

// evaluator works out numbers and truth values, which it takes as 1 and 0.
type evaluator struct {
	steps   int
	counter *variable // Taken to have its first value.
}

func truthOf(condition *Node) truth { return (&evaluator{}).truth(condition) }

// failsAtFirst reports whether a loop's condition is false from the start, given the statements before the loop.
func failsAtFirst(condition *Node, before []*Node) bool {
	e := &evaluator{}
	if len(before) > 0 && before[len(before)-1].Is(Declare) {
		e.counter = before[len(before)-1].variable
	}
	return e.truth(condition) == fails
}

func (e *evaluator) truth(n *Node) truth {
	switch value, known := e.value(n); {
	case !known:
		return unknown
	case value == 0:
		return fails
	}
	return holds
}

func (e *evaluator) value(n *Node) (value float64, known bool) {
	if e.steps++; n == nil || e.steps > maxConstantSteps {
		return 0, false
	}
	switch {
	case n.Kind == Number && (n.Name == "true" || n.Name == ir.False):
		return asNumber(n.Name == "true"), true
	case n.Kind == Number:
		value, err := strconv.ParseFloat(n.Name, 64)
		return value, err == nil
	case n.Kind == local && (n.variable.assignments == 0 || n.variable == e.counter):
		return e.value(n.variable.value)
	case n.Kind == Operator && n.Name == ir.Not:
		value, known := e.value(n.Kid(0))
		return asNumber(value == 0), known
	case n.Kind == Operator && len(n.Kids) == 2:
		return e.binary(n)
	}
	return 0, false
}

func (e *evaluator) binary(n *Node) (value float64, known bool) {
	left, known := e.value(n.Kids[0])
	if !known || n.Name == ir.And && left == 0 || n.Name == ir.Or && left != 0 {
		return left, known
	}
	right, known := e.value(n.Kids[1])
	switch n.Name {
	case ir.And, ir.Or:
		return right, known
	case ir.Plus:
		return left + right, known
	case ir.Minus:
		return left - right, known
	case ir.Times:
		return left * right, known
	case ir.Equal, "!=":
		return asNumber((left == right) == (n.Name == ir.Equal)), known
	case "<", ">=":
		return asNumber((left < right) == (n.Name == "<")), known
	case ">", "<=":
		return asNumber((left > right) == (n.Name == ">")), known
	}
	return 0, false
}

func asNumber(truth bool) float64 {
	if truth {
		return 1
	}
	return 0
}

// hasNoElements recognises an empty literal, the count 0, and a range up to it.
func hasNoElements(n *Node) bool {
	if n.Is(Call) && n.Name == "range" && len(n.Kids) == 2 {
		n = n.Kids[1]
	}
	return n.Is(Operator) && n.Name == ir.List && len(n.Kids) == 0 || n.Is(Number) && n.Name == "0"
}

// isCounted recognises the condition of a loop over a range.
func isCounted(condition *Node) bool {
	return condition.Is(Operator) && condition.Kid(0).Is(local) &&
		(condition.Name == "<" || condition.Name == "<=" || condition.Name == ">" || condition.Name == ">=")
}
