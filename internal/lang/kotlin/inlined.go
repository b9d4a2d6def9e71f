package kotlin

import (
	"strings"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/lang"
	"neuroflake/internal/lang/neutral"
)

// The lambdas of many functions run at once, on the caller's thread. They are spelled as the statements that they
// are, since what a test asserts or waits for in a lambda does not count as its own course of events.

// scopeFunction says how a function hands its receiver to its lambda, and what it returns.
type scopeFunction struct{ asThis, returnsReceiver, closes bool }

var (
	scopeFunctions = map[string]scopeFunction{
		"let": {}, "also": {returnsReceiver: true}, "run": {asThis: true}, "with": {asThis: true},
		"apply": {asThis: true, returnsReceiver: true}, "use": {closes: true},
		"test": {asThis: true}, // Turbine's.
	}
	// runsBlock holds the bare functions that do nothing of note but run their lambda.
	runsBlock = lang.NameSet("run assertSoftly withClue assertAll assertDoesNotThrow shouldNotThrowAny turbineScope")
	loops     = lang.NameSet("forEach forEachIndexed")
	// stopwatches gives the clock that each one reads.
	stopwatches = map[string]string{"measureTimeMillis": "currentTimeMillis", "measureNanoTime": "nanoTime", "measureTime": "nanoTime"}
)

func (u *unit) inlined(c *call) (*code, bool) {
	if c.lambda == nil {
		return nil, false
	}
	defer u.close(u.open())
	how, isScoped := scopeFunctions[c.name]
	switch count := len(c.arguments); {
	case isScoped && c.name == "with" && c.receiver == nil && count == 1:
		return u.scoped(c, u.expression(c.positional(0)), how), true
	case isScoped && c.name != "with" && c.receiver != nil && count == 0:
		return u.scoped(c, u.expression(c.receiver), how), true
	case c.name == "apply" && count == 0:
		return u.spliceCall(c), true
	case c.name == "repeat" && c.receiver == nil && count == 1:
		return u.each(c, u.expression(c.positional(0)), nil), true
	case loops[c.name] && c.receiver != nil && count == 0 && !strings.HasPrefix(u.readCall(c.receiver).name, "parallel"):
		return u.each(c, u.expression(c.receiver), nil), true
	case c.name == "map" && c.receiver.Is("parenthesized_expression") && (c.receiver.First("range_expression") != nil || u.readCall(c.receiver.Operand()).name == "until"):
		return u.collect(c, u.expression(c.receiver)), true
	case c.name == "synchronized" || c.name == "withLock":
		return u.spliceCall(c, u.plainCall(c, "synchronized", u.argumentsOf)), true
	case c.receiver == nil && stopwatches[c.name] != "":
		return u.measure(c), true
	case c.receiver == nil && runsBlock[c.name]:
		return u.spliceCall(c), true
	case c.whole == u.testBody || c.receiver == nil && u.File.TestCode && wrapsTest(c.name):
		first := u.plainCall(c, c.name, func(c *call) []*code { return append(u.argumentsOf(c), u.Node(neutral.Function, "", c.lambda, nil)) })
		return u.spliceCall(c, append([]*code{first}, u.lambdaParameters(c.lambda, u.local("it") == nil)...)...), true
	}
	return nil, false
}

// wrapsTest recognises a project's own functions, such as withServer and runUiTest, that set the scene for a test.
func wrapsTest(name string) bool {
	rest, isWith := strings.CutPrefix(name, "with")
	return isWith && ir.IsCapitalized(rest) || strings.HasSuffix(name, "Test") || name == "testApplication"
}

// spliceCall converts a call's lambda as a block.
func (u *unit) spliceCall(c *call, leading ...*code) *code {
	outer := u.splicedLabels
	u.splicedLabels = append(outer[:len(outer):len(outer)][max(len(outer)-maxLabels, 0):], c.label)
	defer func() { u.splicedLabels = outer }()
	return u.splice(c.lambda, leading...)
}

// maxLabels is how many lambdas outwards a return is followed.
const maxLabels = 16

func (u *unit) scoped(c *call, value *code, how scopeFunction) *code {
	held := u.Declare(u.temporary(), "", c.at, value)
	again := func() *code { return u.Node(neutral.Name, held.Name, c.at) }
	var leading []*code
	if how.asThis {
		u.receivers = append(u.receivers, receiver{held.Name, c.label})
	} else if parameters := u.lambdaParameters(c.lambda, true); len(parameters) == 1 {
		parameters[0].Kids[0], leading = again(), parameters
	} else {
		leading = []*code{u.Node(neutral.Unpack, "", c.at, append([]*code{again()}, parameters...)...)}
	}
	body := u.spliceCall(c, leading...)
	if how.closes {
		body = u.Node(neutral.Try, "", c.whole, body, u.Call("close", lastChild(c.lambda), again()))
	}
	if c.isSafe {
		body = u.Node(neutral.If, "", c.whole, u.Node(neutral.Operator, "!=", c.at, again(), u.Node(neutral.Null, "", c.at)), body)
	}
	if how.returnsReceiver {
		return u.Node(neutral.Block, "", c.whole, held, body, again())
	}
	return u.Node(neutral.Block, "", c.whole, held, body)
}

// each spells a call as a loop. use, if given, takes the lambda's result.
func (u *unit) each(c *call, source *code, use func(result *code) *code) *code {
	defer u.close(u.open())
	elements := u.lambdaParameters(c.lambda, true)
	if strings.HasSuffix(c.name, "Indexed") && len(elements) > 1 {
		elements[0], elements[1] = elements[1], elements[0]
	}
	body := u.spliceCall(c)
	if use != nil {
		body = use(body)
	}
	return u.Node(neutral.Each, "", c.whole, append([]*code{source, body}, elements...)...)
}

// collect spells List(n) { } and its like as a loop that fills a list.
func (u *unit) collect(c *call, source *code) *code {
	list := u.Declare(u.temporary(), "", c.at, u.Node(neutral.New, "ArrayList", c.at))
	again := func() *code { return u.Node(neutral.Name, list.Name, c.at) }
	loop := u.each(c, source, func(result *code) *code { return u.Call("add", c.at, again(), result) })
	return u.Node(neutral.Block, "", c.whole, list, loop, again())
}

func (u *unit) measure(c *call) *code {
	now := func(at *node) *code { return u.Call(stopwatches[c.name], at, u.Node(neutral.Name, "System", at)) }
	start := u.Declare(u.temporary(), "", c.at, now(firstIdentifier(c.whole)))
	return u.Node(neutral.Block, "", c.whole, start, u.spliceCall(c), u.Node(neutral.Operator, ir.Minus, c.at, now(c.at), u.Node(neutral.Name, start.Name, c.at)))
}
