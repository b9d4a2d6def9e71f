package script

import (
	"neuroflake/internal/lang"
	"neuroflake/internal/lang/neutral"
	"neuroflake/internal/lang/syntax"
)

// timers is the class of the calls that sleeps, ticks and time limits become.
const timers = "timers"

// sleepNames holds what people call a function that returns a timer's promise.
var sleepNames = lang.NameSet("sleep delay wait pause snooze waitMs sleepMs waitFor setTimeoutAsync setTimeoutPromise")

// timer rewrites a call that sleeps or sets a timer.
func (c *converter) timer(k *invocation) *neutral.Node {
	first := k.argument(0)
	switch {
	case k.name == "setTimeout" && k.owner == promisedTimers, c.callsSleeper(k):
		return c.pause(k.at, first)
	case k.name != "setTimeout" || k.object != nil || first == nil:
		return nil
	}
	length := k.argument(1)
	switch {
	case c.isInstant(length):
		return c.library(timers, "setImmediate", k.at, c.expression(first))
	case c.File.TestCode && c.test.parameter != "" && c.mentions(first, isAssertionName) && c.mentions(first, c.isContextName):
		// The test goes on in the callback, and ends there.
		return c.Node(neutral.Block, "", k.at, c.library(timers, "setTimeout", k.at, c.expression(length)), c.inPlace(first))
	case !c.mentions(first, isAssertionName) && c.mentions(first, isFailureName):
		return c.later(k.at, c.library(timers, "timeout", k.at, c.expression(length)), c.inPlace(first))
	}
	return c.later(k.at, c.library(timers, "setTimeout", k.at, c.expression(length)), c.inPlace(first))
}

func isFailureName(name string) bool { return name == "Error" || name == "fail" }

func (c *converter) isContextName(name string) bool { return name == c.test.parameter }

// mentions reports whether some code holds a name that passes a test.
func (c *converter) mentions(code *syntax.Node, wanted func(string) bool) (found bool) {
	code.Walk(func(n *syntax.Node) bool {
		found = found || (n.Kind == "identifier" || n.Kind == "property_identifier") && wanted(c.text(n))
		return !found
	})
	return found
}

// later returns a timer whose statements run beside the code that follows it.
func (c *converter) later(at *syntax.Node, statements ...*neutral.Node) *neutral.Node {
	return c.library(timers, "schedule", at, c.Node(neutral.Function, "", at, c.Node(neutral.Block, "", at, statements...)))
}

// isInstant recognises a delay that only lets the event loop turn.
func (c *converter) isInstant(length *syntax.Node) bool {
	return length == nil || c.text(length) == "0" || c.text(length) == "1"
}

// pause converts a timer's promise. It is a sleep only where it is waited for, and else stands for slow work or a time limit.
func (c *converter) pause(at, length *syntax.Node) *neutral.Node {
	isAwaited := at == c.awaited
	if c.isInstant(length) {
		return c.library(timers, "tick", at)
	}
	sleep := c.library(timers, "setTimeout", at, c.expression(length))
	if isAwaited {
		return sleep
	}
	return c.later(at, sleep)
}

func (c *converter) callsSleeper(k *invocation) bool {
	if isName(k.callee) {
		if known := c.visible[c.text(k.callee)]; known != nil && known.from == nil {
			return known.sleeps
		} else if c.declared[k.name] {
			return c.sleepers[k.name]
		}
	}
	// Another file's function is known only by its name.
	length := k.argument(0)
	return c.File.TestCode && sleepNames[k.name] && len(k.arguments) == 1 && (k.isAwaited || k.object == nil) &&
		(length.Is("number") || k.isAwaited && k.name != "wait" && k.name != "waitFor" && !isFunction(length) && !isText(length))
}

// onlySleeps recognises a function that returns a timer's promise for the time that it is given.
func (c *converter) onlySleeps(function *syntax.Node) bool {
	if k := c.invocationOf(function); k.name == "promisify" {
		return c.text(k.argument(0)) == "setTimeout"
	}
	if !isFunction(function) && !isFunctionDeclaration(function) {
		return false
	}
	parameters, length := parametersOf(function), c.sleepIn(onlyExpression(function))
	return len(parameters) == 1 && isName(length) && c.text(length) == c.text(patternOf(parameters[0]))
}

// onlyExpression returns the one expression in a function's body, or nil.
func onlyExpression(function *syntax.Node) *syntax.Node {
	body := function.Child("body")
	if !body.Is("statement_block") {
		return settled(body)
	}
	if statements := partsOf(body); len(statements) == 1 && (statements[0].Is("return_statement") || statements[0].Is("expression_statement")) {
		return settled(statements[0].Operand())
	}
	return nil
}

// sleepIn returns the time in new Promise(resolve => setTimeout(resolve, time)), or nil for any other expression.
func (c *converter) sleepIn(n *syntax.Node) *syntax.Node {
	executor := bare(n.Child("arguments").Operand())
	if !n.Is("new_expression") || c.text(n.Child("constructor")) != "Promise" || !isFunction(executor) {
		return nil
	}
	k, resolve := c.invocationOf(onlyExpression(executor)), patternOf(nth(parametersOf(executor), 0))
	callback := k.argument(0)
	if isFunction(callback) {
		inner := c.invocationOf(onlyExpression(callback))
		if given := inner.argument(0); given == nil || len(given.Children) == 0 {
			callback = inner.callee
		}
	}
	if k.name != "setTimeout" || resolve == nil || c.text(callback) != c.text(resolve) {
		return nil
	}
	return k.argument(1)
}
