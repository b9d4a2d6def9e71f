package python

import (
	"cmp"
	"slices"
	"strings"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/lang"
	"neuroflake/internal/lang/neutral"
	"neuroflake/internal/lang/syntax"
)

// parameter is one of a function's.
type parameter struct {
	name, typeName string
	at             *syntax.Node
	// optional is set for one with a default, and for *args and **kwargs. pytest fills none of these.
	optional bool
}

func (c *converter) parametersOf(list *syntax.Node) (parameters []parameter) {
	for n := range list.Parts {
		name, optional := n, n.Child("value") != nil
		for name != nil && !name.Is("identifier") {
			optional = optional || name.Is("list_splat_pattern") || name.Is("dictionary_splat_pattern")
			name = name.Operand()
		}
		if name != nil {
			parameters = append(parameters, parameter{c.text(name), c.typeOf(n.Child("type")), n, optional})
		}
	}
	return parameters
}

func (c *converter) enter(parameters []parameter) {
	c.scope = &scope{outer: c.scope, locals: map[string]bool{}, functions: map[string]*syntax.Node{}}
	if outer := c.scope.outer; outer != nil {
		c.scope.method = outer.method
	}
	for _, p := range parameters {
		c.scope.locals[p.name] = true
	}
}

func (c *converter) declarations(parameters []parameter) (declared []*node) {
	for _, p := range parameters {
		declared = append(declared, c.Declare(p.name, p.typeName, p.at, nil))
	}
	return declared
}

// function converts a lambda, or a function within another.
func (c *converter) function(list, body, at *syntax.Node) *node {
	parameters := c.parametersOf(list)
	c.enter(parameters)
	var converted *node
	if body.Is("block") {
		converted = c.afterEarlyReturn(c.statements(body))
	} else {
		converted = c.Node(neutral.Return, "", at, c.expression(body))
	}
	c.scope = c.scope.outer
	return c.Node(neutral.Function, "", at, append([]*node{converted}, c.declarations(parameters)...)...)
}

// afterEarlyReturn makes what follows an inner function's first conditional return the other branch.
// The analysis sees no return from such a function, and a decorator's wrapper often begins with one.
func (c *converter) afterEarlyReturn(body *node) *node {
	for i, statement := range body.Kids {
		if taken := statement.Kid(1); statement.Is(neutral.If) && statement.Kid(2) == nil && len(statement.Kids) == 3 && !c.File.TestCode &&
			len(taken.Kids) > 0 && taken.Kids[len(taken.Kids)-1].Is(neutral.Return) {
			statement.Kids[2], body.Kids = c.Beside(neutral.Block, "", statement, body.Kids[i+1:]...), body.Kids[:i+1]
			break
		}
	}
	return body
}

// inPlace returns the body of a local function that takes and returns nothing, to stand where it is first called, or nil.
func (c *converter) inPlace(reference *syntax.Node) *node {
	if !reference.Is("identifier") || c.scope == nil {
		return nil
	}
	definition := c.scope.functions[c.text(reference)]
	if definition == nil || definition.Child("parameters").Operand() != nil {
		return nil
	}
	returns := false
	definition.Child("body").Walk(func(n *syntax.Node) bool {
		returns = returns || n.Is("return_statement") || n.Is("yield") || n.Is("function_definition")
		return !returns
	})
	if delete(c.scope.functions, c.text(reference)); returns {
		return nil
	}
	return c.statements(definition.Child("body"))
}

var setUpMethods = lang.NameSet("setUp asyncSetUp setUpClass setUpModule setup setup_method setup_function setup_class setup_module")

func (c *converter) declareFunction(whole, n *syntax.Node, decorators []*syntax.Node) {
	name := c.text(n.Child("name"))
	method := &ir.Method{Declaration: c.Declaration(name, whole, n.Child("name"), ir.AnyArity), ResultName: c.typeOf(n.Child("return_type"))}
	parameters := c.parametersOf(n.Child("parameters"))
	c.enter(parameters)
	defer func() { c.scope = nil }()
	c.scope.method = method
	hasReceiver, isKept := c.applyDecorators(method, decorators)
	if !isKept {
		return
	}
	if hasReceiver && len(parameters) > 0 && !parameters[0].optional {
		c.scope.receiver, parameters = parameters[0].name, parameters[1:]
	}
	fixture := c.declareFixture(method, n, decorators)
	var prologue []*node
	if fixture != "" || strings.HasPrefix(name, "test") {
		prologue, parameters = c.injected(parameters, decorators)
	} else if !c.namesTests && (c.File.TestCode || strings.Contains(c.text(n), "assert ")) {
		c.note(&method.Declaration, uses, requiredNames(parameters)...) // The project's settings may make it a test.
	}
	prologue = append(prologue, c.sharedDefaults(method, parameters)...)
	body := c.statements(n.Child("body"))
	if c.scope.isManager && fixture == "" {
		c.cleanUpAfterYield(body, n)
	}
	body.Kids = slices.Concat(c.decoratorEffects(decorators), prologue, body.Kids)
	c.noteMarks(&method.Declaration, decorators)
	if !c.File.TestCode && !c.scope.asserts && !strings.HasPrefix(name, "test") {
		whole = nil
	}
	if earlier := c.class.functions[name]; earlier != nil && fixture == "" && !provides.on(&earlier.Declaration) {
		earlier.Name = "earlier " + earlier.Name // The last definition stands, as in the else branch of a check of the platform.
	}
	c.class.functions[name] = method
	c.Method(c.class.Class, method, whole, body, c.declarations(parameters)...)
	if fixture != "" || setUpMethods[name] {
		c.splitOffTeardown(method, body, n)
	}
}

func requiredNames(parameters []parameter) (names []string) {
	for _, p := range parameters {
		if !p.optional {
			names = append(names, p.name)
		}
	}
	return names
}

// applyDecorators works out what kind of method a function is. It is not kept if another of its name stands for it.
func (c *converter) applyDecorators(method *ir.Method, decorators []*syntax.Node) (hasReceiver, isKept bool) {
	hasReceiver = c.class.outer != nil
	c.scope.isClass = method.Name == "__new__" || method.Name == "setup_class" || method.Name == "teardown_class"
	for _, decorator := range decorators {
		switch c.lastName(decorator) {
		case "staticmethod":
			hasReceiver = false
			method.Modifiers |= ir.Static
		case "classmethod":
			c.scope.isClass = true
		case "property", "cached_property":
			method.Modifiers |= ir.Getter
		case "contextmanager", "asynccontextmanager":
			c.scope.isManager = true
		case "abstractmethod":
			c.note(&method.Declaration, unfinished)
		case "overload", "setter", "deleter":
			return false, false
		}
	}
	if c.scope.isClass {
		method.Modifiers |= ir.Static
	}
	if method.Name == "__init__" && hasReceiver {
		method.Name = ir.Constructor
	} else {
		method.Name = memberName(method.Name)
	}
	return hasReceiver, true
}

// otherNames keeps a method that is called new from being taken for a constructor, and gives special methods the names that their syntax is lowered to.
var otherNames = map[string]string{ir.Constructor: ir.Constructor + "_", "__aenter__": "__enter__", "__aexit__": "__exit__", "__call__": "call"}

func memberName(name string) string { return cmp.Or(otherNames[name], name) }

// noteMarks records what the marks of pytest and the decorators of unittest say about a test, class or module.
func (c *converter) noteMarks(d *ir.Declaration, marks []*syntax.Node) {
	for _, mark := range marks {
		switch call := invocationOf(mark); c.lastName(call.function) {
		case "skip":
			c.note(d, skipped)
		case "skipif", "skipIf":
			if c.argument(&call, 0, "condition").Is("true") {
				c.note(d, skipped)
			}
		case "parametrize", "given":
			c.note(d, parametrised)
		case "usefixtures":
			c.note(d, uses, c.literals(call.positional...)...)
		}
	}
}

var typeAliases = lang.ByName(map[string]string{
	"set": "Set FrozenSet frozenset", "list": "List", "dict": "Dict",
	"": "Any object None Union Callable Type type Self Iterator Iterable Generator AsyncIterator AsyncGenerator Awaitable Coroutine Literal ContextManager",
})

// typeOf returns the class that an annotation names, without its arguments, or "".
func (c *converter) typeOf(annotation *syntax.Node) string {
	if annotation == nil {
		return ""
	}
	text := strings.Trim(c.text(annotation), `"'`)
	for {
		outer, inner, _ := strings.Cut(text, "[")
		if name := ir.SimpleName(outer); name != "Optional" && name != "ClassVar" && name != "Final" && name != "Annotated" {
			break
		}
		text = strings.TrimLeft(inner, " \n\"'")
	}
	name := text[:strings.IndexAny(text+" ", "[]|,\"' \r\n(")]
	if alias, ok := typeAliases[ir.SimpleName(name)]; ok {
		name = alias
	}
	if name == "set" && strings.Contains(text, "[int]") {
		return "" // Numbers hash alike in every run.
	}
	return name
}
