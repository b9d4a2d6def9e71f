package python

import (
	"slices"
	"strings"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/lang"
	"neuroflake/internal/lang/neutral"
	"neuroflake/internal/lang/syntax"
)

var (
	// takesCoroutine holds the calls that run a coroutine beside their caller.
	takesCoroutine = lang.NameSet("create_task ensure_future run_coroutine_threadsafe")
	// taskPositions says which argument of a call is a function that runs elsewhere. Those after it are its own.
	taskPositions = lang.ByName(map[int]string{
		0: "submit start_soon call_soon call_soon_threadsafe apply_async spawn to_thread start_new_thread",
		1: "Timer call_later callLater run_in_executor",
	})
	takesAddress = lang.NameSet(`bind connect connect_ex create_connection create_server
		HTTPServer ThreadingHTTPServer TCPServer ThreadingTCPServer UDPServer`)
	// specialMethods holds those that built-in functions run.
	specialMethods = map[string]string{"len": "__len__", "str": "__str__", "repr": "__repr__"}
	finalisers     = lang.NameSet("addCleanup addAsyncCleanup addClassCleanup addModuleCleanup addfinalizer")
)

// undone begins the name of a call that gives a setting a value which troubles no other test.
const undone = "undo_"

func (c *converter) call(n *syntax.Node) *node {
	call := invocationOf(n)
	name := c.lastName(call.function)
	for _, special := range []func(*invocation, string) *node{c.assertionCall, c.patchCall, c.frameworkCall, c.builtinCall} {
		if converted := special(&call, name); converted != nil {
			return converted
		}
	}
	if body := c.inPlace(call.function); body != nil {
		return body
	}
	return c.callOf(call.function, n, c.arguments(&call, name)...)
}

// callOf calls what an expression refers to.
func (c *converter) callOf(function, at *syntax.Node, arguments ...*node) *node {
	object, dotted := function.Child("object"), c.dotted(function)
	switch {
	case isClassName(c.lastName(function)) && dotted != "":
		return c.Node(neutral.New, dotted, at, arguments...)
	case function.Is("identifier") && c.isReceiver(function) && c.scopeOf(c.text(function)).isClass:
		return c.Node(neutral.New, c.class.Name, at, arguments...)
	case function.Is("identifier") && !c.isReceiver(function) && c.aliases[c.text(function)] == "":
		return c.Call(memberName(c.text(function)), at, nil, arguments...)
	case !function.Is("attribute"):
		return c.Call("call", at, c.expression(function), arguments...)
	}
	receiver, name := c.expression(object), memberName(c.text(function.Child("attribute")))
	if len(arguments) > 0 && arguments[0].Is(neutral.This) && c.class.Extends != "" && c.dotted(object) == c.class.Extends {
		receiver, arguments = c.Node(neutral.Super, "", object), arguments[1:] // As in Base.setUp(self).
	}
	if name == "__init__" {
		name = ir.Constructor
	}
	return c.Call(name, at, receiver, arguments...)
}

func isClassName(name string) bool { return ir.IsCapitalized(strings.TrimLeft(name, "_")) }

func (c *converter) arguments(call *invocation, name string) []*node {
	if converted := c.taskArguments(call, name); converted != nil {
		return converted
	}
	converted := make([]*node, 0, len(call.positional)+len(call.keywords))
	for i, argument := range call.positional {
		switch {
		case argument.Is("tuple") && takesAddress[name]:
			converted = append(converted, c.expressions(parts(argument))...)
		case i == 0 && takesCoroutine[name] && argument.Is("call"):
			converted = append(converted, c.Node(neutral.Function, "", argument, c.expression(argument)))
		case c.qualified(argument) == "os.environ" && name != "dict":
			converted = append(converted, c.Call("copy", argument, c.expression(argument))) // What takes the table reads it.
		case i == 1 && name == "wait_for":
			converted = append(converted, c.libraryCall("", "timeout", argument, c.expression(argument)))
		default:
			converted = append(converted, c.expression(argument))
		}
	}
	for _, argument := range call.keywords {
		keyword, value := c.text(argument.Child("name")), c.expression(argument.Child("value"))
		if keyword == "timeout" && !value.Is(neutral.Null) && !isClassName(name) || keyword == "port" && (name == "run" || name == "serve") {
			value = c.libraryCall("", keyword, argument, value)
		}
		converted = append(converted, c.Node(neutral.Labelled, keyword, argument, value))
	}
	if mode := c.literal(c.argument(call, 1, "mode")); name == "open" && strings.HasPrefix(mode, "a") {
		converted = append(converted, c.Number("true", call.at)) // The analysis takes a last true for appending.
	}
	return converted
}

// taskArguments returns those of a call that is given a function and its arguments, as one function that makes the call, or nil.
func (c *converter) taskArguments(call *invocation, name string) []*node {
	position, takesTask := taskPositions[name]
	switch target := c.argument(call, -1, "target"); {
	case target != nil && (name == "Thread" || name == "Process"):
		return []*node{c.task(target, parts(c.argument(call, -1, "args")))}
	case takesTask && position < len(call.positional):
		return append(c.expressions(call.positional[:position]), c.task(call.positional[position], call.positional[position+1:]))
	}
	return nil
}

func (c *converter) task(function *syntax.Node, arguments []*syntax.Node) *node {
	if function.Is("attribute") || c.dotted(function) != "" {
		return c.Node(neutral.Function, "", function, c.Node(neutral.Return, "", function, c.callOf(function, function, c.expressions(arguments)...)))
	}
	return c.expression(function)
}

// frameworkCall converts the calls that pytest and unittest give a meaning, and returns nil for any other.
func (c *converter) frameworkCall(call *invocation, name string) *node {
	first := c.argument(call, 0, "")
	switch {
	case c.scope == nil:
		if name == "skip" && c.argument(call, -1, "allow_module_level") != nil && slices.ContainsFunc(parts(c.tree.Root), func(statement *syntax.Node) bool { return statement.Operand() == call.at }) {
			c.note(&c.class.Declaration, skipped)
		}
	case finalisers[name] && first != nil:
		return c.Node(neutral.Defer, "", call.at, c.block(call.at, c.runs(first, call.positional[1:], call.at)))
	case name == "getfixturevalue" && c.literal(first) != "" && c.scope.method != nil:
		return c.fixtureValue(c.literal(first), call.at)
	case name == "sleep" && c.text(first) == "0":
		return c.libraryCall("", "switch", call.at) // It only lets other tasks run.
	}
	return nil
}

// runs returns the call of a function that is handed over to be called on the same thread.
func (c *converter) runs(function *syntax.Node, arguments []*syntax.Node, at *syntax.Node) *node {
	if function.Is("lambda") && function.Child("parameters") == nil {
		return c.expression(function.Child("body"))
	}
	if body := c.inPlace(function); body != nil {
		return body
	}
	call := invocation{at: at, function: function, positional: arguments}
	if patch := c.patchCall(&call, c.lastName(function)); patch != nil {
		return patch
	}
	return c.callOf(function, at, c.expressions(arguments)...)
}

// builtinCall converts the built-in functions that stand for syntax, and returns nil for any other.
func (c *converter) builtinCall(call *invocation, name string) *node {
	at, first, attribute := call.at, c.argument(call, 0, ""), c.literal(c.argument(call, 1, ""))
	switch {
	case name == "update" && c.qualified(call.receiver()) == "os.environ":
		return c.updateEnvironment(call)
	case name == "pop" && first.Is("integer") && call.receiver() != nil:
		return c.Call(name, at, c.expression(call.receiver())) // A position names no entry.
	case name == "set_event_loop" && !first.Is("none"), name == "disable" && c.qualified(call.function) == "logging.disable" && (c.lastName(first) == "NOTSET" || c.text(first) == "0"):
		return c.libraryCall(ir.SimpleName(strings.TrimSuffix(c.qualified(call.function), "."+name)), undone+name, at, c.expression(first))
	case !call.function.Is("identifier"):
	case specialMethods[name] != "" && len(call.positional) == 1 && call.keywords == nil && c.dotted(call.function) == name && !first.Is("list_splat"):
		return c.Call(specialMethods[name], at, c.expression(first))
	case name == "super":
		return c.Node(neutral.Super, "", at)
	case name == "type" && first != nil && c.isReceiver(first):
		return c.name(c.class.Name, at)
	case name == "getattr" && attribute != "":
		return c.Node(neutral.Member, attribute, at, c.expression(first))
	case name == "setattr" && attribute != "":
		return c.assign(at, c.Node(neutral.Member, attribute, at, c.expression(first)), c.expression(c.argument(call, 2, "")))
	case name == "cast" && len(call.positional) == 2:
		return c.expression(call.positional[1])
	case name == "set" || name == "frozenset":
		return c.setOf(first, at)
	case name == "dict" || name == "list" && first == nil:
		return c.Node(neutral.New, name, at, c.arguments(call, name)...)
	}
	return nil
}

func (c *converter) setOf(source, at *syntax.Node) *node {
	switch {
	case source == nil:
		return c.Node(neutral.New, "set", at)
	case isSequence(source) && source.Operand() != nil:
		return c.set(parts(source), at)
	case source.Is("call") && c.lastName(source.Child("function")) == "range":
		return c.Node(neutral.New, "dict", at, c.expression(source))
	}
	return c.Node(neutral.New, "set", at, c.expression(source))
}

// updateEnvironment sets each variable that a literal names by itself, or returns nil.
func (c *converter) updateEnvironment(call *invocation) *node {
	var each []*node
	set := func(name *node, entry *syntax.Node) {
		environ := c.Node(neutral.Member, "environ", entry, c.Node(neutral.Namespace, "os", entry))
		each = append(each, c.Call("__setitem__", entry, environ, name, c.expression(entry.Child("value"))))
	}
	for entry := range c.argument(call, 0, "").Parts {
		if entry.Is("pair") {
			set(c.expression(entry.Child("key")), entry)
		}
	}
	for _, entry := range call.keywords {
		set(c.Text(c.text(entry.Child("name")), entry), entry)
	}
	if each == nil {
		return nil
	}
	return c.block(call.at, each...)
}
