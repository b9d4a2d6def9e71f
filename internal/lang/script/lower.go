package script

import (
	"path"
	"strings"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/lang"
	"neuroflake/internal/lang/neutral"
	"neuroflake/internal/lang/syntax"
)

var style = &neutral.Style{
	Comments: lang.CommentMarks{Leading: "/*", Closing: "*/"},
	Logging:  lang.NameSet("console.log console.info console.debug console.warn console.error console.trace console.dir console.table"),
	Idle: lang.NameSet(`Date.now Date.new performance.now Math.random Math.floor Object.new Array.new Map.new Set.new WeakMap.new Error.new
		global.String JSON.stringify`),
}

// converter puts one file into the neutral tree.
type converter struct {
	*neutral.Unit
	tree *syntax.File
	locals
	exports

	// declared holds the names that the module and its suites declare, and sleepers those of them that only sleep.
	declared, sleepers map[string]bool
	// runners holds the names that stand for a runner's functions, such as what test.extend returns.
	runners map[string]registration
	// packages holds the specifiers that the file imports.
	packages map[string]bool
	// registering remembers which functions declare tests or hooks.
	registering map[*syntax.Node]contents
	// budget is what is left for reading such functions again at each call, in bytes of source.
	budget int32

	// awaited is the expression whose promise the code waits for or returns.
	awaited *syntax.Node
	// hasThis is set where this is an object of a class that was declared, or Mocha's context.
	hasThis bool
	// test describes the one whose body is being converted.
	test testContext
}

// testContext is what a test's parameters say about its body.
type testContext struct {
	// parameter names the runner's context, or the function that ends the test.
	parameter  string
	drivesPage bool
}

// expansionBudget is a judgement: shared examples multiply a file's tests a few times, and nested ones could do so without end.
const expansionBudget = 2 << 20

// costOf charges a small function too for the suite that it makes.
func costOf(function *syntax.Node) int32 { return max(function.End-function.Start, 512) }

func (f *frontEnd) Lower(name string, text []byte, options lang.Options) (lang.Lowered, error) {
	tree, err := f.Parse(name, text)
	if err != nil {
		return lang.Lowered{}, err
	}
	defer tree.Release()
	file := &ir.File{Path: name, Space: path.Clean(withoutExtension(name)), Module: name, Dialect: words, TestCode: isTestPath(name)}
	c := &converter{tree: tree, budget: expansionBudget, locals: newLocals(), exports: exports{holders: map[string]bool{}},
		declared: map[string]bool{}, sleepers: map[string]bool{}, runners: map[string]registration{},
		packages: map[string]bool{}, registering: map[*syntax.Node]contents{}}
	c.Unit = neutral.NewUnit(tree, style, file, moduleName(file.Space), options)
	c.module()
	return c.Finish(), nil
}

// moduleName is what messages, and the mocks of a module, call it. It has no dot, which would set off a member.
func moduleName(space string) string {
	if dir, name := path.Split(space); name == "index" && strings.Trim(dir, "./") != "" {
		space = dir
	}
	return strings.ReplaceAll(path.Base(strings.TrimPrefix(space, builtIn)), ".", "-")
}

func (c *converter) module() {
	root := c.tree.Root
	for statement := range root.Parts {
		c.importStatement(statement)
	}
	runner := c.importedRunner()
	c.File.TestCode = c.File.TestCode || runner != "" && !strings.Contains(path.Base(c.File.Path), ".config.")
	space := c.File.Namespace
	c.Initialise(space, true, c.stubbedNetwork(root)...)
	if runner != "" {
		space.StaticInit.Annotations = []ir.Annotation{{Name: runner}}
	}
	c.members(&suite{class: space, variants: []variant{{}}}, root)
	c.finishExports()
	for _, class := range c.File.Classes {
		for _, field := range class.Fields {
			field.Local = class.Name == suiteName
		}
	}
}

func (c *converter) text(n *syntax.Node) string { return c.tree.Text(n) }

// library returns a call that library.csv describes under a class.
func (c *converter) library(class, name string, at *syntax.Node, arguments ...*neutral.Node) *neutral.Node {
	return c.Call(name, at, c.Node(neutral.Namespace, builtIn+class, at), arguments...)
}

// bare looks through what changes only a value's type or precedence.
func bare(n *syntax.Node) *syntax.Node {
	for n != nil {
		switch n.Kind {
		case "parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression", "instantiation_expression":
			n = n.Operand()
		case "type_assertion":
			n = &n.Children[len(n.Children)-1]
		default:
			return n
		}
	}
	return nil
}

// settled looks through an await too.
func settled(n *syntax.Node) *syntax.Node {
	if n = bare(n); n.Is("await_expression") {
		return bare(n.Operand())
	}
	return n
}

func isFunction(n *syntax.Node) bool {
	return n.Is("arrow_function") || n.Is("function_expression") || n.Is("generator_function")
}

func isFunctionDeclaration(n *syntax.Node) bool {
	return n.Is("function_declaration") || n.Is("generator_function_declaration")
}

func isDeclarationList(n *syntax.Node) bool {
	return n.Is("lexical_declaration") || n.Is("variable_declaration")
}

func isText(n *syntax.Node) bool { return n.Is("string") || n.Is("template_string") }

// partsOf lists the named children, each without what bare looks through.
func partsOf(n *syntax.Node) (parts []*syntax.Node) {
	for part := range n.Parts {
		if part = bare(part); part != nil {
			parts = append(parts, part)
		}
	}
	return parts
}

// nth returns an element of a list, or nil.
func nth(nodes []*syntax.Node, i int) *syntax.Node {
	if 0 <= i && i < len(nodes) {
		return nodes[i]
	}
	return nil
}

// parametersOf lists a function's parameters.
func parametersOf(function *syntax.Node) []*syntax.Node {
	if only := function.Child("parameter"); only != nil {
		return []*syntax.Node{only}
	}
	var parameters []*syntax.Node
	for parameter := range function.Child("parameters").Parts {
		if !parameter.Child("pattern").Is("this") {
			parameters = append(parameters, parameter)
		}
	}
	return parameters
}

// patternOf returns the name or pattern that a parameter binds, without its type and default.
func patternOf(parameter *syntax.Node) *syntax.Node {
	switch {
	case parameter.Is("required_parameter"), parameter.Is("optional_parameter"):
		return parameter.Child("pattern")
	case parameter.Is("assignment_pattern"), parameter.Is("object_assignment_pattern"):
		return parameter.Child("left")
	}
	return parameter
}

func isName(n *syntax.Node) bool {
	return n.Is("identifier") || n.Is("shorthand_property_identifier") || n.Is("shorthand_property_identifier_pattern")
}

// keyOf returns the name of an object's or a pattern's entry, or of a class's member. It is "" if that is computed.
func (c *converter) keyOf(entry *syntax.Node) string {
	key := patternOf(entry)
	for _, field := range []string{"key", "name", "property"} {
		if named := entry.Child(field); named != nil {
			key = named
		}
	}
	switch {
	case key.Is("string"):
		return c.content(key)
	case key == nil || len(key.Children) > 0:
		return ""
	}
	return c.text(key)
}

// option returns the value that an object literal gives a key, or nil.
func (c *converter) option(object *syntax.Node, key string) *syntax.Node {
	if !object.Is("object") {
		return nil
	}
	for entry := range object.Parts {
		if c.keyOf(entry) == key {
			return valueOf(entry)
		}
	}
	return nil
}

// valueOf returns the value of an object literal's entry.
func valueOf(entry *syntax.Node) *syntax.Node {
	if entry.Is("pair") {
		return bare(entry.Child("value"))
	}
	return entry
}

// content returns what stands between a literal's quotes.
func (c *converter) content(literal *syntax.Node) string {
	text := c.text(literal)
	if len(text) < 2 {
		return ""
	}
	return text[1 : len(text)-1]
}
