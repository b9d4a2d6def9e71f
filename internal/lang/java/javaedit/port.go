package javaedit

import (
	"slices"
	"strings"
	"unicode"
)

// deepestInlining is how many variables in a row Port replaces by their values.
const deepestInlining = 4

// Port returns code that means in another class what a node means where it stands. It qualifies and imports names, and
// replaces a variable that cannot be seen there by its one value. The variables that are declared within along stay as
// they are. It reports false for code that cannot be moved.
func (p *Patch) Port(n, class *Node, along ...*Node) (code string, isPortable bool) {
	move := porter{p, class, append(slices.Clip(along), n), n != nil}
	code = move.code(n, deepestInlining)
	return code, move.isPortable
}

type porter struct {
	patch      *Patch
	class      *Node
	along      []*Node
	isPortable bool
}

func (m *porter) code(n *Node, depth int) string {
	replaced := map[*Node]string{}
	n.Walk(func(part *Node) bool {
		code := ""
		switch {
		case part.Is("this", "super"):
			m.need(m.inherits(part.Class()) || n.Contains(part.Enclosing("class_body")))
		case part.Is("scoped_type_identifier"):
			return unicode.IsUpper(rune(part.Text()[0]))
		case part.Is("field_access") && part.Receiver().Is("this") && !m.canSee(part.Variable()):
			code = m.variable(part, depth)
		case part.Is("type_identifier") && part.Parent.Part(0) != part && part.Parent.Is("scoped_type_identifier"):
		case part.Is("type_identifier"):
			code = m.typeName(part)
		case part.Role == "name" && part.Parent.Is("method_invocation") && part.Parent.Receiver() == nil:
			code = m.method(part.Parent)
		case !part.Is("identifier") || part.Role == "name" || part.Role == "key":
		case part.Role == "field":
			m.need(part.Variable() == nil || part.Variable().IsVisibleIn(m.class))
		case part.Parent.Is("method_reference") && part.Parent.Part(0) != part:
		default:
			code = m.variable(part, depth)
		}
		if code != "" {
			replaced[part] = code
		}
		return code == ""
	})
	return n.CodeWith(replaced)
}

func (m *porter) need(holds bool) { m.isPortable = m.isPortable && holds }

func (m *porter) inherits(class *Node) bool { return slices.Contains(m.class.Lineage(), class) }

func (m *porter) canSee(member *Node) bool {
	return member != nil && m.inherits(member.Parent.Class()) && member.IsVisibleIn(m.class)
}

func (m *porter) variable(use *Node, depth int) string {
	variable := use.Variable()
	switch {
	case variable == nil && use.File.importOf(use.Text(), true) != "":
		return m.patch.Static(m.class, strings.TrimSuffix(use.File.importOf(use.Text(), true), "."+use.Text()), use.Text())
	case variable == nil:
		return m.typeName(use)
	case slices.ContainsFunc(m.along, func(n *Node) bool { return n.Contains(variable) }), variable.IsField() && m.canSee(variable):
		return ""
	case variable.IsField() && (variable.HasModifier("static") || variable.Parent.Is("constant_declaration")) && variable.IsVisibleIn(m.class):
		return m.patch.ClassName(m.class, variable.Class()) + "." + variable.Name()
	}
	values := variable.Values()
	if m.need(len(values) == 1 && depth > 0 && use.Role != "left" && !values[0].Is("array_initializer")); !m.isPortable {
		return ""
	}
	code := m.code(values[0], depth-1)
	if !use.Parent.Is("argument_list") && values[0].Is("binary_expression", "ternary_expression", "cast_expression") {
		return "(" + code + ")"
	}
	return code
}

func (m *porter) method(call *Node) string {
	switch callee, imported := call.Callee(), call.File.importOf(call.Name(), true); {
	case m.canSee(callee):
	case callee != nil:
		m.need(callee.HasModifier("static") && callee.IsVisibleIn(m.class))
		return m.patch.ClassName(m.class, callee.Class()) + "." + call.Name()
	case imported != "":
		return m.patch.Static(m.class, strings.TrimSuffix(imported, "."+call.Name()), call.Name())
	}
	return ""
}

func (m *porter) typeName(name *Node) string {
	if !unicode.IsUpper(rune(name.Text()[0])) {
		return "" // A package.
	}
	if class := name.ClassNamed(name.Text()); class != nil {
		return m.patch.ClassName(m.class, class)
	}
	return m.patch.TypeFrom(m.class, name.File, name.Text())
}

// ClassName returns how code at a node can name one of the project's classes.
func (p *Patch) ClassName(at, class *Node) string {
	if outer := class.Parent.Class(); outer != nil && at.ClassNamed(class.Name()) != class {
		return p.ClassName(at, outer) + "." + class.Name()
	}
	if at.ClassNamed(class.Name()) == class {
		return class.Name()
	}
	return p.Type(at, class.QualifiedName())
}

// commonPackages tells which wildcard a class of the JDK comes from, for those that shared state is often made of.
var commonPackages = map[string][]string{
	"java.util": {"ArrayList", "Arrays", "Calendar", "Collection", "Collections", "Date", "HashMap", "HashSet", "LinkedHashMap", "List", "Locale", "Map", "Properties", "Set", "TimeZone"},
	"java.io":   {"File", "InputStream", "PrintStream", "Reader"},
}

// TypeFrom returns how code at a node can name the library's class that has a simple name in some file.
func (p *Patch) TypeFrom(at *Node, file *File, simple string) string {
	if imported := file.importOf(simple, false); imported != "" {
		return p.Type(at, imported)
	}
	for pkg, classes := range commonPackages {
		if slices.Contains(classes, simple) && file.importsAllOf(pkg, false) {
			return p.Type(at, pkg+"."+simple)
		}
	}
	return simple
}

// IsVisibleIn reports whether a class may use a field or a method.
func (n *Node) IsVisibleIn(class *Node) bool {
	switch owner := n.Parent.Class(); {
	case n.HasModifier("private"):
		return n.File == class.File
	case n.HasModifier("public") || owner.Is("interface_declaration") || n.File.Package == class.File.Package:
		return true
	default:
		return n.HasModifier("protected") && slices.Contains(class.Lineage(), owner)
	}
}
