package ir

import (
	"cmp"
	"slices"
	"strings"
)

// Type is a static type. Class is nil for one that the program does not declare.
type Type struct {
	Name  string // The simple name; empty when unknown.
	Class *Class
	// Namesake is set for a class that only shares its name with one of the standard library.
	Namesake bool
	// Exact is set when the value is known to be of that very class, and of no subclass.
	Exact bool
}

func (p *Program) typeOf(scope *Class, name string) Type {
	return newType(scope.File, name, p.FindClass(scope, name))
}

// newType returns the type that a name, as written in a file, was resolved to.
func newType(file *File, name string, class *Class) Type {
	if class != nil && class.File.Namespace != nil {
		name = class.Name // An import may have renamed it.
	}
	return Type{Name: SimpleName(name), Class: class, Namesake: file.Dialect.IsNamesake(file, name, class)}
}

// FindClass resolves a simple or qualified class name as seen from scope, or returns nil.
func (p *Program) FindClass(scope *Class, name string) *Class {
	if specifier, rest, ok := cutSpecifier(name); ok {
		return p.findImported(scope, specifier, rest)
	}
	first, rest, qualified := strings.Cut(name, ".")
	if !IsCapitalized(first) {
		if !qualified {
			return nil
		}
		return p.nearest(scope.File, name)
	}
	class := p.findSimple(scope, first)
	for class != nil && rest != "" {
		first, rest, _ = strings.Cut(rest, ".")
		class = class.memberClass(first)
	}
	return class
}

func (p *Program) findSimple(scope *Class, name string) *Class {
	for class := scope; class != nil; class = class.Outer {
		if class.Name == name {
			return class
		}
		if member := class.memberClass(name); member != nil {
			return member
		}
	}
	file := scope.File
	if imported, ok := file.Imports.Find(name); ok {
		return p.nearest(file, imported)
	}
	if holder, ok := file.StaticImports.Find(name); ok {
		return p.nearest(file, holder+"."+name)
	}
	if class := p.nearest(file, strings.TrimPrefix(file.Package+"."+name, ".")); class != nil {
		return class
	}
	for _, wildcard := range file.Wildcards {
		if class := p.nearest(file, wildcard+"."+name); class != nil {
			return class
		}
	}
	return nil
}

func (c *Class) memberClass(name string) *Class {
	if member := c.nested[name]; member != nil {
		return member
	}
	if c.whole != nil && c.whole.classes[name] != nil {
		return c.whole.classes[name]
	}
	for _, ancestor := range c.Lineage {
		if member := ancestor.nested[name]; member != nil {
			return member
		}
	}
	return nil
}

// nearest picks, among classes of one name, the one that shares most of its
// path with from: without the build files that is the best sign of a module.
func (p *Program) nearest(from *File, name string) *Class {
	candidates := p.classes[name]
	if len(candidates) == 0 {
		return nil
	}
	// Candidates are ordered by path, so the best is next to where from would be.
	at, _ := slices.BinarySearchFunc(candidates, from.Path, func(c *Class, path string) int {
		return strings.Compare(c.File.Path, path)
	})
	before, after := candidates[max(at-1, 0)], candidates[min(at, len(candidates)-1)]
	if sharedPrefix(before.File.Path, from.Path) > sharedPrefix(after.File.Path, from.Path) {
		return before
	}
	return after
}

func sharedPrefix(a, b string) int {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

// staticImporters yields the classes whose static member name could be imported into file.
func (p *Program) staticImporters(file *File, name string) func(func(*Class) bool) {
	return func(yield func(*Class) bool) {
		holders := file.Wildcards
		if holder, ok := file.StaticImports.Find(name); ok {
			holders = []string{holder}
		}
		for _, holder := range holders {
			if class := cmp.Or(p.nearest(file, holder), p.spaces[holder]); class != nil && !yield(class) {
				return
			}
		}
	}
}

// Field returns the field of a name that the class declares or inherits, or nil.
// An assignment to a field that an ancestor has too does not make another.
func (c *Class) Field(name string) (found *Field) {
	for _, class := range c.Lineage {
		if found = cmp.Or(class.ownField(name), found); found != nil && !found.Is(Implicit) {
			break
		}
	}
	return found
}

// IsCapitalized reports whether a name begins with an ASCII capital, as classes and constants do.
func IsCapitalized(name string) bool { return name != "" && 'A' <= name[0] && name[0] <= 'Z' }

// LooksLikeClass reports whether a name is spelled like a class rather than a constant or a variable.
func LooksLikeClass(name string) bool {
	return IsCapitalized(name) && strings.ContainsFunc(name, func(r rune) bool { return 'a' <= r && r <= 'z' })
}
