package kotlin

import (
	"path"
	"strings"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/lang"
	"neuroflake/internal/lang/java"
	"neuroflake/internal/lang/neutral"
	"neuroflake/internal/lang/syntax"
)

type (
	node = syntax.Node
	code = neutral.Node
)

// unit is the state of lowering one file.
type unit struct {
	*neutral.Unit
	tree *syntax.File
	top  *owner
	// imports maps the names that the file imports to their qualified ones, and aliases those that it renames.
	imports, aliases map[string]string
	// properties describes those of the file by name, whichever class has them.
	properties map[string]property

	usesMatchers, usesMockK, usesVirtualTime bool

	scopes
	context coroutineContext
}

// maxWildcards is far more than a file has. Every unknown name is tried against each of them.
const maxWildcards = 256

func newUnit(tree *syntax.File, file *ir.File, options lang.Options) *unit {
	u := &unit{tree: tree, imports: map[string]string{}, aliases: map[string]string{}, properties: map[string]property{}}
	u.locals = map[string]*local{}
	file.Package = strings.Clone(u.dotted(tree.Root.First("package_header").First("identifier")))
	file.Space, file.TestCode = file.Package, inTestFolder(file.Path, file.Package)
	u.Unit = neutral.NewUnit(tree, style, file, u.facadeName(file.Path), options)
	u.top = &owner{class: file.Namespace, static: true}
	u.readImports()
	u.usesVirtualTime = u.usesVirtualTime || strings.Contains(tree.Source, "runTest")
	return u
}

// facadeName returns the class that Java sees a file's top level as.
func (u *unit) facadeName(file string) string {
	name := strings.TrimSuffix(path.Base(file), path.Ext(file))
	return u.jvmName(u.tree.Root, capitalise(name)+"Kt")
}

func (u *unit) readImports() {
	classes, members := map[string]string{}, map[string]string{}
	u.tree.Root.Walk(func(n *node) bool {
		if !n.Is("import_header") {
			return n == u.tree.Root || n.Is("import_list") || n.Is("ERROR")
		}
		qualified := u.Keep(strings.Replace(u.dotted(n.First("identifier")), ".Companion", "", 1))
		u.noteLibrary(qualified)
		if n.First("wildcard_import") != nil {
			if len(u.File.Wildcards) < maxWildcards {
				u.File.Wildcards = append(u.File.Wildcards, qualified)
			}
			return false
		}
		name := ir.SimpleName(qualified)
		if alias := n.First("import_alias").Operand(); alias != nil {
			u.aliases[u.name(alias)] = qualified
			if ir.LooksLikeClass(name) { // It is spelled out where it is used, since the file may also use its namesake.
				return false
			}
		}
		if u.imports[name] = qualified; ir.IsCapitalized(name) {
			classes[name] = qualified
		}
		if !ir.LooksLikeClass(name) {
			members[name] = strings.TrimSuffix(qualified, "."+name)
		}
		return false
	})
	u.File.Imports, u.File.StaticImports = ir.NewImports(classes), ir.NewImports(members)
}

func (u *unit) noteLibrary(imported string) {
	from := func(prefix string) bool { return strings.HasPrefix(imported+".", prefix+".") }
	u.usesMatchers = u.usesMatchers || from("io.kotest") || from("io.kotlintest") || from("org.amshove.kluent")
	u.usesMockK = u.usesMockK || from("io.mockk")
	u.usesVirtualTime = u.usesVirtualTime || from("kotlinx.coroutines.test") || from("io.kotest.core.test.testCoroutineScheduler")
	u.File.TestCode = u.File.TestCode || u.usesMatchers || u.usesMockK || from("kotlin.test") || java.IsOfFramework(imported)
}

// name returns an identifier without its backticks.
func (u *unit) name(n *node) string { return strings.Trim(u.tree.Text(n), "`") }

func (u *unit) dotted(n *node) string {
	var names []string
	for part := range n.Parts {
		if strings.HasSuffix(part.Kind, "_identifier") {
			names = append(names, u.name(part))
		}
	}
	return strings.Join(names, ".")
}

// original undoes an import's renaming of the first part of a name.
func (u *unit) original(name string) string {
	first, _, _ := strings.Cut(name, ".")
	switch qualified, renamed := u.aliases[first]; {
	case !renamed:
		return name
	case ir.LooksLikeClass(ir.SimpleName(qualified)):
		return qualified + name[len(first):]
	default:
		return ir.SimpleName(qualified) + name[len(first):]
	}
}

// javaTypes maps Kotlin's own types to those that they are on the JVM.
var javaTypes = map[string]string{
	"Unit": "void", "Boolean": "boolean", "Int": "int", "Long": "long", "Double": "double", "Float": "float", "Any": "Object",
	"MutableList": "List", "MutableSet": "Set", "MutableMap": "Map", "MutableCollection": "Collection", "MutableIterable": "Iterable",
}

// typeName returns a type's dotted name without its arguments, or "" if it has none.
func (u *unit) typeName(n *node) string {
	for n.Is("nullable_type") || n.Is("parenthesized_type") || n.Is("not_nullable_type") || n.Is("type_projection") {
		n = lastPart(n)
	}
	if !n.Is("user_type") {
		return ""
	}
	name := u.original(u.dotted(n))
	if onJVM, ok := javaTypes[name]; ok {
		return onJVM
	}
	return name
}

// declaredType returns the type that follows the colon among a node's children.
func (u *unit) declaredType(n *node) string { return u.typeName(after(n, ":")) }

// after returns the child that follows the first one of a kind, past any modifiers of a type.
func after(n *node, kind string) *node {
	for i := 0; n != nil && i+1 < len(n.Children); i++ {
		if n.Children[i].Kind != kind {
			continue
		}
		if n.Children[i+1].Is("type_modifiers") && i+2 < len(n.Children) {
			i++
		}
		return &n.Children[i+1]
	}
	return nil
}

func lastPart(n *node) (last *node) {
	for part := range n.Parts {
		last = part
	}
	return last
}

func lastChild(n *node) *node {
	if n == nil || len(n.Children) == 0 {
		return nil
	}
	return &n.Children[len(n.Children)-1]
}

func firstChild(n *node) *node {
	if n == nil || len(n.Children) == 0 {
		return nil
	}
	return &n.Children[0]
}

func capitalise(name string) string {
	if name == "" || name[0] < 'a' || name[0] > 'z' {
		return name
	}
	return string(name[0]-'a'+'A') + name[1:]
}
