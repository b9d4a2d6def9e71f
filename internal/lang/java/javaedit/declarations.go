package javaedit

import (
	"slices"
	"strings"
)

var (
	classKinds  = []string{"class_declaration", "interface_declaration", "enum_declaration", "record_declaration"}
	methodKinds = []string{"method_declaration", "constructor_declaration"}
)

// Class returns the named class at or around the node.
func (n *Node) Class() *Node { return n.Enclosing(classKinds...) }

// Method returns the method or constructor at or around the node.
func (n *Node) Method() *Node { return n.Enclosing(methodKinds...) }

// Body returns that of a class, a method, a lambda or a loop.
func (n *Node) Body() *Node { return n.Child("body") }

// Parameters returns those of a method.
func (n *Node) Parameters() []*Node { return n.Child("parameters").Children() }

// QualifiedName returns pkg.Outer.Inner for a class, as an import spells it.
func (n *Node) QualifiedName() string {
	if n == nil {
		return ""
	}
	if outer := n.Parent.Class(); outer != nil {
		return outer.QualifiedName() + "." + n.Name()
	}
	return strings.TrimPrefix(n.File.Package+"."+n.Name(), ".")
}

// Declaration returns the whole declaration of a variable, with its modifiers and type. Any other node is its own.
func (n *Node) Declaration() *Node {
	if n.Is("variable_declarator") {
		return n.Parent
	}
	return n
}

// IsField reports whether a variable is a field.
func (n *Node) IsField() bool { return n.Declaration().Is("field_declaration", "constant_declaration") }

// HasModifier reports whether a class, method or variable is declared with a keyword.
func (n *Node) HasModifier(keyword string) bool {
	return n.Declaration().First("modifiers").First(keyword) != nil
}

// Annotation returns a declaration's annotation with one of the simple names.
func (n *Node) Annotation(names ...string) *Node {
	return n.Declaration().First("modifiers").child(func(c *Node) bool {
		return c.Is("annotation", "marker_annotation") && slices.Contains(names, c.Name())
	})
}

// Element returns the value that an annotation gives one of its elements.
func (n *Node) Element(name string) *Node {
	for _, argument := range n.Arguments() {
		if !argument.Is("element_value_pair") && name == "value" {
			return argument
		}
		if argument.Child("key").Text() == name {
			return argument.Child("value")
		}
	}
	return nil
}

// Members returns what a class itself declares, or a file's top-level declarations.
func (n *Node) Members() []*Node {
	switch {
	case n.Is("program", "class_body"):
		return n.Parts
	case n.Is("enum_declaration"):
		return n.Body().First("enum_body_declarations").Children()
	}
	return n.Body().Children()
}

func (n *Node) memberClass(name string) *Node {
	for _, member := range n.Members() {
		if member.Is(classKinds...) && member.Name() == name {
			return member
		}
	}
	return nil
}

// Supertypes returns the types that a class extends or implements, as written.
func (n *Node) Supertypes() []*Node {
	return slices.Concat(n.First("superclass").Children(), n.First("super_interfaces").Part(0).Children(), n.First("extends_interfaces").Part(0).Children())
}

// Lineage returns a class and, nearest first, its supertypes in the project.
func (n *Node) Lineage() []*Node {
	if n == nil {
		return nil
	}
	lineage := []*Node{n}
	for i := 0; i < len(lineage); i++ {
		for _, written := range lineage[i].Supertypes() {
			if super := lineage[i].Parent.ClassNamed(written.Text()); super != nil && !slices.Contains(lineage, super) {
				lineage = append(lineage, super)
			}
		}
	}
	return lineage
}

// Methods returns a class's methods with one of the names, or without names all of them. Inherited ones come last.
func (n *Node) Methods(names ...string) []*Node {
	var methods []*Node
	for _, class := range n.Lineage() {
		for _, member := range class.Members() {
			if member.Is("method_declaration") && (len(names) == 0 || slices.Contains(names, member.Name())) {
				methods = append(methods, member)
			}
		}
	}
	return methods
}

// Constructors returns those of a class.
func (n *Node) Constructors() []*Node {
	return slices.DeleteFunc(slices.Clone(n.Members()), func(member *Node) bool { return !member.Is("constructor_declaration") })
}

// Fields returns the variables that a class declares or inherits. Each has a Name, and may have the child "value".
func (n *Node) Fields() []*Node {
	var fields []*Node
	for _, class := range n.Lineage() {
		for _, member := range class.Members() {
			if member.IsField() {
				fields = append(fields, member.declarators()...)
			}
		}
	}
	return fields
}

// Field returns one of Fields.
func (n *Node) Field(name string) *Node { return named(n.Fields(), name) }

func (n *Node) declarators() []*Node {
	return slices.DeleteFunc(slices.Clone(n.Parts), func(part *Node) bool { return !part.Is("variable_declarator") })
}

func named(declarations []*Node, name string) *Node {
	for _, declaration := range declarations {
		if declaration.Name() == name {
			return declaration
		}
	}
	return nil
}

// ClassNamed returns the project's class that a written type means at the node.
func (n *Node) ClassNamed(written string) *Node {
	written, _, _ = strings.Cut(written, "<")
	if n == nil || written == "" || strings.HasSuffix(written, "]") {
		return nil
	}
	names := strings.Split(written, ".")
	if first := n.classInScope(names[0]); first != nil {
		return nestedClass(first, names[1:])
	}
	if len(names) > 1 && len(n.File.Project.byName[names[len(names)-1]]) > 0 {
		return n.File.Project.Class(written)
	}
	return nil
}

func (n *Node) classInScope(name string) *Node {
	for scope := n; scope != nil; scope = scope.Parent {
		if scope.Is(classKinds...) || scope.Is("program") {
			if class := scope.memberClass(name); class != nil {
				return class
			}
		}
	}
	project := n.File.Project
	if imported := n.File.importOf(name, false); imported != "" {
		return project.Class(imported)
	}
	for _, file := range project.byName[name] {
		if f := project.File(file); f != nil && (f.Package == n.File.Package || n.File.importsAllOf(f.Package, false)) {
			return f.Root.memberClass(name)
		}
	}
	return nil
}
