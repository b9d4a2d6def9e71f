package kotlin

import (
	"strings"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/lang"
	"neuroflake/internal/lang/kotlin/kotlinsyntax"
	"neuroflake/internal/lang/neutral"
)

var (
	// operandCounts gives how many arguments an assertion has beside its message.
	operandCounts = lang.ByName(map[int]string{
		1: "assert assertTrue assertFalse assertNull assertNotNull assertIs",
		2: "assertEquals assertNotEquals assertSame assertNotSame assertArrayEquals assertContentEquals assertContains",
	})
	expectsError = lang.NameSet("assertFailsWith assertFails assertFailure assertThrows expectThrows shouldThrow shouldThrowExactly shouldThrowAny shouldThrowUnit shouldFail")
	// matcherVerbs maps how Kotest and Kluent begin the name of a matcher to how AssertJ does. The first that fits counts.
	matcherVerbs = [...][2]string{
		{"shouldNotBe", "isNot"}, {"shouldBe", "is"}, {"shouldNotContain", "doesNotContain"}, {"shouldContain", "contains"}, {"shouldHave", "has"},
		{"shouldStartWith", "startsWith"}, {"shouldEndWith", "endsWith"}, {"shouldNot", "doesNot"}, {"should", "matches"},
	}
	equalities = map[string]string{"shouldBe": "assertEquals", "shouldEqual": "assertEquals", "shouldBeEqual": "assertEquals", "shouldBeEqualTo": "assertEquals",
		"shouldNotBe": "assertNotEquals", "shouldNotBeEqualTo": "assertNotEquals"}
)

// assertion spells those of kotlin.test, Kotest and Kluent as JUnit's and AssertJ's, and leaves out written messages.
func (u *unit) assertion(c *call) (*code, bool) {
	switch operands, isPlain := operandCounts[c.name]; {
	case c.receiver == nil && expectsError[c.name] && c.lambda != nil:
		return u.Call("assertThrows", c.at, nil, u.lambda(c.lambda, false)), true
	case c.receiver == nil && isPlain:
		return u.plainAssertion(c, operands), true
	case c.receiver != nil && strings.HasPrefix(c.name, "should") && (c.isInfix || u.isMatcher(c.name)):
		return u.matcher(c), true
	}
	return nil, false
}

// isMatcher tells one from a method of the code under test, such as shouldRetry.
func (u *unit) isMatcher(name string) bool {
	return u.usesMatchers && (u.imports[name] != "" || len(u.File.Wildcards) > 0 && verbOf(name)[0] != "should")
}

func verbOf(matcher string) [2]string {
	for _, verb := range matcherVerbs {
		if strings.HasPrefix(matcher, verb[0]) {
			return verb
		}
	}
	return [2]string{}
}

func (u *unit) plainAssertion(c *call, operands int) *code {
	if c.lambda != nil && c.name != "assert" && operands == 1 && (c.name == "assertTrue" || c.name == "assertFalse") {
		return u.condition(c, u.spliceCall(c))
	}
	if last := len(c.arguments) - 1; last == operands {
		isFirst := strings.HasPrefix(u.imports[c.name], "org.junit.Assert") || !c.positional(last).Is(kotlinsyntax.StringLiteral) && u.labelOf(c.arguments[last]) != "message"
		switch {
		case u.labelOf(c.arguments[0]) == "message", isFirst && c.positional(0).Is(kotlinsyntax.StringLiteral) && !u.isOfKotlinTest(c.name):
			c.arguments = c.arguments[1:]
		case !isFirst, u.isOfKotlinTest(c.name) && operands == 1:
			c.arguments = c.arguments[:last]
		}
	}
	values := u.argumentsOf(c)
	if operands == 1 && len(values) == 1 {
		return u.condition(c, values[0])
	}
	return u.Call(c.name, c.at, nil, values...)
}

func (u *unit) isOfKotlinTest(name string) bool { return isOfKotlinTest(u.File, name) }

// condition asserts one value. Kotlin's == is Java's equals.
func (u *unit) condition(c *call, value *code) *code {
	if value.Is(neutral.Operator) && value.Name == ir.Equal && value.Kid(0) != nil && !value.Kid(1).Is(neutral.Null) && !value.Kid(1).Is(neutral.Number) {
		value = u.Beside(neutral.Call, "equals", value, value.Kids...)
	}
	switch c.name {
	case "assert":
		return u.Call("assertTrue", c.at, nil, value)
	case "assertNotNull", "assertIs": // They return what they are given.
		kept, again := u.keep(value)
		return u.Node(neutral.Block, "", c.at, kept, u.Call("assertNotNull", c.at, nil, again()), again())
	}
	return u.Call(c.name, c.at, nil, value)
}

var assertionsOfLiterals = map[string]string{"assertEquals true": "assertTrue", "assertEquals false": "assertFalse", "assertEquals null": "assertNull", "assertNotEquals null": "assertNotNull"}

func (u *unit) matcher(c *call) *code {
	subject := u.expression(c.receiver)
	if name := equalities[c.name]; name != "" && len(c.arguments) == 1 {
		if simpler := assertionsOfLiterals[name+" "+u.tree.Text(c.positional(0))]; simpler != "" {
			return u.condition(&call{name: simpler, at: c.at}, subject)
		}
		expected := u.Declare(u.temporary(), "", c.at, subject)
		return u.Node(neutral.Block, "", c.at, expected, u.Call(name, c.at, nil, u.expression(c.positional(0)), u.Node(neutral.Name, expected.Name, c.receiver)))
	}
	kept, again := u.keep(subject)
	verb := verbOf(c.name)
	check := u.Call(verb[1]+c.name[len(verb[0]):], c.at, u.Call("assertThat", c.at, nil, again()), u.allArguments(c)...)
	return u.Node(neutral.Block, "", c.at, kept, check, again())
}
