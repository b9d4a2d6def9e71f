package python

import (
	"strings"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/lang"
	"neuroflake/internal/lang/neutral"
	"neuroflake/internal/lang/syntax"
)

// An assert statement is spelled as the method of unittest that says the same, so the two styles get one score.

var assertionOfOperator = map[string]string{
	"==": "assertEqual", "!=": "assertNotEqual", "is": "assertIs", "is not": "assertIsNot", "in": "assertIn", "not in": "assertNotIn",
	"<": "assertLess", "<=": "assertLessEqual", ">": "assertGreater", ">=": "assertGreaterEqual",
}

// checkedArguments says how many arguments of unittest's assertions come before the message.
var checkedArguments = lang.ByName(map[int]string{
	1: "assertFalse assertIsNone assertIsNotNone",
	2: `assertEqual assertEquals assertNotEqual assertIs assertIsNot assertIn assertNotIn assertLess assertLessEqual assertGreater assertGreaterEqual
		assertAlmostEqual assertIsInstance assertNotIsInstance assertRegex assertCountEqual assertListEqual assertTupleEqual assertSequenceEqual
		assertSetEqual assertDictEqual assertMultiLineEqual`,
})

func (c *converter) assertion(condition, at *syntax.Node) *node {
	if c.scope != nil {
		c.scope.asserts = true
	}
	condition = unparenthesised(condition)
	call := invocationOf(condition)
	switch {
	case condition.Is("comparison_operator"):
		return c.comparisons(condition, func(operator string, left, right *node, _ *syntax.Node) *node {
			return c.check(assertionOfOperator[operator], at, left, right)
		})
	case condition.Is("boolean_operator") && c.text(condition.Child("operator")) == "and":
		return c.block(at, c.assertion(condition.Child("left"), at), c.assertion(condition.Child("right"), at))
	case condition.Is("not_operator"):
		return c.check("assertFalse", at, c.expression(condition.Child("argument")))
	case condition.Is("false"):
		return c.check("fail", at)
	case condition.Is("call") && c.dotted(call.function) == "isinstance":
		return c.check("assertIsInstance", at, c.expressions(call.positional)...)
	}
	return c.check("assertTrue", at, c.expression(condition))
}

func (c *converter) check(name string, at *syntax.Node, sides ...*node) *node {
	isApproximate := func(side *node) bool { return side.Is(neutral.Call) && side.Name == "approx" }
	switch {
	case len(sides) != 2:
	case name == "assertIn" || name == "assertNotIn":
		sides = []*node{c.Call("__contains__", at, sides[1], sides[0])}
	case sides[1].Is(neutral.Null) && (name == "assertIs" || name == "assertEqual"):
		name, sides = "assertIsNone", sides[:1]
	case sides[1].Is(neutral.Null) && (name == "assertIsNot" || name == "assertNotEqual"):
		name, sides = "assertIsNotNone", sides[:1]
	case sides[1].Is(neutral.Number) && sides[1].Name == ir.False && (name == "assertIs" || name == "assertEqual"):
		name, sides = "assertFalse", sides[:1]
	case name == "assertEqual" && isApproximate(sides[1]):
		name, sides[1] = "assertAlmostEqual", sides[1].Kid(1)
	}
	return c.libraryCall("unittest", name, at, sides...)
}

// assertionCall converts the assertions of unittest and of its mocks, and returns nil for any other call.
func (c *converter) assertionCall(call *invocation, name string) *node {
	at, count := call.at, checkedArguments[name]
	switch {
	case c.expectsError(call) && len(call.positional) > 1 && !strings.Contains(name, "Regex"):
		return c.block(at, c.runs(call.positional[1], call.positional[2:], at), c.errorAssertion(call))
	case !strings.HasPrefix(name, "assert") && name != "fail":
	case name == "fail" && (c.isReceiver(call.receiver()) || c.qualified(call.function) == "pytest.fail"):
		return c.check(name, at)
	case name == "assertTrue" && len(call.positional) > 0:
		return c.assertion(call.positional[0], at)
	case count > 0 && len(call.positional) >= count:
		return c.check(name, at, c.expressions(call.positional[:count])...)
	case call.receiver() != nil && isMockAssertion(name): // The analysis follows no call on a mock, so that becomes an argument.
		return c.libraryCall("mock", name, at, append([]*node{c.expression(call.receiver())}, c.arguments(call, name)...)...)
	}
	return nil
}

func isMockAssertion(name string) bool {
	return strings.Contains(name, "_call") || strings.Contains(name, "_await")
}

func (c *converter) expectsError(call *invocation) bool {
	name := c.lastName(call.function)
	return call.at.Is("call") && (name == "raises" || name == "assert_raises" || strings.HasPrefix(name, "assertRaises"))
}

func (c *converter) errorAssertion(call *invocation) *node {
	return c.check("assertRaises", call.at)
}
