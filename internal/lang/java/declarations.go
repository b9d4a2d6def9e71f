package java

import (
	"slices"
	"strings"

	"neuroflake/internal/analysis/ir"
)

// maxClassDepth bounds the nesting of member classes, whose names grow with it.
const maxClassDepth = 100

// members collects the parts of a class that are lowered once all its constants are known.
type members struct {
	class            *ir.Class
	constants        map[string]constant
	outer            *members
	depth            int
	ofInterface      bool
	static, instance []node
	methods          []pendingMethod
}

type pendingMethod struct {
	method *ir.Method
	syntax *node
}

// declare reads the top level of a file.
func (u *unit) declare(root *node) {
	loose := &members{class: &ir.Class{File: u.file}}
	u.declareAll(root, loose)
	if len(loose.methods) > 0 {
		u.file.Classes = append(u.file.Classes, loose.class)
		u.lowerMembers(loose)
	}
}

func (u *unit) declareAll(parent *node, m *members) {
	var nested []*node
	for i := range parent.Children {
		switch n := &parent.Children[i]; n.Kind {
		case "package_declaration":
			u.file.Package = u.intern(u.typeName(firstName(n)))
			u.file.TestCode = InTestFolder(u.file.Path, u.file.Package)
		case "import_declaration":
			u.declareImport(n)
		case "class_declaration", "interface_declaration", "enum_declaration", "record_declaration", "annotation_type_declaration":
			nested = append(nested, n)
		case "method_declaration", "constructor_declaration", "compact_constructor_declaration":
			u.declareMethod(n, m)
		case "field_declaration", "constant_declaration", "local_variable_declaration":
			u.declareFields(n, m)
		case "enum_constant":
			constant := &ir.Field{Declaration: u.declaration(n, n.Child("name")), Class: m.class, TypeName: m.class.Name}
			constant.Modifiers |= ir.Static | ir.Final
			m.class.Fields = append(m.class.Fields, constant)
		case "static_initializer":
			m.static = append(m.static, n.Children[1:]...)
		case "block":
			m.instance = append(m.instance, *n)
		case "enum_body_declarations", "ERROR":
			u.declareAll(n, m)
		case "class":
			// The parser lost this class to a syntax error; its members follow as siblings.
			if m.class.Name == "" && i+1 < len(parent.Children) && parent.Children[i+1].Is("identifier") {
				m.class.Declaration = ir.Declaration{Name: u.intern(u.text(&parent.Children[i+1])), Line: n.Line, NameLine: n.Line, EndLine: parent.EndLine}
				m.class.Extends = u.intern(u.typeName(parent.First("superclass")))
			}
		}
	}
	for _, n := range nested {
		if m.depth < maxClassDepth {
			u.declareClass(n, m)
		}
	}
}

func firstName(n *node) *node {
	if name := n.First("scoped_identifier"); name != nil {
		return name
	}
	return n.First("identifier")
}

// maxWildcards is far more than a file has. Every unknown name is tried against each of them.
const maxWildcards = 256

func (u *unit) declareImport(n *node) {
	name := strings.Clone(u.typeName(firstName(n)))
	simple := ir.SimpleName(name)
	switch {
	case n.First("asterisk") != nil:
		if len(u.file.Wildcards) < maxWildcards {
			u.file.Wildcards = append(u.file.Wildcards, name)
		}
	case n.First("static") != nil:
		u.staticImports[simple] = strings.TrimSuffix(name, "."+simple)
	default:
		u.imports[simple] = name
	}
	if frameworkOfPackage(name) != "" {
		u.file.TestCode = true
	}
}

func (u *unit) declareClass(n *node, outer *members) {
	class := &ir.Class{Declaration: u.declaration(n, n.Child("name")), File: u.file}
	if outer.depth > 0 {
		class.Outer = outer.class
	}
	class.Extends = u.intern(u.typeName(n.Child("superclass")))
	for _, kind := range []string{"super_interfaces", "extends_interfaces"} {
		for name := range n.First(kind).First("type_list").Parts {
			class.Implements = append(class.Implements, u.intern(u.typeName(name)))
		}
	}
	switch n.Kind {
	case "interface_declaration":
		class.Modifiers |= ir.Abstract | ir.Static
	case "annotation_type_declaration":
		class.Modifiers |= ir.Abstract | ir.AnnotationType
	}
	// Only a plain class within a class needs an instance of the one around it.
	if outer.depth > 0 && (outer.ofInterface || !n.Is("class_declaration")) {
		class.Modifiers |= ir.Static
	}
	u.file.Classes = append(u.file.Classes, class)
	m := &members{class: class, outer: outer, depth: outer.depth + 1, ofInterface: n.Is("interface_declaration") || n.Is("annotation_type_declaration")}
	m.static = u.annotatedServers(n.First("modifiers"))
	if body := n.Child("body"); body != nil {
		u.declareAll(body, m)
	}
	u.lowerMembers(m)
}

func (u *unit) declareMethod(n *node, m *members) {
	method := &ir.Method{Declaration: u.declaration(n, n.Child("name")), Class: m.class}
	method.ResultName = u.intern(u.typeName(n.Child("type")))
	if n.Kind != "method_declaration" {
		method.Name = ir.Constructor
	}
	if n.Child("body") == nil {
		method.Modifiers |= ir.Abstract
	}
	method.Modifiers |= u.impliedModifiers(method)
	for parameter := range n.Child("parameters").Parts {
		if parameter.Is("spread_parameter") {
			method.Modifiers |= ir.Variadic
		}
		method.Parameters = append(method.Parameters, u.intern(u.typeName(parameter.Child("type"))))
	}
	m.class.Methods = append(m.class.Methods, method)
	m.methods = append(m.methods, pendingMethod{method, n})
}

var (
	mockAnnotations    = []string{"Mock", "MockBean", "MockitoBean", "InjectMock", "Mocked", "Injectable"}
	managedAnnotations = []string{"Rule", "ClassRule", "RegisterExtension", "TempDir"}
	injectAnnotations  = []string{"Autowired", "Inject", "Resource", "PersistenceContext"}
)

func (u *unit) declareFields(n *node, m *members) {
	for declarator := range n.Parts {
		if !declarator.Is("variable_declarator") {
			continue
		}
		field := &ir.Field{Declaration: u.declaration(n, declarator.Child("name")), Class: m.class}
		field.TypeName = u.intern(u.typeName(n.Child("type")))
		if n.Is("constant_declaration") {
			field.Modifiers |= ir.Static | ir.Final
		}
		field.Mock = hasAnnotation(&field.Declaration, mockAnnotations...)
		field.Managed = hasAnnotation(&field.Declaration, managedAnnotations...)
		field.KeptForClass = hasAnnotation(&field.Declaration, "ClassRule") && !hasAnnotation(&field.Declaration, "Rule")
		field.Injected = hasAnnotation(&field.Declaration, injectAnnotations...)
		if name := declarator.Child("name"); name != nil {
			field.NameStart, field.NameEnd = name.Start, name.End
		}
		m.class.Fields = append(m.class.Fields, field)
		if declarator.Child("value") != nil {
			u.declareInitialiser(field, declarator, m)
		}
	}
}

func (u *unit) declareInitialiser(field *ir.Field, declarator *node, m *members) {
	name, value := *declarator.Child("name"), *declarator.Child("value")
	if field.Is(ir.Final) {
		b := body{unit: u, members: m}
		if c := b.evaluate(&value); c.known() && !fractionTypes[field.TypeName] {
			if m.constants == nil {
				m.constants = map[string]constant{}
			}
			m.constants[field.Name] = c
		}
		if kind, text, ok := b.literal(&value); ok {
			constant := placed(ir.Op{Kind: kind, Name: u.symbol(text)}, &value)
			field.Constant = &constant
			return
		}
	}
	name.Field, value.Field = "left", "right"
	assignment := statementOf(synthetic("assignment_expression", declarator, name, node{Kind: "=", Field: "operator"}, value))
	if field.Is(ir.Static) {
		m.static = append(m.static, assignment)
	} else {
		m.instance = append(m.instance, assignment)
	}
}

func (u *unit) lowerMembers(m *members) {
	if u.file.Imports == nil {
		u.publishImports()
	}
	for _, pending := range m.methods {
		if block := pending.syntax.Child("body"); block != nil {
			u.lowerBody(pending.method, m, pending.syntax.Child("parameters"), block)
		}
	}
	m.class.StaticInit = u.lowerInitialiser(m, m.static, ir.Static)
	m.class.InstanceInit = u.lowerInitialiser(m, m.instance, 0)
}

func (u *unit) lowerInitialiser(m *members, statements []node, modifiers ir.Modifiers) *ir.Method {
	if len(statements) == 0 {
		return nil
	}
	method := &ir.Method{Class: m.class, Declaration: ir.Declaration{Name: ir.Constructor, Modifiers: modifiers}}
	block := synthetic("block", &statements[0], statements...)
	u.lowerBody(method, m, nil, &block)
	return method
}

var modifierKeywords = map[string]ir.Modifiers{
	"static": ir.Static, "final": ir.Final, "public": ir.Public,
	"private": ir.Private, "abstract": ir.Abstract, "synchronized": ir.Synchronized,
}

func (u *unit) declaration(n, name *node) ir.Declaration {
	d := ir.Declaration{Name: u.intern(u.text(name)), Line: n.Line, NameLine: n.Line, EndLine: n.EndLine}
	if name != nil {
		d.NameLine = name.Line
	}
	if modifiers := n.First("modifiers"); modifiers != nil {
		for i := range modifiers.Children {
			if modifier := &modifiers.Children[i]; !modifier.Named {
				d.Modifiers |= modifierKeywords[modifier.Kind]
			} else if annotation := u.annotation(modifier); !slices.Contains(compilerAnnotations, annotation.Name) {
				d.Annotations = append(d.Annotations, annotation)
			}
		}
	}
	return d
}

var compilerAnnotations = []string{"Override", "SuppressWarnings", "Deprecated", "SafeVarargs"}

func (u *unit) annotation(n *node) ir.Annotation {
	annotation := ir.Annotation{Name: u.intern(u.typeName(n.Child("name")))}
	if configuresTests(ir.SimpleName(annotation.Name)) {
		annotation.Words = u.wordsOf(n.Child("arguments"))
	}
	for argument := range n.Child("arguments").Parts {
		value := argument
		if argument.Is("element_value_pair") {
			value = argument.Child("value")
		}
		switch key := u.text(argument.Child("key")); {
		case key == "enabled":
			annotation.Disabled = value.Is("false")
		case key == "dataProvider":
			annotation.DataGiven = true
		case value.Is("class_literal"):
			annotation.Argument = u.intern(ir.SimpleName(u.typeName(value.Operand())))
		}
	}
	return annotation
}

func hasAnnotation(d *ir.Declaration, names ...string) bool {
	return slices.ContainsFunc(d.Annotations, func(a ir.Annotation) bool {
		return slices.Contains(names, ir.SimpleName(a.Name))
	})
}
