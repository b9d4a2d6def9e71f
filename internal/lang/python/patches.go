package python

import (
	"strings"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/state"
	"neuroflake/internal/lang"
	"neuroflake/internal/lang/neutral"
	"neuroflake/internal/lang/syntax"
)

// Every way of patching is spelled as one of these functions of the module mock, with the name of what it replaces.
const (
	preparesPatch = "patch"   // Its result must be started and stopped.
	patchesAtOnce = "replace" // It lasts until the old value is put back.
	patchesInTest = "patched" // The framework or a with statement ends it.
)

var mockClasses = lang.NameSet("Mock MagicMock AsyncMock NonCallableMock NonCallableMagicMock")

func (c *converter) newMock(at *syntax.Node, arguments ...*node) *node {
	return c.Node(neutral.New, ir.Imported("mock")+".Mock", at, arguments...)
}

// patcherOf returns "patch", "object", "dict" or "multiple" for a call of unittest.mock or pytest-mock, and else "".
// isUndone is set for the latter, which undoes its patches by itself.
func (c *converter) patcherOf(call *invocation) (kind string, isUndone bool) {
	function := call.function
	if kind = c.lastName(function); kind == "object" || kind == "dict" || kind == "multiple" {
		function = function.Child("object")
	}
	if !call.at.Is("call") || c.lastName(function) != "patch" {
		return "", false
	}
	switch owner := c.text(function.Child("object")); {
	case owner == "mocker" || strings.HasSuffix(owner, "_mocker") || strings.HasSuffix(owner, ".mocker"):
		return kind, true
	case function.Is("identifier") || strings.HasSuffix(c.qualified(function), "mock.patch"):
		return kind, false
	}
	return "", false
}

// injectsMock reports whether a decorator passes the function a mock as one more argument.
func (c *converter) injectsMock(call *invocation) bool {
	kind, _ := c.patcherOf(call)
	return kind == "patch" && c.argument(call, 1, "new") == nil || kind == "object" && c.argument(call, 2, "new") == nil
}

// patch converts a call of a patcher, and returns nil for any other. isScoped says that it is a decorator or a context manager.
func (c *converter) patch(call *invocation, isScoped bool) *node {
	kind, isUndone := c.patcherOf(call)
	first, names := c.argument(call, 0, "target"), 1
	var target string
	switch kind {
	case "":
		return nil
	case "object":
		target, names = c.memberTarget(first, c.literal(c.argument(call, 1, "attribute"))), 2
		isUndone = isUndone || c.dotted(first) == "" // The object is the test's own.
	case "patch":
		target = c.lastText(first)
	default:
		target = c.tableTarget(first)
	}
	rest := invocation{at: call.at, positional: call.positional[min(names, len(call.positional)):], keywords: call.keywords}
	if isScoped || isUndone {
		return c.block(call.at, c.patched(target, call.at), c.newMock(call.at, c.arguments(&rest, "")...))
	}
	return c.libraryCall("mock", preparesPatch, call.at, append([]*node{c.Text(target, call.at)}, c.arguments(&rest, "")...)...)
}

func (c *converter) patched(target string, at *syntax.Node) *node {
	if target == "" {
		target = "?"
	}
	return c.libraryCall("mock", patchesInTest, at, c.Text(target, at))
}

// lastText returns the end of a name that may be put together from parts. If its last part is computed, it names the whole of what holds that.
func (c *converter) lastText(n *syntax.Node) (text string) {
	n.Walk(func(part *syntax.Node) bool {
		if part.Is("string_content") {
			text = c.text(part)
		}
		return true
	})
	if dot := strings.LastIndexByte(text, '.'); dot > 0 && (dot == len(text)-1 || strings.ContainsAny(text[dot:], "{%")) {
		return text[:dot]
	}
	return text
}

// memberTarget names the whole object if the member's name is computed.
func (c *converter) memberTarget(object *syntax.Node, name string) string {
	if name == "" {
		return c.lastName(object)
	}
	return c.lastName(object) + "." + name
}

func (c *converter) tableTarget(table *syntax.Node) string {
	name := c.lastName(table)
	if table.Is("string") {
		name = ir.SimpleName(c.lastText(table))
	}
	if name == "environ" {
		return environment
	}
	return name
}

// patchCall converts a call of a patcher or of monkeypatch, and returns nil for any other.
func (c *converter) patchCall(call *invocation, name string) *node {
	at, first, second := call.at, c.argument(call, 0, "name"), c.argument(call, 1, "")
	var target string
	switch {
	case name == "reload" && first != nil:
		target = c.lastName(first)
	case c.stubsNetwork(call.function):
		return c.block(at, c.stubbedNetwork(at), c.newMock(at))
	case !call.function.Is("attribute"):
		return c.patch(call, false)
	case name == "setenv" || name == "delenv":
		if target = c.literal(first); target == "" || strings.Contains(target, ".") {
			target = environment
		}
	case name == "setattr" || name == "delattr":
		if target = c.lastText(first); !first.Is("string") {
			target = c.memberTarget(first, c.literal(second))
		}
	case name == "setitem" || name == "delitem":
		target = c.tableTarget(first)
	case name == "chdir" && first == nil:
		return c.libraryCall("os", name, at, c.expression(call.receiver()))
	case name == "chdir" && c.qualified(call.function) != "os.chdir", name == "isolated_filesystem", name == "as_cwd":
		target = state.WorkingFolder
	case (name == "enterContext" || name == "enter_context" || name == "enterClassContext") && first != nil:
		entered := invocationOf(first)
		return c.patch(&entered, true)
	default:
		return c.patch(call, false)
	}
	return c.block(at, append(c.expressions(call.positional[min(1, len(call.positional)):]), c.patched(target, at))...)
}

// patchByAssignment returns the patch that a test starts by setting a member of what it imports to a
// double, or the end of that patch when it sets the member to a value that it has kept. Otherwise it returns nil.
func (c *converter) patchByAssignment(target, value *syntax.Node) *node {
	if c.scope == nil || !c.File.TestCode || !target.Is("attribute") || c.dotted(target) == "" {
		return nil
	}
	name := c.Text(c.memberTarget(target.Child("object"), c.lastName(target)), target)
	switch {
	case value.Is("lambda"), value.Is("call") && mockClasses[c.lastName(value.Child("function"))], c.scope.functions[c.text(value)] != nil:
		return c.libraryCall("mock", patchesAtOnce, target, name)
	case value.Is("identifier") || value.Is("attribute"):
		return c.Call("stop", target, c.libraryCall("mock", preparesPatch, target, name))
	}
	return nil
}
