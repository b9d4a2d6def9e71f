package python

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/lang"
	"neuroflake/internal/lang/neutral"
	"neuroflake/internal/lang/syntax"
)

// A fixture becomes a method that sets a field to its value, and a parameter that asks for it becomes a read of that field.
// The field is static if the value outlives one test, so that the analysis of shared state sees tests change it.

const functionScope = "function"

func fixtureField(name string) string { return name + "()" }

// fixtureOf returns the name under which a function is a fixture, or "", and the decorator that makes it one.
func (c *converter) fixtureOf(function *syntax.Node, decorators []*syntax.Node) (name string, mark invocation) {
	for _, decorator := range decorators {
		mark = invocationOf(decorator)
		if kind := c.lastName(mark.function); kind == "fixture" || strings.HasSuffix(kind, "_fixture") && strings.HasPrefix(c.qualified(mark.function), "pytest") {
			return cmp.Or(c.literal(c.argument(&mark, -1, "name")), c.text(function.Child("name"))), mark
		}
	}
	return "", mark
}

func (c *converter) declareFixture(method *ir.Method, function *syntax.Node, decorators []*syntax.Node) string {
	name, mark := c.fixtureOf(function, decorators)
	if name == "" {
		return ""
	}
	scope := cmp.Or(c.literal(c.argument(&mark, 0, "scope")), functionScope)
	c.note(&method.Declaration, provides, name, scope)
	if c.argument(&mark, -1, "autouse").Is("true") {
		c.note(&method.Declaration, automatic)
	}
	if c.argument(&mark, -1, "params") != nil {
		c.note(&method.Declaration, parametrised)
	}
	c.scope.fixture = fixtureField(name)
	field := c.privateField(c.scope.fixture, function.Child("name"))
	if method.ResultName = ""; scope != functionScope {
		field.Modifiers |= ir.Static
	}
	// One value serves all the classes that can see it, so it is no part of any one's set-up, but the field's first value.
	if c.class.outer == nil && (scope == "session" || scope == "package" || scope == "module" && path.Base(c.File.Space) != conftest) {
		method.Name = ir.Constructor
		field.Modifiers |= ir.Final
	}
	return name
}

// privateField declares one that no other test sees.
func (c *converter) privateField(name string, at *syntax.Node) *ir.Field {
	field := c.Field(c.class.Class, c.Declaration(name, at, nil, ir.Implicit), "", at, nil)
	field.Modifiers &^= ir.Static
	return field
}

// injected returns the statements that give a test or a fixture its fixtures and mocks, and the parameters that are left.
func (c *converter) injected(parameters []parameter, decorators []*syntax.Node) (prologue []*node, rest []parameter) {
	mocks, given := 0, map[string]bool{}
	for class := c.class; class != nil && c.scope.fixture == ""; class = class.outer {
		decorators = slices.Concat(decorators, class.decorators)
	}
	for _, decorator := range decorators {
		call := invocationOf(decorator)
		switch name := c.lastName(call.function); {
		case name == "given" || name == "expand" || name == "data":
			return nil, parameters
		case name == "parametrize" && c.argument(&call, -1, "indirect") == nil:
			for _, names := range c.literals(c.argument(&call, 0, "argnames")) {
				for name := range strings.SplitSeq(names, ",") {
					given[strings.TrimSpace(name)] = true
				}
			}
		case c.injectsMock(&call):
			mocks++
		}
	}
	for i, p := range parameters {
		switch {
		case p.optional || given[p.name]:
			rest = append(rest, p)
		case i < mocks:
			prologue = append(prologue, c.Declare(p.name, "", p.at, c.newMock(p.at)))
		default:
			prologue = append(prologue, c.Declare(p.name, p.typeName, p.at, c.fixtureValue(p.name, p.at)))
		}
	}
	return prologue, rest
}

var temporaryFolders = lang.NameSet("tmp_path tmpdir tmp_path_factory tmpdir_factory")

func (c *converter) fixtureValue(name string, at *syntax.Node) *node {
	if temporaryFolders[name] {
		return c.libraryCall("pytest", name, at)
	}
	c.note(&c.scope.method.Declaration, uses, name)
	switch {
	case networkStubFixtures[name]:
		return c.block(at, c.stubbedNetwork(at), c.newMock(at))
	case clockFixtures[name]:
		return c.fixedClock(at)
	case name == "caplog":
		return c.libraryCall("logging", name, at)
	}
	_, _, isImported := c.Imported(name)
	for class := c.class; class.outer != nil; class = class.outer {
		if class.fixtures[name] && c.scope.fixture != fixtureField(name) || class.Extends != "" && !isImported {
			return c.own(fixtureField(name), at)
		}
	}
	if c.class.outer == nil && c.scope.fixture == fixtureField(name) { // It wraps the one that it overrides.
		above := "." + conftest
		if path.Base(c.File.Space) == conftest {
			above = "." + above
		}
		return c.Node(neutral.Member, fixtureField(name), at, c.Node(neutral.Namespace, above, at))
	}
	return c.name(fixtureField(name), at)
}

// yielded marks the Block at which a fixture hands its value to the test.
const yielded = "yield"

func (c *converter) provide(value, at *syntax.Node) *node {
	if value == nil {
		return nil
	}
	return c.assign(at, c.own(c.scope.fixture, at), c.expression(value))
}

// splitOffTeardown moves what follows a yield, and the finalisers, into a method of their own. Locals get there through fields.
func (c *converter) splitOffTeardown(setUp *ir.Method, body *node, at *syntax.Node) {
	after, _ := cutAtYield(body)
	teardown := c.block(at, append(after, takeFinalisers(body, nil)...)...)
	if len(teardown.Kids) == 0 {
		return
	}
	assigned := map[string]bool{}
	eachNode(body, func(n *node) {
		if n.Is(neutral.Assign) || n.Is(neutral.Unpack) {
			for _, kid := range n.Kids {
				assigned[nameOf(kid)] = c.isLocal(nameOf(kid))
			}
		} else if n.Is(neutral.Declare) {
			assigned[n.Name] = true
		}
	})
	var loads []*node
	eachNode(teardown, func(n *node) {
		if name := nameOf(n); assigned[name] {
			assigned[name] = false
			field := c.privateField(cmp.Or(c.scope.fixture, setUp.Name)+" local "+strconv.Itoa(len(loads)), at).Name
			body.Kids = append(body.Kids, c.assign(at, c.own(field, at), c.name(name, at)))
			loads = append(loads, c.Declare(name, "", at, c.own(field, at)))
		}
	})
	for name, isLocal := range c.scope.locals {
		if !isLocal {
			loads = append(loads, c.Node(neutral.Outer, name, at))
		}
	}
	method := &ir.Method{Declaration: setUp.Declaration}
	method.Name, method.Annotations = "teardown of "+c.text(at.Child("name")), nil
	c.note(&method.Declaration, tearsDown)
	c.Method(c.class.Class, method, nil, c.block(at, append(loads, teardown)...))
}

// nameOf returns the variable that a node reads or calls, or "".
func nameOf(n *node) string {
	if n.Is(neutral.Name) || n.Is(neutral.Call) && n.Kid(0) == nil {
		return n.Name
	}
	return ""
}

func eachNode(n *node, visit func(*node)) {
	if n != nil {
		visit(n)
		for _, kid := range n.Kids {
			eachNode(kid, visit)
		}
	}
}

// cutAtYield takes out of a statement what runs after a yield within it.
func cutAtYield(n *node) (after []*node, yields bool) {
	switch {
	case n.Is(neutral.Block) && n.Name == yielded:
		return nil, true
	case !n.Is(neutral.Block) && !n.Is(neutral.If) && !n.Is(neutral.Try):
		return nil, false
	}
	last := -1
	for i, kid := range n.Kids {
		if own, ok := cutAtYield(kid); ok {
			after, last = append(after, own...), i
		}
	}
	switch {
	case last < 0:
		return nil, false
	case n.Is(neutral.Block):
		rest := slices.DeleteFunc(slices.Clone(n.Kids[last+1:]), func(statement *node) bool { return statement.Is(neutral.Return) })
		after, n.Kids = append(after, rest...), n.Kids[:last+1]
	case n.Is(neutral.Try):
		after, n.Kids[1] = append(after, n.Kids[1]), nil
	}
	return after, true
}

// takeFinalisers takes them out of a statement, and puts them before those that were registered earlier.
func takeFinalisers(n *node, earlier []*node) []*node {
	if n == nil || n.Is(neutral.Function) {
		return earlier
	}
	for i, kid := range n.Kids {
		if kid.Is(neutral.Defer) {
			earlier, n.Kids[i] = append([]*node{kid.Kid(0)}, earlier...), nil
		} else {
			earlier = takeFinalisers(kid, earlier)
		}
	}
	return earlier
}
