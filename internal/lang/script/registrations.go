package script

import (
	"neuroflake/internal/lang"
	"neuroflake/internal/lang/syntax"
)

// role is what a call of the runner declares. Those of hooks are also the annotations of their methods.
type role string

const (
	aSuite     role = "describe"
	aTest      role = "test"
	beforeAll  role = "beforeAll"
	beforeEach role = "beforeEach"
	afterEach  role = "afterEach"
	afterAll   role = "afterAll"
)

// mode holds the modifiers of a test or a suite.
type mode uint8

const (
	skipped mode = 1 << iota
	focused
	concurrent
	serial
	failing
)

// registration is one of the runner's functions, with the modifiers that the code has given it.
type registration struct {
	role role
	mode mode
	// table is the argument of .each or .for.
	table *syntax.Node
}

var (
	hooks = lang.ByName(map[role]string{
		beforeAll: "beforeAll before suiteSetup", beforeEach: "beforeEach", afterEach: "afterEach", afterAll: "afterAll after suiteTeardown",
	})
	runnerFunctions = lang.ByName(map[registration]string{
		{role: aSuite}: "describe context suite", {role: aSuite, mode: skipped}: "xdescribe xcontext", {role: aSuite, mode: focused}: "fdescribe",
		{role: aTest}: "it test specify", {role: aTest, mode: skipped}: "xit xtest xspecify", {role: aTest, mode: focused}: "fit",
		{role: beforeEach}: "setup", {role: afterEach}: "teardown",
	})
	modifiers = lang.ByName(map[mode]string{
		0: "sequential shuffle parallel", skipped: "skip todo fixme", focused: "only",
		concurrent: "concurrent", serial: "serial", failing: "fails failing fail",
	})
	// factories return a function that declares.
	factories = lang.NameSet("each for skipIf runIf if extend")
)

func runnerFunction(name string) (registration, bool) {
	if hook := hooks[name]; hook != "" {
		return registration{role: hook}, true
	}
	r, ok := runnerFunctions[name]
	return r, ok
}

// runnerOf returns the runner's function that an expression stands for, such as it.skip.each(table).
func (c *converter) runnerOf(s *suite, n *syntax.Node) (r registration, ok bool) {
	object, name := c.split(n)
	switch {
	case isName(n):
		if r, ok = c.runners[c.text(n)]; ok || c.declared[c.text(n)] && s.variants[0].scope.has(c.text(n)) {
			return r, ok
		}
		if r, ok = runnerFunction(c.libraryName(n)); !ok { // As in import test from "ava".
			r, ok = runnerFunction(c.text(n))
		}
		return r, ok
	case n.Is("ternary_expression"): // Either way the test has the same name.
		r, ok = c.runnerOf(s, bare(n.Child("consequence")))
		r.mode &^= skipped
		return r, ok
	case n.Is("call_expression"):
		k := c.invocationOf(n)
		if k.object == nil || !factories[k.name] {
			return registration{}, false
		}
		if r, ok = c.runnerOf(s, k.callee); k.name == "each" || k.name == "for" {
			r.table = k.argument(0)
		}
		return r, ok
	case name == "":
		return registration{}, false
	}
	inner, isRunner := runnerFunction(name)
	if from, isImported := c.originOf(object); isRunner && (isImported && runnerPackages[from.specifier] != "" || isName(object) && c.text(object) == s.context) {
		return inner, true
	}
	r, ok = c.runnerOf(s, object)
	if modifier, isModifier := modifiers[name]; isModifier || factories[name] {
		r.mode |= modifier
		return r, ok
	}
	return inner, ok && isRunner && r.role == aTest // As in test.describe.
}

// declaration is a call that declares a test, a suite or a hook.
type declaration struct {
	registration
	at, title, callback *syntax.Node
}

func (c *converter) declarationIn(s *suite, n *syntax.Node) (d declaration, ok bool) {
	if !n.Is("call_expression") {
		return declaration{}, false
	}
	if d.registration, ok = c.runnerOf(s, settled(n.Child("function"))); !ok {
		return declaration{}, false
	}
	k := c.invocationOf(n)
	if factories[k.name] {
		return declaration{}, false
	}
	d.at, d.title = n, k.argument(0)
	if isFunction(d.title) || d.title.Is("object") || d.role != aTest && d.role != aSuite && !isText(d.title) {
		d.title = nil
	}
	for _, argument := range k.arguments {
		if argument.Is("object") {
			d.mode |= c.modeIn(argument)
		} else if argument != d.title && d.callback == nil && !argument.Is("number") && !isText(argument) {
			d.callback = argument
		} else if isFunction(argument) && !isFunction(d.callback) {
			d.callback = argument
		}
	}
	switch {
	case d.role == aTest && d.callback == nil: // Playwright's test.skip(condition) declares nothing.
		d.mode |= skipped
		return d, isText(d.title)
	case d.role == aTest && d.title == nil:
		return d, d.mode&(skipped|failing) == 0 && isFunction(d.callback)
	}
	return d, d.callback != nil
}

// modeIn reads the options of a test or a suite.
func (c *converter) modeIn(options *syntax.Node) (m mode) {
	for entry := range options.Parts {
		if key, value := c.keyOf(entry), valueOf(entry); value.Is("true") || isText(value) && key != "mode" {
			m |= modifiers[key]
		} else if key == "mode" && c.content(value) == "serial" {
			m |= serial
		}
	}
	return m
}

// contents is what some code declares.
type contents uint8

const (
	nothing contents = iota
	onlyHooks
	someTests
)

// contentsOf looks for declarations in some code, and in the file's functions that it calls.
func (c *converter) contentsOf(s *suite, code *syntax.Node) contents {
	found, isKnown := c.registering[code]
	if isKnown || !c.File.TestCode {
		return found
	}
	c.registering[code] = nothing // A function may call itself.
	code.Walk(func(n *syntax.Node) bool {
		if found == someTests || n.Kind != "call_expression" {
			return found != someTests
		}
		if d, ok := c.declarationIn(s, n); ok && (d.role == aTest || d.role == aSuite) {
			found = someTests
		} else if ok {
			found = onlyHooks
		} else if c.sharedExamples(s, n) != nil {
			found = someTests
		}
		return true
	})
	c.registering[code] = found
	return found
}

// sharedExamples returns the file's own function that a call runs, if that declares tests.
func (c *converter) sharedExamples(s *suite, call *syntax.Node) *syntax.Node {
	callee := bare(call.Child("function"))
	if !isName(callee) || !c.declared[c.text(callee)] {
		return nil
	}
	if function := c.evaluate(value{callee, s.variants[0].scope}).node; function.Child("body") != nil && c.contentsOf(s, function) == someTests {
		return function
	}
	return nil
}
