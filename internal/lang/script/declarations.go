package script

import (
	"cmp"
	"strings"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/lang"
	"neuroflake/internal/lang/neutral"
	"neuroflake/internal/lang/syntax"
)

// asyncMark is the annotation of a function that is declared async.
const asyncMark = "async"

// members declares the statements of a module or a suite: its variables as fields, and the rest as what runs when it is loaded.
func (c *converter) members(s *suite, body *syntax.Node) {
	statements := []*syntax.Node{body}
	if body.Is("statement_block") || body == c.tree.Root {
		statements = partsOf(body)
	}
	s = s.within(c.survey(s, statements))
	for _, statement := range statements {
		c.declaration(s, statement)
	}
	for _, statement := range statements {
		if declaration := cmp.Or(statement.Child("declaration"), statement); declaration.Is("interface_declaration") {
			c.declareInterface(s, declaration)
		}
	}
}

// survey notes what must be known of some statements before the first is converted, and returns the values of their names.
func (c *converter) survey(s *suite, statements []*syntax.Node) map[string]*syntax.Node {
	values := map[string]*syntax.Node{}
	note := func(name string, value *syntax.Node, isConstant bool) {
		if _, _, isImported := c.Imported(name); isImported {
			return
		}
		c.declared[name], c.sleepers[name], values[name] = true, c.onlySleeps(value), nil
		if isConstant || isFunction(value) {
			values[name] = value
		}
		if r, ok := c.runnerOf(s, value); ok {
			c.runners[name] = r
		}
	}
	for _, statement := range statements {
		switch n := cmp.Or(statement.Child("declaration"), statement); {
		case isDeclarationList(n):
			for declarator := range n.Parts {
				if name, value := declarator.Child("name"), bare(declarator.Child("value")); !c.importBy(name, value, c.bindImport) && isName(name) {
					note(c.text(name), value, n.First("const") != nil)
				}
			}
		case isFunctionDeclaration(n), n.Is("class_declaration"), n.Is("abstract_class_declaration"):
			note(c.text(n.Child("name")), n, true)
		case n.Is("expression_statement"):
			if class, _ := c.prototypeMember(n.Operand().Child("left")); class != "" {
				s.prototypes = withKey(s.prototypes, class)
			}
		}
	}
	return values
}

func withKey(classes map[string]*ir.Class, name string) map[string]*ir.Class {
	if classes == nil {
		classes = map[string]*ir.Class{}
	}
	if _, known := classes[name]; !known {
		classes[name] = nil
	}
	return classes
}

// prototypeMember takes Class.prototype.name apart.
func (c *converter) prototypeMember(target *syntax.Node) (class, name string) {
	prototype, name := c.split(target)
	if holder, step := c.split(prototype); step == "prototype" && isName(holder) && name != "" {
		return c.text(holder), name
	}
	return "", ""
}

func (c *converter) declaration(s *suite, n *syntax.Node) {
	switch {
	case n == nil || typeOnly[n.Kind] || n.Is("import_statement"):
	case n.Is("export_statement"):
		c.exportStatement(s, n)
	case isDeclarationList(n):
		for declarator := range n.Parts {
			c.declarator(s, declarator, n.First("const") != nil)
		}
	case isFunctionDeclaration(n), n.Is("class_declaration"), n.Is("abstract_class_declaration"):
		c.named(s, c.text(n.Child("name")), n.Child("name"), n, ir.Final)
	case n.Is("internal_module") || n.Operand().Is("internal_module"):
		module := cmp.Or(n.First("internal_module"), n)
		if name := c.text(module.Child("name")); !c.declared[name] && module.Child("body") != nil {
			c.members(s.inside(c.Class(s.class, c.Declaration(name, module, nil, ir.Namespace))), module.Child("body"))
		}
	case n.Is("ERROR"):
		for part := range n.Parts {
			c.declaration(s, part)
		}
	case c.File.TestCode && c.register(s, n):
	case n.Is("expression_statement") && c.memberAssignment(s, bare(n.Operand())):
	default:
		c.initialise(s.class, true, n, func() []*neutral.Node { return c.statement(nil, n) })
	}
}

// initialise adds statements to a class's initialiser, in a scope of their own.
func (c *converter) initialise(class *ir.Class, static bool, at *syntax.Node, fill func() []*neutral.Node) {
	c.Initialise(class, static, c.scoped(at, fill))
}

// memberAssignment declares what is assigned to the exports or to a prototype, and reports whether the expression does that.
func (c *converter) memberAssignment(s *suite, n *syntax.Node) bool {
	if !n.Is("assignment_expression") {
		return false
	}
	target, value := bare(n.Child("left")), bare(n.Child("right"))
	if class, name := c.prototypeMember(target); class != "" && c.declared[class] && isFunction(value) {
		c.method(c.prototypeClass(s, class, n), name, value, 0)
		return true
	}
	return s.class == c.File.Namespace && c.exportAssignment(s, target, value)
}

func (c *converter) prototypeClass(s *suite, name string, at *syntax.Node) *ir.Class {
	if s.prototypes = withKey(s.prototypes, name); s.prototypes[name] == nil {
		s.prototypes[name] = c.Class(s.class, c.Declaration(name, at, nil, 0))
	}
	return s.prototypes[name]
}

func (c *converter) declarator(s *suite, n *syntax.Node, isConstant bool) {
	pattern, value := n.Child("name"), bare(n.Child("value"))
	var modifiers ir.Modifiers
	if isConstant {
		modifiers = ir.Final
	}
	switch {
	case c.importBy(pattern, value, c.bindImport):
	case isName(pattern) && value == nil:
		c.Field(s.class, c.Declaration(c.text(pattern), n, pattern, 0), c.typeName(n.Child("type")), pattern, nil)
	case isName(pattern) && (c.isExports(value) || c.isExports(bare(value.Child("left")))): // As in var app = module.exports = {}.
		c.holders[c.text(pattern)] = true
		if value.Is("assignment_expression") {
			c.exportWhole(s, value, true)
		}
	case isName(pattern):
		c.named(s, c.text(pattern), pattern, value, modifiers)
	default:
		c.fields(s.class, pattern, c.expression(value), modifiers)
	}
}

// fields declares one for each name in a pattern. The value may be missing.
func (c *converter) fields(class *ir.Class, pattern *syntax.Node, value *neutral.Node, modifiers ir.Modifiers) {
	keep := func(statement *neutral.Node) { c.Initialise(class, true, statement) }
	c.unpack(pattern, value, keep, func(name *syntax.Node, value *neutral.Node) {
		c.Field(class, c.Declaration(c.text(name), name, nil, modifiers), "", name, value)
	})
}

// named declares a name of a module or a suite as the function, class or variable that its value makes it.
func (c *converter) named(s *suite, name string, nameAt, value *syntax.Node, modifiers ir.Modifiers) {
	if nameAt == nil || value == nil {
		return
	}
	c.declared[name] = true
	_, hasPrototype := s.prototypes[name]
	switch isCode := isFunction(value) || isFunctionDeclaration(value) || value.Is("method_definition"); {
	case isCode && hasPrototype:
		c.method(c.prototypeClass(s, name, value), ir.Constructor, value, 0)
	case isCode && c.contentsOf(s, value) == someTests: // It is read where it is called.
	case isCode:
		c.method(s.class, name, value, 0)
		if c.contentsOf(s, value) == onlyHooks {
			c.hookGroup(s, name, value)
		}
	case value.Child("body").Is("class_body"):
		c.class(s.class, name, value)
	case value.Is("object") && !c.File.TestCode && hasMethod(value):
		c.singleton(s.class, name, value)
	default:
		c.Field(s.class, c.Declaration(name, spanning(nameAt, value), nameAt, modifiers), "", nameAt, c.expression(value))
	}
}

func spanning(first, last *syntax.Node) *syntax.Node {
	return &syntax.Node{Start: first.Start, Line: first.Line, End: last.End, EndLine: last.EndLine}
}

func (c *converter) method(class *ir.Class, name string, function *syntax.Node, modifiers ir.Modifiers) {
	method := &ir.Method{Declaration: c.Declaration(name, function, function.Child("name"), modifiers|ir.AnyArity), ResultName: c.typeName(function.Child("return_type"))}
	if function.First("async") != nil {
		method.Annotations = []ir.Annotation{{Name: asyncMark}}
	}
	body, parameters := c.withThis(!class.Is(ir.Namespace), function)
	if function.Child("body") == nil {
		body = nil
	}
	c.Method(class, method, nil, body, parameters...)
}

func (c *converter) class(outer *ir.Class, name string, n *syntax.Node) {
	var modifiers ir.Modifiers
	if n.Is("abstract_class_declaration") {
		modifiers = ir.Abstract
	}
	class := c.Class(outer, c.Declaration(name, n, n.Child("name"), modifiers))
	for clause := range n.First("class_heritage").Parts {
		if !clause.Is("implements_clause") {
			class.Extends = c.className(bare(cmp.Or(clause.Child("value"), clause)))
			continue
		}
		for implemented := range clause.Parts {
			class.Implements = append(class.Implements, c.typeName(implemented))
		}
	}
	c.hasThis = true
	for member := range n.Child("body").Parts {
		c.classMember(class, member)
	}
	c.hasThis = false
}

func (c *converter) classMember(class *ir.Class, n *syntax.Node) {
	name, value := c.keyOf(n), bare(n.Child("value"))
	var modifiers ir.Modifiers
	if n.First("static") != nil {
		modifiers = ir.Static
	}
	switch {
	case n.Is("class_static_block"):
		c.Initialise(class, true, c.block(n.Child("body")))
	case name == "" || n.Is("method_signature"):
	case name == "constructor":
		for _, parameter := range parametersOf(n) {
			if own := patternOf(parameter); isParameterProperty(parameter) && own != nil {
				c.Field(class, c.Declaration(c.text(own), parameter, nil, 0), c.typeName(parameter.Child("type")), own, nil)
			}
		}
		c.method(class, ir.Constructor, n, 0)
	case n.Is("method_definition") || n.Is("abstract_method_signature"):
		c.method(class, name, n, modifiers)
	case isFunction(value):
		c.method(class, name, value, modifiers)
	case strings.HasSuffix(n.Kind, "field_definition"):
		if n.First("readonly") != nil {
			modifiers |= ir.Final
		}
		c.Field(class, c.Declaration(name, n, nil, modifiers), c.typeName(n.Child("type")), cmp.Or(n.Child("name"), n.Child("property")), c.expression(value))
	}
}

func hasMethod(object *syntax.Node) bool {
	for entry := range object.Parts {
		if entry.Is("method_definition") || isFunction(valueOf(entry)) {
			return true
		}
	}
	return false
}

// singleton declares an object literal that has methods as a class whose members are all static.
func (c *converter) singleton(outer *ir.Class, name string, object *syntax.Node) {
	class := c.Class(outer, c.Declaration(name, object, nil, 0))
	for entry := range object.Parts {
		switch key, value := c.keyOf(entry), valueOf(entry); {
		case key == "" || value == nil:
		case entry.Is("method_definition") || isFunction(value):
			c.method(class, key, value, ir.Static)
		default:
			c.Field(class, c.Declaration(key, entry, nil, ir.Static), "", cmp.Or(entry.Child("key"), entry), c.expression(value))
		}
	}
}

// declareInterface lets a call through an interface reach the classes that implement it.
func (c *converter) declareInterface(s *suite, n *syntax.Node) {
	name := c.text(n.Child("name"))
	if _, _, isImported := c.Imported(name); isImported || c.declared[name] || n.Child("body").First("method_signature") == nil {
		return
	}
	class := c.Class(s.class, c.Declaration(name, n, nil, ir.Abstract))
	for member := range n.Child("body").Parts {
		if member.Is("method_signature") {
			c.method(class, c.keyOf(member), member, 0)
		}
	}
}

// typeName returns the one class or primitive that a type stands for, or "". A promise stands for its result.
func (c *converter) typeName(n *syntax.Node) string {
	switch {
	case n.Is("type_annotation"), n.Is("parenthesized_type"):
		return c.typeName(n.Operand())
	case n.Is("generic_type") && c.text(n.Child("name")) == "Promise":
		return c.typeName(n.Child("type_arguments").Operand())
	case n.Is("generic_type"):
		return c.typeName(n.Child("name"))
	case n.Is("union_type") && nth(partsOf(n), 1).Is("literal_type"):
		return c.typeName(n.Operand())
	case n.Is("type_identifier"), n.Is("nested_type_identifier"), n.Is("predefined_type"):
		if name := c.text(n); len(name) > 1 && !vagueTypes[name] && !strings.ContainsAny(name, " \t\n\"") {
			return name
		}
	}
	return ""
}

// vagueTypes say less than the value that is assigned.
var vagueTypes = lang.NameSet("any unknown object void ReturnType Awaited InstanceType Partial Readonly Record")
