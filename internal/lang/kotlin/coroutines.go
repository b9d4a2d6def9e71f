package kotlin

import (
	"strings"

	"neuroflake/internal/lang"
	"neuroflake/internal/lang/neutral"
)

// clock says whether a delay takes real time, and threads where a launch runs.
type coroutineContext struct {
	clock     clock
	onThreads bool
	// expectsTimeout is set where what withTimeout throws is caught.
	expectsTimeout bool
	// children is set, in a scope that waits for its coroutines, once one of them has been launched on another thread.
	children *bool
}

type clock uint8

const (
	unknownClock clock = iota // As in a suspending helper.
	realClock
	virtualClock
)

var (
	virtualBuilders = lang.NameSet("runTest runBlockingTest runBlockingTestOnTestScope")
	scopeBuilders   = lang.NameSet("runBlocking withContext coroutineScope supervisorScope")
	threadPools     = lang.NameSet("newSingleThreadContext newFixedThreadPoolContext")
	// ownMainScopes holds Android's scopes that run on Dispatchers.Main.
	ownMainScopes = lang.NameSet("viewModelScope lifecycleScope")
)

// The classes under which library.csv describes coroutines: those on other threads, and those that take turns on the caller's.
const (
	onThreads   = "Dispatchers"
	takingTurns = "TestScope"
)

// hasThreads reports whether an expression gives a dispatcher, or a scope, that runs coroutines on threads of its own.
func (u *unit) hasThreads(n *node) bool {
	switch {
	case n.Is("simple_identifier"):
		if v := u.local(u.name(n)); v != nil {
			return v.onThreads
		}
		return u.name(n) == "GlobalScope" || u.properties[u.name(n)].onThreads
	case n.Is("navigation_expression"):
		name := u.name(lastChild(lastChild(n)))
		return (name == "Default" || name == "IO") && u.className(firstChild(n)) == "Dispatchers"
	case n.Is("additive_expression"):
		return u.hasThreads(lastChild(n)) || u.hasThreads(firstChild(n))
	case !n.Is("call_expression"):
		return false
	}
	switch c := u.readCall(n); c.name {
	case "CoroutineScope": // Without a dispatcher, it has the default one.
		return u.hasThreads(c.positional(0)) || strings.HasSuffix(u.readCall(c.positional(0)).name, "Job")
	case "limitedParallelism":
		return u.hasThreads(c.receiver)
	case "asCoroutineDispatcher":
		return u.className(u.readCall(c.receiver).receiver) == "Executors"
	default:
		return threadPools[c.name]
	}
}

func (u *unit) concurrency(c *call) (*code, bool) {
	switch {
	case c.name == "delay" && c.receiver == nil && len(c.arguments) == 1:
		return u.Call(c.name, c.at, u.timekeeper(c), u.argumentsOf(c)...), true
	case (c.name == "setMain" || c.name == "resetMain") && u.className(c.receiver) == "Dispatchers":
		return u.Call(c.name, c.at, u.expression(c.receiver), append([]*code{u.Text("Main", c.at)}, u.argumentsOf(c)...)...), true
	case c.lambda == nil:
		return nil, false
	case c.name == "launch" || c.name == "async":
		return u.launch(c), true
	case virtualBuilders[c.name], c.receiver == nil && scopeBuilders[c.name]:
		return u.coroutineScope(c), true
	case c.receiver == nil && strings.HasPrefix(c.name, "withTimeout") && len(c.arguments) == 1:
		result := u.Declare(u.temporary(), "", c.at, u.spliceCall(c))
		header := &node{Start: c.at.Start, Line: c.at.Line, End: c.lambda.Start, EndLine: c.lambda.Line}
		return u.Node(neutral.Block, "", c.whole, result, u.Call(c.name, header, u.timekeeper(c), u.argumentsOf(c)...), u.Node(neutral.Name, result.Name, c.at)), true
	case c.name == "thread" && c.receiver == nil:
		thread := u.Node(neutral.New, "Thread", c.at, u.lambda(c.lambda, false))
		if u.tree.Text(u.named(c, "start")) == "false" {
			return thread, true
		}
		return u.Call("start", c.at, thread), true
	}
	return nil, false
}

// timekeeper returns the receiver that makes a delay or a time limit harmless, or nil for one that can fail a test.
func (u *unit) timekeeper(c *call) *code {
	if u.context.clock == virtualClock || u.context.clock == unknownClock && u.usesVirtualTime || u.context.expectsTimeout && c.name != "delay" {
		return u.Node(neutral.Name, takingTurns, c.at)
	}
	return nil
}

// coroutineScope spells a builder that suspends or blocks until its lambda, and all that it has launched, are done.
func (u *unit) coroutineScope(c *call) *code {
	defer u.close(u.open())
	outer, children := u.context, false
	defer func() { u.context = outer }()
	u.context.children = &children
	switch context := c.positional(0); {
	case virtualBuilders[c.name]:
		u.context.clock, u.context.onThreads = virtualClock, false
	case u.hasThreads(context):
		u.context.clock, u.context.onThreads = realClock, true
	case c.name == "runBlocking" && context == nil:
		u.context.clock, u.context.onThreads = realClock, false
	case context != nil: // It may be any dispatcher.
		u.context.onThreads = false
	}
	body := u.spliceCall(c, u.effectsOf(c.at, u.argumentsOf(c)...))
	if !children {
		return body
	}
	result := u.Declare(u.temporary(), "", c.at, body)
	return u.Node(neutral.Block, "", c.whole, result, u.Call("joinAll", lastChild(c.lambda), nil), u.Node(neutral.Name, result.Name, c.at))
}

func (u *unit) launch(c *call) *code {
	outer, context := u.context, c.positional(0)
	if u.labelOf(firstOf(c.arguments)) == "start" {
		context = nil
	}
	isChild := c.receiver == nil || c.receiver.Is("this_expression")
	isReal := u.hasThreads(context) || context == nil && (u.hasThreads(c.receiver) || isChild && outer.onThreads)
	first := u.effectsOf(c.at, u.argumentsOf(c)...)
	var scope *code
	switch u.context.children = nil; {
	case isReal:
		u.context.clock, u.context.onThreads = realClock, true
		if scope = u.Node(neutral.Name, onThreads, c.at); u.className(c.receiver) == "GlobalScope" {
			scope.Name = "GlobalScope"
		}
		if isChild && outer.children != nil {
			*outer.children = true
		}
	case outer.clock == virtualClock || isChild && context == nil && outer.clock == realClock || u.usesVirtualTime && u.File.TestCode:
		scope = u.Node(neutral.Name, takingTurns, c.at)
	case ownMainScopes[u.name(c.receiver)] && context == nil:
		scope = u.mainDispatcher(c.at)
	default:
		scope = u.receiverOf(c.receiver, c.name, c.at)
	}
	launch := u.Call(c.name, c.at, scope, u.lambda(c.lambda, false))
	if u.context = outer; first == nil {
		return launch
	}
	return u.Node(neutral.Block, "", c.whole, first, launch)
}

func firstOf(nodes []*node) *node {
	if len(nodes) == 0 {
		return nil
	}
	return nodes[0]
}

// mainDispatcher spells a use of Dispatchers.Main, which on a plain JVM throws unless a test has set it.
func (u *unit) mainDispatcher(at *node) *code {
	return u.Call("checkNotNull", at, nil, u.Call("getMain", at, u.Node(neutral.Name, "Dispatchers", at), u.Text("Main", at)))
}
