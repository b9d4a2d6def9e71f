package script

import (
	"strings"

	"neuroflake/internal/lang"
	"neuroflake/internal/lang/neutral"
	"neuroflake/internal/lang/syntax"
)

// The classes of the calls that patches, environment variables and global variables become.
const (
	mocks       = "mocks"
	environment = "env"
	globals     = "globals"
)

var (
	globalObjects = lang.NameSet("globalThis global window")
	// builtInGlobals holds those that tests replace, or patch a member of.
	builtInGlobals = lang.NameSet(`fetch Date Math JSON Intl console process performance crypto document navigator location localStorage sessionStorage
		Storage WebSocket XMLHttpRequest setTimeout clearTimeout setInterval clearInterval setImmediate requestAnimationFrame Promise Object Array URL`)
)

func (c *converter) isGlobalObject(n *syntax.Node) bool {
	return isName(n) && globalObjects[c.text(n)] && c.visible[c.text(n)] == nil && !c.declared[c.text(n)]
}

func (c *converter) isEnvironment(n *syntax.Node) bool {
	if from, isImported := c.originOf(n); isImported {
		return from == origin{builtIn + "process", "env"}
	}
	object, name := c.split(n)
	return name == "env" && (c.libraryName(object) == "process" || c.text(object) == "import.meta")
}

// settingsTable returns the class of the table that a member expression names an entry of, or "".
func (c *converter) settingsTable(n *syntax.Node) string {
	switch object, name := c.split(n); {
	case c.isEnvironment(object):
		return environment
	case c.isGlobalObject(object) && !builtInGlobals[name]:
		return globals
	}
	return ""
}

// setShared rewrites an assignment to what the whole process shares, and returns nil for any other.
func (c *converter) setShared(target *syntax.Node, value *neutral.Node, at *syntax.Node) *neutral.Node {
	object, name := c.split(target)
	switch {
	case object == nil:
	case c.settingsTable(target) != "":
		return c.library(c.settingsTable(target), "set", at, c.key(target), value)
	case c.isEnvironment(target):
		return c.library(environment, "replace", at, value)
	case c.File.TestCode && name != "" && (c.isBuiltIn(object) || c.sharedOwner(object) != "" && (value.Is(neutral.Function) || makesMock(value))):
		how := "stub"
		if !value.Is(neutral.Function) && !makesMock(value) && !value.Is(neutral.Null) { // It may well be the original that is put back.
			how = "replace"
		}
		return c.library(mocks, how, at, c.Text(c.sharedOwner(object)+"."+name, target), value)
	}
	return nil
}

// makesMock recognises jest.fn() and its like, with any stubbing after it.
func makesMock(value *neutral.Node) bool {
	for ; value.Is(neutral.Call); value = value.Kid(0) {
		if value.Name == "fn" || value.Name == "stub" {
			return true
		}
	}
	return false
}

func (c *converter) isBuiltIn(object *syntax.Node) bool {
	from, isImported := c.originOf(object)
	name := c.libraryName(object)
	return c.isGlobalObject(object) || isImported && isBuiltIn(from.specifier) && from.member == "" ||
		!isImported && isName(object) && builtInGlobals[name] && !c.declared[name]
}

// sharedOwner names a module, class or built-in object that outlives a test. It returns "" for anything else.
func (c *converter) sharedOwner(object *syntax.Node) string {
	holder, name := c.split(object)
	switch _, isImported := c.originOf(object); {
	case c.isGlobalObject(object):
		return "global"
	case isImported || c.isBuiltIn(object) || builtInGlobals[name] && c.isGlobalObject(holder):
		return c.libraryName(object)
	case name == "prototype":
		return c.libraryName(holder)
	}
	return ""
}

var mockers = lang.NameSet("jest vi vitest")

// mock rewrites a call that patches something or undoes that, so that it names what is patched as text.
func (c *converter) mock(k *invocation) *neutral.Node {
	first, second := k.argument(0), k.argument(1)
	// The mocks on a test's context end with the test, as do Jasmine's.
	context, _ := c.split(k.object)
	endsWithTest := isName(context) && c.text(context) == c.test.parameter || k.name == "spyOn" && k.object == nil && k.owner == ""
	switch {
	case (k.name == "spyOn" || k.name == "stub" || k.name == "replace" && k.owner == "sinon" || k.name == "method" && k.owner == "mock") && second.Is("string"):
		return c.patch(k, c.sharedOwner(first), c.content(second), endsWithTest)
	case k.name == "stubGlobal" && first.Is("string"):
		if builtInGlobals[c.content(first)] {
			return c.library(mocks, "stub", k.at, c.Text("global."+c.content(first), first), c.expression(second))
		}
		return c.library(globals, "set", k.at, c.expression(first), c.expression(second))
	case (k.name == "mock" || k.name == "doMock") && mockers[k.owner], strings.HasSuffix(k.name, "mockModule"), k.name == "module" && k.owner == "mock":
		if from, ok := c.required(first); ok || first.Is("string") {
			if !ok {
				from.specifier = specifierOf(c.content(first))
			}
			return c.library(mocks, "replace", k.at, c.Text(moduleName(from.specifier), first))
		}
	case k.name == "mocked" && mockers[k.owner] && first != nil:
		return c.expression(first)
	case k.name == "route" && len(k.arguments) == 2 && c.test.drivesPage:
		return c.library(mocks, "replace", k.at, c.Text("goto", k.at), c.expression(second))
	case k.name == "defineProperty" && k.owner == "Object" && second.Is("string") && c.isBuiltIn(first): // As often to restore as to patch.
		return c.patch(k, c.sharedOwner(first), c.content(second), true)
	case k.name == "stubEnv" && mockers[k.owner]:
		return c.library(environment, "set", k.at, c.expression(first), c.expression(second))
	case k.object.Is("call_expression") && answers[k.name]:
		return c.answer(k)
	}
	if faked := c.fakeTime(k, endsWithTest); faked != nil {
		return faked
	}
	return c.undoMock(k)
}

// answers holds the calls that give a mock its behaviour. Those with Once in their names are used up.
var answers = lang.NameSet(`mockImplementation mockReturnValue mockResolvedValue mockRejectedValue mockReturnThis returns resolves callsFake callThrough
	mockImplementationOnce mockReturnValueOnce mockResolvedValueOnce mockRejectedValueOnce`)

// answer folds such a call into the patch before it, which stays the handle that restores it.
func (c *converter) answer(k *invocation) *neutral.Node {
	mock := c.receiver(k.object)
	if holder := mock.Kid(0); !mock.Is(neutral.Call) || !holder.Is(neutral.Namespace) || holder.Name != builtIn+mocks {
		return c.Call(k.name, k.at, mock, c.expressions(k.arguments)...)
	}
	if mock.Name == "spyOn" && !strings.HasSuffix(k.name, "Once") {
		mock.Name = "stub"
	}
	mock.Kids = append(mock.Kids, c.expressions(k.arguments)...)
	return mock
}

// fakeTime rewrites a call that replaces the timers or the clock.
func (c *converter) fakeTime(k *invocation, endsWithTest bool) *neutral.Node {
	switch {
	case k.name == "useFakeTimers", k.name == "install" && k.owner == "FakeTimers", k.name == "enable" && k.owner == "timers":
		fake := c.library(mocks, "useFakeTimers", k.at)
		// With options, time may go on by itself, or only some timers are faked.
		if endsWithTest || k.argument(0).Is("object") && c.option(k.argument(0), "now") == nil {
			return fake
		}
		return c.Node(neutral.Block, "", k.at, c.library(timers, "fake", k.at), fake)
	case k.name == "useRealTimers":
		return c.library(timers, "real", k.at)
	case k.name == "install" && (k.owner == "clock" || strings.HasSuffix(c.text(k.object), "clock()")):
		return c.library(mocks, "useFakeTimers", k.at)
	case k.name == "setSystemTime", k.name == "setFixedTime", k.name == "set" && k.owner == "MockDate", k.name == "freeze" && k.owner == "timekeeper":
		return c.library(mocks, "fixClock", k.at)
	}
	return nil
}

func (c *converter) patch(k *invocation, owner, member string, endsWithTest bool) *neutral.Node {
	how := "stub"
	switch {
	case owner == "" || endsWithTest:
		how = "replace"
	case k.name == "spyOn" || k.name == "method" && len(k.arguments) == 2: // It calls the original until it is given an answer.
		how = "spyOn"
	}
	return c.library(mocks, how, k.at, append([]*neutral.Node{c.Text(owner+"."+member, k.at)}, c.expressions(k.arguments[2:])...)...)
}

func (c *converter) undoMock(k *invocation) *neutral.Node {
	switch {
	case k.object == nil || len(k.arguments) > 0:
	case k.name == "mockClear" || k.name == "mockReset" || k.name == "resetHistory" && k.owner != "sinon":
		return c.library(mocks, "clear", k.at, c.receiver(k.object))
	case k.name == "mockRestore" && c.plainPlace(k.object) != nil:
		restore := c.Call(k.name, k.at, c.receiver(k.object))
		if holder, member := c.split(k.object); member != "" && c.sharedOwner(holder) != "" { // As in console.error.mockRestore().
			restore.Kids[0] = c.library(mocks, "spyOn", k.at, c.Text(c.sharedOwner(holder)+"."+member, k.at))
		}
		return c.Node(neutral.Block, "", k.at, c.library(mocks, "clear", k.at, c.receiver(k.object)), restore)
	case k.name == "restore" || k.name == "uninstall" || k.name == "reset" && (k.owner == "mock" || k.owner == "timers"):
		// A sandbox, a clock and a stub share these names, and are seldom typed.
		return c.Node(neutral.Block, "", k.at, c.callOf(k.callee, k.at), c.library(mocks, "restoreAllMocks", k.at), c.library(timers, "real", k.at))
	case k.name == "unstubAllEnvs":
		return c.library(environment, "restore", k.at)
	case k.name == "unstubAllGlobals":
		return c.Node(neutral.Block, "", k.at, c.library(globals, "restore", k.at), c.library(mocks, "restoreAllMocks", k.at))
	}
	return nil
}

var networkStubs = strings.Fields("nock msw fetch-mock @fetch-mock/ jest-fetch-mock vitest-fetch-mock axios-mock-adapter @pollyjs/")

// stubbedNetwork returns the patches of a file that imports a library which answers requests in the network's place.
func (c *converter) stubbedNetwork(at *syntax.Node) (patches []*neutral.Node) {
	isStubbed := false
	for specifier := range c.packages {
		for _, stub := range networkStubs {
			isStubbed = isStubbed || c.File.TestCode && strings.HasPrefix(specifier, stub)
		}
	}
	if isStubbed {
		for _, client := range []string{"fetch", "axios", "http", "https", "got"} {
			patches = append(patches, c.library(mocks, "replace", at, c.Text(client, at)))
		}
	}
	return patches
}
