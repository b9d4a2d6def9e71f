package golang

import (
	"regexp"
	"slices"
	"sort"
	"strings"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/lang"
	"neuroflake/internal/lang/neutral"
	"neuroflake/internal/lang/syntax"
)

// takes reports whether a function's one parameter is a pointer to a type of package testing. Like go test, it does not ask what that package is called.
func (u *unit) takes(function *syntax.Node, typeName string) bool {
	parameters := function.Child("parameters")
	t := parameters.Operand().Child("type")
	return len(u.parameterVariables(parameters)) == 1 && t.Is("pointer_type") && ir.SimpleName(u.typeName(t)) == typeName
}

func (u *unit) isTest(function *syntax.Node) bool {
	switch name := u.text(function.Child("name")); {
	case function.Child("result") != nil:
		return false
	case hasPrefix(name, "Example") && function.Child("parameters").Operand() == nil:
		u.output = u.outputComment(function.Child("body"))
		return u.output != nil // Without one it is compiled and not run.
	default:
		return hasPrefix(name, "Test") && u.takes(function, "T") || hasPrefix(name, "Fuzz") && u.takes(function, "F")
	}
}

// declareTest declares a test function, or a method that a suite may run.
func (u *unit) declareTest(class *ir.Class, method *ir.Method, n *syntax.Node) {
	body := u.functionBody(n)
	if u.output != nil {
		body = u.checkOutput(body, n)
	}
	u.notes = append(u.notes, runsAsTest)
	if u.beginsParallel(n) {
		u.notes = append(u.notes, isParallel)
	}
	if u.callsOnTest(n, "Skip", "Skipf", "SkipNow") {
		u.notes = append(u.notes, skips)
	}
	slices.Sort(u.notes)
	for _, note := range slices.Compact(u.notes) {
		method.Annotations = append(method.Annotations, ir.Annotation{Name: note})
	}
	u.Method(class, method, n, body, u.parameters(n)...)
}

func (u *unit) beginsParallel(function *syntax.Node) bool { return u.callsOnTest(function, "Parallel") }

// callsOnTest reports whether a function calls one of some methods of its test, under no condition.
func (u *unit) callsOnTest(function *syntax.Node, names ...string) bool {
	parameter := u.text(function.Child("parameters").Operand().Child("name"))
	for statement := range function.Child("body").Parts {
		called := statement.Operand().Child("function")
		if statement.Is("expression_statement") && slices.Contains(names, u.text(called.Child("field"))) &&
			(u.text(called.Operand()) == parameter || u.isTestValue(called.Operand())) {
			return true
		}
	}
	return false
}

// declareMain splits TestMain where it runs the tests.
func (u *unit) declareMain(n *syntax.Node) {
	var before, after []*neutral.Node
	hasRun := false
	for statement := range n.Child("body").Parts {
		statement.Walk(func(part *syntax.Node) bool {
			v := u.variableOf(part)
			hasRun = hasRun || v != nil && v == u.variables[0]
			return true
		})
		if hasRun || statement.Is("defer_statement") {
			after = u.statement(after, statement)
		} else {
			before = u.statement(before, statement)
		}
	}
	var locals []*neutral.Node
	for _, v := range u.variables {
		locals = append(locals, u.Declare(v.name, u.typeName(v.declaredType), n, nil))
	}
	declare := func(note string, statements []*neutral.Node) {
		method := u.signature(n)
		method.Annotations = []ir.Annotation{{Name: note}}
		u.Method(u.File.Namespace, method, nil, u.Node(neutral.Block, "", n, statements...))
	}
	// What TestMain sets holds for every test alike. As clean-up code, it does not count as left behind by one of them.
	declare(setsUp, []*neutral.Node{u.Node(neutral.Defer, "", n, u.Node(neutral.Block, "", n, before...))})
	declare(tearsDown, append(locals, after...))
}

var (
	testTypes  = lang.NameSet("T TB B F TestingT CollectT")
	testFields = lang.NameSet("t T tb TB")
	failures   = lang.NameSet("Fatal Fatalf FailNow Fail Error Errorf")
)

// isTestValue recognises a *testing.T and its like: a variable of that type, or a helper's field or method that holds it.
func (u *unit) isTestValue(n *syntax.Node) bool {
	if t := u.typeOf(n); t != nil {
		return testTypes[ir.SimpleName(u.typeName(t))]
	}
	if v := u.variableOf(n); v != nil {
		n = v.value
	}
	return testFields[u.text(n.Child("field"))] || testFields[u.text(n.Child("function").Child("field"))]
}

// testingStatement converts a call that fails or skips the test, or a suite's assertion. It returns nil for any other.
func (u *unit) testingStatement(call *syntax.Node) *neutral.Node {
	function := call.Child("function")
	if owner, _ := u.qualified(function); !u.File.TestCode || !function.Is("selector_expression") || owner != "" {
		return nil
	}
	switch receiver, name := function.Operand(), u.text(function.Child("field")); {
	case strings.HasPrefix(name, "Fatal"), failures[name] && u.isTestValue(receiver):
		return u.failure(call)
	case strings.HasPrefix(name, "Skip") && u.isTestValue(receiver):
		return u.inPackage("testing", "Skip", call)
	case u.isAsserter(receiver):
		return u.testifyCall(name, partsOf(call.Child("arguments")), call)
	}
	return nil
}

// testingCall converts a method that runs the function which it is given as part of the test. It returns nil for any other.
func (u *unit) testingCall(receiver *syntax.Node, name string, arguments []*syntax.Node, at *syntax.Node) *neutral.Node {
	function := arguments[len(arguments)-1]
	switch {
	case name == "Run" && len(arguments) == 2 && (u.isTestValue(receiver) || u.takes(function, "T") || function.Is("func_literal") && u.isAsserter(receiver)):
		return u.subtest(function, at)
	case name == "Fuzz" && u.isTestValue(receiver):
		u.notes = append(u.notes, hasTable)
		return u.invoke(function, nil, atOnce)
	case name == "Cleanup" && u.isTestValue(receiver):
		return u.invoke(function, nil, func(work *neutral.Node) *neutral.Node { return u.Node(neutral.Defer, "", at, work) })
	}
	return nil
}

// subtest runs its function in place, unless that runs beside others and changes what they can see.
func (u *unit) subtest(function, at *syntax.Node) *neutral.Node {
	if u.loops > 0 {
		u.notes = append(u.notes, hasTable)
	}
	if u.changesOuter[function] {
		defer func(outer bool) { u.inClosure = outer }(u.inClosure)
		u.notes, u.inClosure = append(u.notes, parallelCases), true
		return u.invoke(function, nil, func(work *neutral.Node) *neutral.Node { return u.spawn(inParallel, work, at) })
	}
	notes := len(u.notes)
	run := u.invoke(function, []*neutral.Node{nil}, atOnce)
	if slices.Contains(u.notes[notes:], parallelCases) { // Run returns when its parallel subtests have ended.
		return u.Node(neutral.Block, "", at, run, u.inPackage(language, "await-subtests", at))
	}
	return run
}

var outputHeading = regexp.MustCompile(`(?i)^/[/*]\s*(unordered )?output:`)

// outputComment returns the comments that end an example and say what it prints, as one node, or nil.
func (u *unit) outputComment(body *syntax.Node) *syntax.Node {
	comments := u.tree.Comments
	last := sort.Search(len(comments), func(i int) bool { return comments[i].Start >= body.End }) - 1
	if last < 0 || comments[last].Start < body.Start {
		return nil
	}
	first := last
	for first > 0 && comments[first-1].Start > body.Start && comments[first].Line-comments[first-1].EndLine <= 1 &&
		strings.TrimSpace(u.tree.Source[comments[first-1].End:comments[first].Start]) == "" && !u.followsCode(&comments[first-1]) {
		first--
	}
	if !outputHeading.MatchString(u.text(&comments[first])) {
		return nil
	}
	return &syntax.Node{Start: comments[first].Start, End: comments[last].End, Line: comments[first].Line, EndLine: comments[last].EndLine}
}

func (u *unit) followsCode(comment *syntax.Node) bool {
	before := strings.TrimRight(u.tree.Source[:comment.Start], " \t")
	return !strings.HasSuffix(before, "\n")
}

// printed names what an example has printed so far.
const printed = "#printed"

func (u *unit) print(arguments []*syntax.Node, at *syntax.Node) *neutral.Node {
	if u.output == nil {
		return u.inPackage("fmt", "Print", at, u.expressions(arguments)...)
	}
	return u.Call(appends, at, u.Node(neutral.Name, printed, at), u.inPackage("fmt", "Sprint", at, u.expressions(arguments)...))
}

// checkOutput returns an example's body with the assertion that go test makes of its comment.
func (u *unit) checkOutput(body *neutral.Node, at *syntax.Node) *neutral.Node {
	comment := u.text(u.output)
	heading := outputHeading.FindStringSubmatch(comment)
	var lines []string
	for line := range strings.Lines(comment[len(heading[0]):]) {
		lines = append(lines, strings.Trim(line, "/* \t\r\n"))
	}
	compares := "Equal"
	if heading[1] != "" {
		compares = "ElementsMatch"
	}
	expected := u.Text(strings.TrimSpace(strings.Join(lines, "\n")), u.output)
	return u.Node(neutral.Block, "", at, u.Declare(printed, "", at, u.Node(neutral.New, arrayType, at)), u.Node(neutral.Inline, "", at, body),
		u.inPackage(byTestify, compares, u.output, expected, u.Node(neutral.Name, printed, u.output)))
}
