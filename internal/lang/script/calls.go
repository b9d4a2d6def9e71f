package script

import (
	"slices"
	"strings"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/lang"
	"neuroflake/internal/lang/neutral"
	"neuroflake/internal/lang/syntax"
)

// invocation is a call, taken apart.
type invocation struct {
	at, callee *syntax.Node
	arguments  []*syntax.Node
	// object is nil for a bare name. owner and name are those that a library knows, whatever the file calls them, and empty for a local.
	object      *syntax.Node
	owner, name string
	isAwaited   bool
}

func (k *invocation) argument(i int) *syntax.Node { return nth(k.arguments, i) }

func (c *converter) invocationOf(n *syntax.Node) invocation {
	if !n.Is("call_expression") {
		return invocation{}
	}
	// The grammar reads `await f<T>(x)` as a call of `await f`.
	k := invocation{at: n, callee: settled(n.Child("function")), isAwaited: n == c.awaited || n.Child("function").Is("await_expression")}
	if given := n.Child("arguments"); given.Is("template_string") {
		k.arguments = []*syntax.Node{given}
	} else {
		k.arguments = partsOf(given)
	}
	k.object, k.name = c.split(k.callee)
	switch from, isImported := c.originOf(k.callee); {
	case isImported:
		k.owner, k.name = moduleName(from.specifier), c.libraryName(k.callee)
	case k.object == nil || c.isGlobalObject(k.object):
		k.object, k.name = nil, c.libraryName(k.callee)
	default:
		k.owner = c.libraryName(k.object)
	}
	return k
}

// libraryName returns the last name in an expression, as the library that it may come from spells it. It is "" for a local.
func (c *converter) libraryName(n *syntax.Node) string {
	switch from, isImported := c.originOf(n); {
	case isImported && from.member != "" && from.member != defaultExport:
		return from.member
	case isImported:
		return moduleName(from.specifier)
	case isName(n) && c.visible[c.text(n)] == nil:
		return c.text(n)
	}
	_, name := c.split(n)
	return name
}

func (c *converter) call(n *syntax.Node) *neutral.Node {
	k := c.invocationOf(n)
	converted := c.invoke(k)
	if n.Child("function").Is("await_expression") {
		return c.Node(neutral.Await, "", n, converted)
	}
	return converted
}

func (c *converter) invoke(k invocation) *neutral.Node {
	if k.callee == nil {
		return nil
	}
	if from, ok := c.required(k.at); ok {
		return c.imported(from, k.at)
	}
	if c.File.TestCode {
		for _, rewrite := range [...]func(*invocation) *neutral.Node{c.assertion, c.mock, c.runnerCall} {
			if rewritten := rewrite(&k); rewritten != nil {
				return rewritten
			}
		}
	}
	if rewritten := c.timer(&k); rewritten != nil {
		return rewritten
	}
	if rewritten := c.builtInCall(&k); rewritten != nil {
		return rewritten
	}
	if k.name == "then" && k.isAwaited {
		c.awaited = k.object
	}
	// The receiver is converted first, as it runs.
	call := c.callOf(k.callee, k.at)
	call.Kids = append(call.Kids, c.arguments(k.name, k.arguments)...)
	return call
}

// callOf returns a call of what an expression stands for.
func (c *converter) callOf(callee, at *syntax.Node, arguments ...*neutral.Node) *neutral.Node {
	object, name := c.split(callee)
	switch {
	case callee.Is("super"):
		return c.Call(ir.Constructor, at, c.expression(callee), arguments...)
	case name != "":
		call := c.Call(name, at, c.receiver(object), arguments...)
		if property := callee.Child("property"); property != nil && property.Line > at.Line { // One link of a long chain.
			call.Start, call.Line = property.Start, property.Line
		}
		return call
	}
	function := c.receiver(callee)
	switch function.Kind {
	case neutral.Name:
		return c.Call(function.Name, at, nil, arguments...)
	case neutral.Member:
		return c.Call(function.Name, at, function.Kid(0), arguments...)
	}
	return c.Call(callName, at, function, arguments...)
}

// callName is the method that stands for calling a value or a module.
const callName = "call"

// builtInCall rewrites those of the language's and Node's functions that a row of the library cannot describe as they are written.
func (c *converter) builtInCall(k *invocation) *neutral.Node {
	callback := k.argument(0)
	switch {
	case isFunction(k.callee) && len(k.arguments) == 0 && (k.isAwaited || k.callee.First("async") == nil):
		return c.inPlace(k.callee)
	case k.name == "forEach" && k.object != nil && isFunction(callback) && callback.First("async") == nil && len(parametersOf(callback)) <= 1:
		return c.eachLoop(k.at, c.receiver(k.object), patternOf(nth(parametersOf(callback), 0)), func() *neutral.Node {
			body := callback.Child("body")
			if body.Is("statement_block") {
				return c.Node(neutral.Inline, "", callback, c.block(body))
			}
			return c.block(body)
		})
	case k.name == "forEach" && k.object != nil && isFunction(callback) && callback.First("async") != nil:
		return c.Call(forEachAsync, k.at, c.receiver(k.object), c.lambda(callback))
	case k.object != nil && (strings.HasPrefix(k.name, "toLocale") || k.owner == "Intl") && c.namesFormat(k.name, k.arguments):
		return c.library(formats, k.name, k.at, c.receiver(k.object))
	case k.name == "tmpdir" && k.owner == "os":
		return c.Text("${tmpdir}", k.at)
	case k.name == "assign" && k.owner == "Object" && len(k.arguments) > 1 && c.isEnvironment(callback):
		return c.library(environment, "replace", k.at, c.expressions(k.arguments[1:])...)
	case k.name == "assign" && k.owner == "Object" && len(k.arguments) > 1 && !callback.Is("object"):
		return c.Call("assign", k.at, c.receiver(callback), c.expressions(k.arguments[1:])...)
	}
	return nil
}

// formats is the class of the calls that name all that their output depends on.
const formats = "formats"

// namesFormat reports whether the arguments of a locale's function give the locale and, if it is for dates, the zone.
func (c *converter) namesFormat(function string, arguments []*syntax.Node) bool {
	locale, options := nth(arguments, 0), nth(arguments, 1)
	isForDates := strings.Contains(function, "Date") || strings.Contains(function, "TimeString")
	return locale != nil && !locale.Is("undefined") && (!isForDates || options != nil && (!options.Is("object") || c.option(options, "timeZone") != nil))
}

var runsInBrowser = lang.NameSet("evaluate evaluateHandle evaluateAll $eval $$eval addInitScript evaluateOnNewDocument waitForFunction")

// takesPort holds the functions and classes that open the port which their options name.
var takesPort = lang.NameSet("listen serve Server WebSocketServer")

// arguments converts those of a call. Of an options object it brings out the one value that the analysis must see.
func (c *converter) arguments(callee string, arguments []*syntax.Node) []*neutral.Node {
	converted := make([]*neutral.Node, len(arguments))
	for i, argument := range arguments {
		var port, limit *syntax.Node
		if argument.Is("object") && takesPort[callee] {
			port = c.option(argument, "port")
		} else if argument.Is("object") && waitsUpToLimit(callee) {
			limit = c.option(argument, "timeout")
		}
		switch {
		case runsInBrowser[callee] && isFunction(argument) && c.File.TestCode: // It shares nothing with the test's process.
			converted[i] = c.Node(neutral.Function, "", argument, c.Node(neutral.Block, "", argument))
		case port != nil:
			converted[i] = c.expression(port)
		case limit != nil:
			converted[i] = c.library(timers, "timeout", limit, c.expression(limit))
		default:
			converted[i] = c.expression(argument)
		}
	}
	return converted
}

var limitedActions = strings.Fields("poll toPass goto click")

func waitsUpToLimit(callee string) bool {
	return strings.HasPrefix(callee, "waitFor") || callee == "waitUntil" || isAsyncQuery(callee) || slices.Contains(limitedActions, callee)
}

var queries = lang.NameSet("Role Text LabelText PlaceholderText AltText Title DisplayValue TestId")

// isAsyncQuery recognises those of Testing Library that poll.
func isAsyncQuery(name string) bool {
	verb, by, found := strings.Cut(name, "By")
	return found && (verb == "find" || verb == "findAll") && queries[by]
}

// runnerCall rewrites what a running test asks of its runner.
func (c *converter) runnerCall(k *invocation) *neutral.Node {
	callback := k.argument(len(k.arguments) - 1)
	onContext := isName(k.object) && c.text(k.object) == c.test.parameter
	switch {
	case k.name == "onTestFinished", k.name == "registerCleanupTask", onContext && (k.name == "after" || k.name == "teardown"):
		return c.Node(neutral.Defer, "", k.at, c.Node(neutral.Block, "", k.at, c.inPlace(k.argument(0))))
	case isFunction(callback) && (k.name == "step" && k.owner == "test" || k.name == "act" || k.name == "isolateModules"):
		return c.Node(neutral.Block, "", k.at, c.library("runner", k.name, k.at), c.inPlace(callback))
	case k.object == nil && hooks[k.name] != "" && isFunction(callback) && !c.declared[k.name]: // See hookGroup.
		return c.Node(neutral.Null, "", k.at)
	case marksTest[k.name] && (k.object.Is("this") || k.owner == "test" || k.owner == "jest"):
		return c.Node(neutral.Null, "", k.at)
	}
	return nil
}

// marksTest holds the calls with which people mark a test that they know to be flaky. Such a mark must not change its score.
var marksTest = lang.NameSet("retries retryTimes slow fixme")
