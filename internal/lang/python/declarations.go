package python

import (
	"path"
	"slices"
	"strings"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/lang/neutral"
	"neuroflake/internal/lang/syntax"
)

func (c *converter) module() {
	c.aliases, c.namesTests = map[string]string{}, strings.Contains(c.tree.Source, "def test")
	c.members(c.File.Namespace, c.tree.Root, nil)
	if c.File.TestCode || c.namesTests {
		c.importConftests()
	}
}

// members converts the body of a class or module. What is no declaration runs when it is loaded.
func (c *converter) members(class *ir.Class, body *syntax.Node, decorators []*syntax.Node) {
	c.class = &classContext{Class: class, outer: c.class, decorators: decorators, attributes: map[string]bool{}, fixtures: map[string]bool{}, functions: map[string]*ir.Method{}}
	for member := range body.Parts {
		if name, _ := c.fixtureOf(member.Child("definition"), decoratorsOf(member)); name != "" {
			c.class.fixtures[name] = true
		}
	}
	if statements := c.statements(body); len(statements.Kids) > 0 {
		c.Initialise(class, true, statements.Kids...)
	}
	c.class = c.class.outer
}

func decoratorsOf(definition *syntax.Node) (decorators []*syntax.Node) {
	for part := range definition.Parts {
		if part.Is("decorator") && part.Operand() != nil {
			decorators = append(decorators, part.Operand())
		}
	}
	return decorators
}

// definition declares a function or a class. Within a function, it returns a statement instead.
func (c *converter) definition(whole *syntax.Node) *node {
	n, decorators := whole, decoratorsOf(whole)
	if whole.Is("decorated_definition") {
		n = whole.Child("definition")
	}
	switch {
	case n.Child("name") == nil:
	case c.scope != nil:
		return c.localDefinition(n, decorators)
	case n.Is("class_definition"):
		c.declareClass(whole, n, decorators)
	default:
		c.declareFunction(whole, n, decorators)
	}
	return nil
}

func (c *converter) declareClass(whole, n *syntax.Node, decorators []*syntax.Node) {
	class := c.Class(c.class.Class, c.Declaration(c.text(n.Child("name")), whole, n.Child("name"), ir.Static))
	for base := range n.Child("superclasses").Parts {
		if base.Is("subscript") {
			base = base.Child("value")
		}
		switch name := c.dotted(base); {
		case name == "" || name == "object":
		case class.Extends == "":
			class.Extends = name
		default:
			class.Implements = append(class.Implements, name)
		}
	}
	c.noteMarks(&class.Declaration, decorators)
	c.members(class, n.Child("body"), decorators)
}

// declareAttribute declares a variable of the class or module, and returns it as the target of an assignment.
// Whether it is a constant, or only a default for each object's own, is settled once all files are linked.
func (c *converter) declareAttribute(name, annotation *syntax.Node) *node {
	class := c.class
	for c.scope != nil && class.outer != nil {
		class = class.outer
	}
	if _, _, isImported := c.Imported(c.text(name)); isImported && class.outer == nil {
		return nil // As in the handler of an import that may fail.
	}
	c.Field(class.Class, c.Declaration(c.text(name), name, nil, ir.Static|ir.Final), c.typeOf(annotation), name, nil)
	class.attributes[c.text(name)] = true
	return c.own(c.text(name), name)
}

// attributeAssignment handles those outside functions that mean something to pytest, or that only give a class another name.
func (c *converter) attributeAssignment(name string, value *syntax.Node) (handled bool) {
	d := &c.class.Declaration
	switch name {
	case "pytestmark":
		marks := []*syntax.Node{value}
		if value.Is("list") || value.Is("tuple") {
			marks = parts(value)
		}
		c.noteMarks(d, marks)
		c.class.decorators = slices.Concat(c.class.decorators, marks)
	case "__test__":
		c.note(d, collected, strings.ToLower(c.text(value)))
	case "pytest_plugins":
		for _, specifier := range c.literals(value) {
			c.note(d, plugins, specifier)
			c.ImportAll(specifier)
		}
	case "collect_ignore", "collect_ignore_glob":
		c.note(d, ignores, c.literals(value)...)
	default:
		return c.class.outer == nil && ir.LooksLikeClass(name) && c.aliasClass(name, value)
	}
	return true
}

func (c *converter) aliasClass(name string, value *syntax.Node) bool {
	class := ir.SimpleName(c.dotted(value))
	if !ir.LooksLikeClass(class) || strings.Count(c.dotted(value), ".") > 1 {
		return false
	}
	qualified := c.qualified(value)
	specifier := qualified[:max(strings.LastIndexByte(qualified, '.'), 0)]
	if ir.LooksLikeClass(ir.SimpleName(specifier)) {
		return false // A member of a class, such as a constant of an enumeration.
	}
	c.addImport(name, specifier, ir.SimpleName(qualified))
	return true
}

func (c *converter) importStatement(n *syntax.Node) {
	from := n.Child("module_name")
	for part := range n.Parts {
		name, alias := c.text(part), c.text(part.Child("alias"))
		if part.Is("aliased_import") {
			name = c.text(part.Child("name"))
		}
		switch first, _, _ := strings.Cut(name, "."); {
		case part == from:
		case part.Is("wildcard_import"):
			c.ImportAll(c.text(from))
			c.note(&c.File.Namespace.Declaration, importsAll, c.text(from))
		case from != nil && alias == "":
			c.addImport(name, c.text(from), name)
		case from != nil:
			c.addImport(alias, c.text(from), name)
		case alias == "":
			c.addImport(first, first, "")
		default:
			c.addImport(alias, name, "")
		}
	}
}

// addImport keeps the first meaning of a name, since a later one is mostly a fallback.
func (c *converter) addImport(name, specifier, member string) {
	if _, _, known := c.Imported(name); known {
		return
	}
	c.Import(name, specifier, member)
	if member != "" && c.scope == nil && (c.File.TestCode || c.namesTests) {
		c.note(&c.File.Namespace.Declaration, imports, name)
		if !ir.IsCapitalized(name) {
			c.Import(fixtureField(name), specifier, fixtureField(member))
		}
	}
}

// importConftests lets a module see the fixtures of each conftest.py above it, the nearest first.
func (c *converter) importConftests() {
	folder := path.Dir(c.File.Path)
	for dots := "."; len(dots) <= 1+strings.Count(c.File.Path, "/"); dots, folder = dots+".", path.Join(folder, "..") {
		if space := path.Join(folder, conftest); space != c.File.Space {
			c.ImportAll(dots + conftest)
			c.File.Wildcards = append(c.File.Wildcards, space) // For the methods of classes, which look among their own first.
		}
	}
}

// localDefinition makes a function or a class a local's value.
func (c *converter) localDefinition(n *syntax.Node, decorators []*syntax.Node) *node {
	name := c.text(n.Child("name"))
	c.scope.locals[name] = true
	var value *node
	if n.Is("class_definition") {
		value = c.localClass(n)
	} else {
		value = c.function(n.Child("parameters"), n.Child("body"), n)
		if len(decorators) == 0 {
			c.scope.functions[name] = n
		}
	}
	for _, decorator := range slices.Backward(decorators) {
		value = c.callOf(decorator, decorator, value)
	}
	return c.Declare(name, "", n, value)
}

func (c *converter) localClass(n *syntax.Node) *node {
	var members []*node
	for member := range n.Child("body").Parts {
		if member.Is("decorated_definition") {
			member = member.Child("definition")
		}
		if member.Is("function_definition") {
			members = append(members, c.function(member.Child("parameters"), member.Child("body"), member))
		} else if member.Is("expression_statement") {
			members = append(members, c.expression(member.Operand().Child("right")))
		}
	}
	return c.Node(neutral.Operator, "class", n, members...)
}
