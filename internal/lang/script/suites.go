package script

import (
	"cmp"
	"slices"
	"strings"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/lang/neutral"
	"neuroflake/internal/lang/syntax"
)

// suite is a place where tests are declared: a module, a describe block, or a loop or function within one.
type suite struct {
	class *ir.Class
	mode  mode
	// variants has one for each time that the code runs.
	variants []variant
	// context names the parameter through which node:test declares subtests.
	context string
	// prototypes holds the functions that are classes, each nil until it is declared.
	prototypes map[string]*ir.Class
	calls      int // How many calls of shared examples lead here.
}

// variant is one run of a suite's code.
type variant struct {
	titles []string
	scope  *scope
	// isRow is set within a table or a loop, and isPattern when a title is known only at run time.
	isRow, isPattern bool
}

// maxVariants is a judgement: a test with more rows is listed once, under its pattern.
const maxVariants = 256

// inside returns the suite with another class.
func (s *suite) inside(class *ir.Class) *suite {
	inner := *s
	inner.class, inner.prototypes = class, nil
	return &inner
}

// each returns the suite with every variant replaced by those that change makes of it.
func (s *suite) each(change func(variant) []variant) *suite {
	inner := *s
	inner.variants = nil
	for _, v := range s.variants {
		inner.variants = append(inner.variants, change(v)...)
	}
	return &inner
}

// within returns the suite in a block that declares some names.
func (s *suite) within(values map[string]*syntax.Node) *suite {
	return s.each(func(v variant) []variant {
		v.scope = &scope{declared: values, outer: v.scope}
		return []variant{v}
	})
}

// register declares the tests and hooks in a statement, and reports false if it has none.
func (c *converter) register(s *suite, n *syntax.Node) bool {
	code := n
	if n.Is("expression_statement") || n.Is("return_statement") {
		code = settled(n.Operand())
	}
	if code.Is("unary_expression") { // As in void test(…).
		code = settled(code.Child("argument"))
	}
	if d, ok := c.declarationIn(s, code); ok {
		c.declareCall(s, d)
		return true
	}
	if k := c.invocationOf(code); k.name == "configure" && k.owner == "describe" && k.argument(0) != nil {
		s.mode |= c.modeIn(k.argument(0))
		return true
	}
	if code == nil || c.contentsOf(s, code) == nothing {
		return false
	}
	switch code.Kind {
	case "statement_block":
		c.members(s, code)
	case "for_in_statement":
		source := code.Child("right")
		if code.First("of") == nil {
			source = nil
		}
		c.repeat(s, code, source, []*syntax.Node{code.Child("left")})
	case "if_statement":
		c.registerIf(s, code.Child("condition"), true, code.Child("consequence"))
		c.registerIf(s, code.Child("condition"), false, code.Child("alternative"))
	case "binary_expression":
		c.register(s, code.Child("left"))
		c.registerIf(s, code.Child("left"), c.text(code.Child("operator")) == ir.And, code.Child("right"))
	case "for_statement", "while_statement":
		c.repeat(s, code, nil, nil)
	case "call_expression":
		c.registerCall(s, c.invocationOf(code))
	default:
		for part := range code.Parts {
			c.register(s, part)
		}
	}
	return true
}

// registerIf declares what a branch declares, in the variants where its condition may have the wanted value.
func (c *converter) registerIf(s *suite, condition *syntax.Node, wanted bool, branch *syntax.Node) {
	taken := s.each(func(v variant) []variant {
		if holds, isKnown := c.truth(value{bare(condition), v.scope}); isKnown && holds != wanted {
			return nil
		}
		return []variant{v}
	})
	if branch != nil && len(taken.variants) > 0 {
		c.register(taken, branch)
	}
}

// registerCall follows a call that is not the runner's own to the declarations that it leads to.
func (c *converter) registerCall(s *suite, k invocation) {
	if function := c.sharedExamples(s, k.at); function != nil {
		c.expand(s, function, k.arguments)
		return
	}
	if callback := k.argument(0); (k.name == "forEach" || k.name == "map") && isFunction(callback) {
		c.repeat(s, callback, k.object, parametersOf(callback))
		return
	}
	for _, part := range append([]*syntax.Node{k.callee}, k.arguments...) {
		switch {
		case !isFunction(part):
			c.register(s, part)
		case c.contentsOf(s, part) == nothing:
		case strings.HasPrefix(k.name, "describe") && isText(k.argument(0)):
			c.declareCall(s, declaration{registration{role: aSuite}, k.at, k.argument(0), part})
		case isText(k.argument(0)): // It may well make a suite of that title, or several.
			c.enter(c.titled(s, func(variant) (string, bool) { return "${" + c.content(k.argument(0)) + "}", false }), part, nil)
		default:
			c.enter(s, part, nil)
		}
	}
}

// maxCalls is a judgement: shared examples seldom call others more than twice over.
const maxCalls = 6

// expand declares what a function declares, at one of its calls.
func (c *converter) expand(s *suite, function *syntax.Node, arguments []*syntax.Node) {
	if c.budget -= costOf(function); c.budget < 0 || s.calls == maxCalls {
		return
	}
	called := *s
	called.calls++
	c.enter(&called, function, func(v variant) (given []value) {
		for _, argument := range arguments {
			if argument.Is("spread_element") {
				return given
			}
			given = append(given, value{argument, v.scope})
		}
		for _, omitted := range parametersOf(function)[min(len(given), len(parametersOf(function))):] {
			if patternOf(omitted).Is("rest_pattern") {
				break
			}
			given = append(given, value{cmp.Or(bare(omitted.Child("value")), bare(omitted.Child("right")), undefined), v.scope})
		}
		return given
	})
}

// repeat declares what the body of a loop declares, with a variant for each element that is known.
func (c *converter) repeat(s *suite, loop, source *syntax.Node, parameters []*syntax.Node) {
	inner := s.each(func(v variant) (rows []variant) {
		v.isRow = true
		elements, known := c.elements(value{source, v.scope})
		if !known || len(elements) == 0 || len(elements)*len(s.variants) > maxVariants {
			elements = []value{{}}
		}
		for _, element := range elements {
			row := v
			row.scope = c.bind(v.scope, parameters, []value{element})
			rows = append(rows, row)
		}
		return rows
	})
	c.members(c.namespace(inner, ir.Private, loop, parameters), loop.Child("body"))
}

// enter declares what a function's body declares. given may be nil, and else returns the function's arguments.
func (c *converter) enter(s *suite, function *syntax.Node, given func(variant) []value) {
	parameters := parametersOf(function)
	inner := s.each(func(v variant) []variant {
		var arguments []value
		if given != nil {
			arguments = given(v)
		}
		v.scope = c.bind(v.scope, parameters, arguments)
		return []variant{v}
	})
	c.members(c.namespace(inner, ir.Private, function, parameters), function.Child("body"))
}

// suiteName is that of every suite's class. Its title would reach the model as the owner of its helpers.
const suiteName = "describe"

// namespace gives a suite a class of its own. That of a loop or a function is Private, and its hooks belong to the suite around it.
func (c *converter) namespace(s *suite, modifiers ir.Modifiers, at *syntax.Node, parameters []*syntax.Node) *suite {
	inner := s.inside(c.Class(s.class, c.Declaration(suiteName, at, nil, ir.Namespace|modifiers)))
	for _, parameter := range parameters {
		c.unpack(parameter, nil, nil, func(name *syntax.Node, _ *neutral.Node) {
			if !isAssertionName(c.text(name)) {
				c.Field(inner.class, c.Declaration(c.text(name), name, nil, ir.Final), "", name, nil)
			}
		})
	}
	return inner
}

// quoted makes of a title a name that hides none in the code.
func quoted(title string) string { return "'" + title + "'" }

// titled returns the suite with one more title, which title gives for each variant along with whether it is exact.
func (c *converter) titled(s *suite, title func(variant) (string, bool)) *suite {
	return s.each(func(v variant) []variant {
		text, isExact := title(v)
		v.titles, v.isPattern = append(slices.Clip(v.titles), c.Keep(text)), v.isPattern || !isExact
		return []variant{v}
	})
}

func (c *converter) declareCall(s *suite, d declaration) {
	function := c.evaluate(value{d.callback, s.variants[0].scope}).node
	if !isFunction(function) && !isFunctionDeclaration(function) {
		function = wrappedFunction(d.callback)
	}
	if d.role != aTest && d.role != aSuite {
		c.hook(s, d, function)
		return
	}
	inner := c.rows(s, d, parametersOf(function))
	inner.mode |= d.mode
	title, _ := c.title(value{d.title, s.variants[0].scope})
	outerContext := inner.context
	inner.context = c.text(patternOf(nth(parametersOf(function), 0)))
	hasSubtests := d.role == aTest && c.importedRunner() == nodeTest && function != nil && c.contentsOf(inner, function) == someTests
	if hasSubtests {
		inner.mode |= serial
	} else {
		inner.context = outerContext
	}
	switch {
	case d.role == aTest && !hasSubtests:
		c.declareTest(inner, d, title, function)
	case function == nil || s.calls == maxCalls:
	default:
		if function != d.callback { // It may be named again within itself.
			if inner.calls++; c.budget < 0 {
				return
			}
			c.budget -= costOf(function)
		}
		c.members(c.namespace(inner, 0, d.at, parametersOf(function)), function.Child("body"))
	}
}

// wrappedFunction finds the function in a callback such as fakeAsync(() => {…}).
func wrappedFunction(callback *syntax.Node) *syntax.Node {
	for _, argument := range slices.Backward(partsOf(callback.Child("arguments"))) {
		if isFunction(argument) {
			return argument
		}
	}
	return nil
}

// rows returns the suite within a declaration: with its title, and a variant for each row of its table.
func (c *converter) rows(s *suite, d declaration, parameters []*syntax.Node) *suite {
	return s.each(func(v variant) (rows []variant) {
		text, isExact := c.title(value{d.title, v.scope})
		if d.title == nil && d.role == aTest {
			text = cmp.Or(c.text(d.callback.Child("name")), "<anonymous>")
		}
		table, known := c.elements(value{d.table, v.scope})
		if !known || len(table) == 0 || len(table)*len(s.variants) > maxVariants {
			table = []value{{}}
		}
		for i, entry := range table {
			row, title, isFilled := v, text, true
			var arguments []value
			if d.table != nil {
				if arguments, known = c.elements(entry); !known {
					arguments = []value{entry}
				}
				title, isFilled = c.fillTitle(text, arguments, i)
			}
			row.scope, row.titles = c.bind(v.scope, parameters, arguments), append(slices.Clip(v.titles), c.Keep(title))
			row.isRow, row.isPattern = v.isRow || d.table != nil, v.isPattern || !isExact || !isFilled
			rows = append(rows, row)
		}
		return rows
	})
}

// The annotations of a test, beside one named aTest for each of its titles.
var modeMarks = map[mode]string{skipped: "skip", focused: "only", concurrent: "concurrent", serial: "serial", failing: "fails"}

const (
	pageMark = "page"
	// patternMark is the Argument of titles that hold a part which is known only at run time.
	patternMark = "pattern"
)

func (c *converter) declareTest(s *suite, d declaration, title string, function *syntax.Node) {
	method := &ir.Method{Declaration: c.Declaration(quoted(title), d.at, d.title, 0)}
	for _, v := range s.variants {
		a := ir.Annotation{Name: string(aTest), Words: v.titles, DataGiven: v.isRow || v.isPattern}
		if v.isPattern {
			a.Argument = patternMark
		}
		if !slices.ContainsFunc(method.Annotations, func(old ir.Annotation) bool { return slices.Equal(old.Words, a.Words) }) {
			method.Annotations = append(method.Annotations, a)
		}
	}
	body, parameters, context := c.callback(d, function)
	for m := skipped; m <= failing; m <<= 1 {
		if s.mode&m != 0 {
			method.Annotations = append(method.Annotations, ir.Annotation{Name: modeMarks[m]})
		}
	}
	if context.drivesPage {
		method.Annotations = append(method.Annotations, ir.Annotation{Name: pageMark})
	}
	c.Method(s.class, method, d.at, body, parameters...)
}

func (c *converter) hook(s *suite, d declaration, function *syntax.Node) {
	add := func(r role, body *neutral.Node, parameters []*neutral.Node) {
		method := &ir.Method{Declaration: c.Declaration(quoted(string(r)), d.at, nil, 0)}
		method.Annotations = []ir.Annotation{{Name: string(r)}}
		c.Method(s.class, method, nil, body, parameters...)
	}
	body, parameters, _ := c.callback(d, function)
	add(d.role, body, parameters)
	// In Vitest, a hook may return its own teardown.
	if last := body.Kid(max(len(body.Kids), 1) - 1); last.Is(neutral.Return) && last.Kid(0).Is(neutral.Function) && undoneBy[d.role] != "" {
		add(undoneBy[d.role], last.Kids[0].Kid(0), nil)
		last.Kids = nil
	}
}

var undoneBy = map[role]role{beforeAll: afterAll, beforeEach: afterEach}

// callback converts the function of a test or a hook.
func (c *converter) callback(d declaration, function *syntax.Node) (body *neutral.Node, parameters []*neutral.Node, context testContext) {
	if function == nil {
		return c.scoped(d.at, func() []*neutral.Node { return []*neutral.Node{c.inPlace(d.callback)} }), nil, testContext{}
	}
	first := patternOf(nth(parametersOf(function), 0))
	if isName(first) && d.table == nil {
		context.parameter = c.text(first)
	} else if first.Is("object_pattern") && d.table == nil {
		for entry := range first.Parts {
			context.drivesPage = context.drivesPage || c.keyOf(entry) == "page"
		}
	}
	c.test = context
	body, parameters = c.withThis(true, function)
	c.test = testContext{}
	return body, parameters, context
}

// hookGroupOf names the class that holds the hooks which a function declares for the suite that calls it.
func hookGroupOf(function string) string { return function + "()" }

func (c *converter) hookGroup(s *suite, name string, function *syntax.Node) {
	if c.budget -= costOf(function); c.budget >= 0 {
		c.members(s.inside(c.Class(s.class, c.Declaration(hookGroupOf(name), function, nil, ir.Namespace))), function.Child("body"))
	}
}
