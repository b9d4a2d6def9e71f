package script

import (
	"slices"
	"strings"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/lang"
	"neuroflake/internal/lang/neutral"
	"neuroflake/internal/lang/syntax"
)

// Every library's assertion becomes one call that is given the subject and what is expected of it, as in assertion.toBe(a, b).
// One that returns a promise has the class eventually, and a negated one a name like notToBe.
const (
	assertion  = "assertion"
	eventually = "eventually"
	// orderedType is given to each subject, since the language fixes the order of arrays, objects, maps and sets.
	orderedType = "ordered"
)

func isAssertionName(name string) bool {
	return name == "expect" || name == "assert" || name == "should"
}

// contextAssertions holds those that AVA and tap put on a test's context.
var contextAssertions = lang.NameSet(`ok notOk true false truthy falsy is not equal notEqual same notSame strictSame strictEqual deepEqual notDeepEqual
	like match error throws throwsAsync rejects fail`)

// takesOneValue holds the assertions whose second argument is a message.
var takesOneValue = lang.NameSet(`ok notOk true false truthy falsy fail error ifError exists notExists isOk isNotOk isTrue isFalse isNull isNotNull
	isUndefined isDefined isEmpty isNotEmpty isArray isString isNumber isObject isFunction doesNotThrow doesNotReject`)

var promisedAssertions = lang.NameSet("rejects doesNotReject throwsAsync isRejected isFulfilled")

func (c *converter) assertion(k *invocation) *neutral.Node {
	name := k.name
	switch {
	case name == "assert" || k.owner == "assert" && name == "strict":
		name = "ok"
	case k.owner == "assert" && name != "", k.owner == "strict":
	case contextAssertions[name] && isName(k.object) && c.text(k.object) == c.test.parameter:
	default:
		return c.fluentAssertion(k.at)
	}
	values := 2
	if takesOneValue[name] {
		values = 1
	} else if name == "closeTo" || name == "approximately" {
		values = 3
	}
	class, arguments := assertion, c.expressions(k.arguments[:min(values, len(k.arguments))])
	if promisedAssertions[name] {
		class = eventually
	}
	if len(arguments) > 0 {
		arguments[0] = c.subject(k.at, arguments[0])
	}
	return c.library(class, name, k.at, arguments...)
}

func (c *converter) subject(at *syntax.Node, value *neutral.Node) *neutral.Node {
	subject := c.Node(neutral.Cast, "", at, value)
	subject.Type = orderedType
	return subject
}

// chain is a fluent assertion, such as expect(a).not.toBe(b) or a.should.equal(b).
type chain struct {
	subject *syntax.Node
	// poll is the call expect.poll, if that begins it.
	poll      *invocation
	matcher   string
	arguments []*syntax.Node
	steps     []string
}

// maxChain is a judgement, above Chai's wordiest. It keeps the look at each link of another long chain short.
const maxChain = 16

func (c *converter) chainOf(n *syntax.Node) (found chain, ok bool) {
	for range maxChain {
		if n.Is("call_expression") {
			k := c.invocationOf(n)
			if isRoot := k.name == "expect" && (k.object == nil || k.owner == "chai" || c.text(k.object) == c.test.parameter) ||
				k.owner == "expect" && (k.name == "soft" || k.name == "poll" || k.name == "element"); isRoot {
				if found.subject = k.argument(0); k.name == "poll" {
					found.poll = &k
				}
				return found, found.matcher != ""
			}
			if n = k.callee; found.matcher == "" {
				found.arguments = k.arguments
			}
		}
		object, step := c.split(n)
		switch {
		case step == "":
			return chain{}, false
		case step == "should":
			found.subject = object
			return found, found.matcher != ""
		case step == "then" || step == "catch" || step == "finally":
			return chain{}, false
		case found.matcher == "":
			found.matcher = step
		}
		found.steps, n = append(found.steps, step), object
	}
	return chain{}, false
}

var (
	promiseSteps = lang.NameSet("resolves rejects eventually fulfilled rejected rejectedWith")
	// retriedMatchers holds those of Playwright that poll. jest-dom has some of the names, and checks at once.
	retriedMatchers = lang.NameSet(`toBeAttached toBeChecked toBeDisabled toBeEditable toBeEmpty toBeEnabled toBeFocused toBeHidden toBeInViewport
		toBeVisible toContainText toContainClass toHaveAttribute toHaveClass toHaveCount toHaveCSS toHaveId toHaveJSProperty toHaveRole toHaveScreenshot
		toHaveText toHaveValue toHaveValues toHaveTitle toHaveURL toHaveAccessibleName toMatchAriaSnapshot toBeOK toPass`)
	callCounts = map[string]string{"toHaveBeenCalledOnce": "1", "calledOnce": "1", "calledTwice": "2", "calledThrice": "3"}
)

func (c *converter) fluentAssertion(n *syntax.Node) *neutral.Node {
	if !c.File.TestCode {
		return nil
	}
	isAwaited := n == c.awaited
	found, ok := c.chainOf(n)
	if !ok {
		return nil
	}
	name, class, subject := found.matcher, assertion, c.expression(found.subject)
	isNegated, retries := slices.Contains(found.steps, "not"), retriedMatchers[name] && (c.test.drivesPage || c.packages[playwrightPackage])
	var expected []*neutral.Node
	switch {
	case found.poll != nil:
		class, subject = eventually, c.library(timers, "poll", n, append(c.arguments("poll", found.poll.arguments[min(1, len(found.poll.arguments)):]), subject)...)
	case retries:
		class, subject = eventually, c.library(timers, "poll", n, subject)
	case slices.ContainsFunc(found.steps, func(step string) bool { return promiseSteps[step] }):
		class, subject = eventually, c.Node(neutral.Await, "", n, subject)
	case isAwaited && !isKnownMatcher(name): // The project's own, which waits for something.
		subject = c.library(timers, "settle", n, subject)
	}
	if retries {
		expected = c.arguments("poll", found.arguments)
	} else {
		expected = c.expressions(found.arguments)
	}
	if count := callCounts[name]; count != "" {
		expected = []*neutral.Node{c.Number(count, n)}
	} else if len(expected) > 1 && strings.HasSuffix(name, "With") {
		expected = []*neutral.Node{c.Node(neutral.Operator, objectOperator, n, expected...)}
	} else if len(expected) > 1 && words.RelationOf(name) == ir.Same { // Chai takes a message there.
		expected = expected[:1]
	}
	if len(expected) == 1 && !isNegated && expectsNone(expected[0]) && noneMatchers[name] != "" {
		name = noneMatchers[name]
	}
	if isNegated {
		name = "not" + strings.ToUpper(name[:1]) + name[1:]
	}
	return c.library(class, name, n, append([]*neutral.Node{c.subject(n, subject)}, expected...)...)
}

// noneMatchers renames those that are given zero or an empty list, which is how a test checks that nothing has happened.
var noneMatchers = lang.ByName(map[string]string{
	"notToHaveBeenCalled": "toHaveBeenCalledTimes toBeCalledTimes callCount",
	"toBeNone":            "toBe toEqual toStrictEqual toHaveLength equal eql length lengthOf",
})

func expectsNone(expected *neutral.Node) bool {
	return expected.Is(neutral.Number) && expected.Name == "0" || expected.Is(neutral.Operator) && expected.Name == ir.List && len(expected.Kids) == 0
}

func isKnownMatcher(name string) bool {
	return strings.HasPrefix(name, "toBe") || strings.HasPrefix(name, "toHave") || !strings.HasPrefix(name, "to") || words.RelationOf(name) != ir.Unrelated
}
