package ir

import (
	"path"
	"strings"

	"neuroflake/internal/project/sourcetree"
)

// Languages with functions and variables outside classes keep them in a class with the modifier Namespace.
// Their code names a namespace by its import specifier in quotes, as in "net/http".Client.

// OwnNamespace names the namespaces around the code itself, and then the language's built-in names.
const OwnNamespace = `""`

// Global is the class under which a library table lists those built-in names.
const Global = "global"

// Imported returns the name of the namespace that an import specifier means.
func Imported(specifier string) string { return `"` + specifier + `"` }

// cutSpecifier splits a name that begins with a namespace.
func cutSpecifier(name string) (specifier, member string, ok bool) {
	end := strings.LastIndexByte(name, '"')
	if end <= 0 || name[0] != '"' {
		return "", "", false
	}
	return name[1:end], strings.TrimPrefix(name[end+1:], "."), true
}

// Surroundings is what linking may know of a project beside its sources. The zero value is nothing.
type Surroundings struct {
	// Tree holds the project's other files, such as its manifests. It may be nil.
	Tree *sourcetree.Tree
	// Locate lists the File.Space values that an import may mean, the likeliest first. It must be safe for concurrent use.
	Locate func(from *File, specifier string) []string
}

// joinSpaces registers each file's namespace, and lets the parts of a namespace or a class find each other's members.
func (p *Program) joinSpaces() {
	type identity struct{ space, class string }
	parts := map[identity][]*Class{}
	for _, file := range p.Files {
		if file.Namespace == nil {
			continue
		}
		if p.spaces[file.Space] == nil {
			p.spaces[file.Space] = file.Namespace
		}
		parts[identity{file.Space, ""}] = append(parts[identity{file.Space, ""}], file.Namespace)
		for _, class := range file.Classes {
			if class.Is(Partial) {
				parts[identity{file.Space, class.Name}] = append(parts[identity{file.Space, class.Name}], class)
			}
		}
	}
	for id, classes := range parts {
		if id.class != "" {
			joinClass(classes)
		}
	}
	for _, file := range p.Files {
		if file.Namespace != nil {
			file.adoptClasses()
			p.addFolders(file)
		}
	}
	for id, classes := range parts {
		if id.class == "" && len(classes) > 1 {
			joinMembers(classes)
		}
	}
}

// joinClass makes the part that declares the type stand for the others, which only add methods to it.
func joinClass(parts []*Class) {
	if len(parts) < 2 {
		return
	}
	main := parts[0]
	for _, part := range parts {
		if main.Is(Implicit) && !part.Is(Implicit) {
			main = part
		}
	}
	joinMembers(parts)
	for _, part := range parts {
		if part != main {
			part.mainPart = main
		}
	}
}

func (f *File) adoptClasses() {
	for _, class := range f.Classes {
		if class.Outer == nil && class != f.Namespace {
			f.Namespace.addNested(class)
		}
	}
}

// addFolders gives each folder above a file an empty namespace, since a Python package needs no file of its own.
func (p *Program) addFolders(file *File) {
	for dir := path.Dir(file.Space); dir != "." && dir != "/" && p.folders[dir] == nil; dir = path.Dir(dir) {
		folder := &Class{Declaration: Declaration{Name: path.Base(dir), Modifiers: Namespace | Implicit}}
		folder.File = &File{Path: dir, Space: dir, Dialect: file.Dialect, Namespace: folder}
		folder.Lineage, p.folders[dir] = []*Class{folder}, folder
	}
}

// FindNamespace returns the namespace that an import in a file means, or nil if the program lacks it.
func (p *Program) FindNamespace(from *File, specifier string) *Class {
	switch {
	case specifier == "":
		return from.Namespace
	case p.Locate == nil:
		return nil
	}
	return p.firstSpace(p.Locate(from, specifier)...)
}

func (p *Program) firstSpace(spaces ...string) *Class {
	for _, known := range []map[string]*Class{p.spaces, p.folders} {
		for _, space := range spaces {
			if found := known[space]; found != nil {
				return found
			}
		}
	}
	return nil
}

// export is what a name in a namespace stands for: a class or a namespace, or else a member of one.
type export struct {
	class *Class
	// holder declares the member. If it is nil, foreign names the library that does.
	holder          *Class
	foreign, member string
}

func (e export) found() bool { return e.class != nil || e.holder != nil || e.foreign != "" }

// maxExportSteps bounds the namespaces that are asked for one name. It is a judgement: an index file passes on a few dozen others.
const maxExportSteps = 256

// exportOf follows a name through a namespace's own imports, which it passes on.
func (p *Program) exportOf(space *Class, name string, steps *int) export {
	if *steps++; *steps > maxExportSteps {
		return export{}
	}
	if own := space.declares(name); own.found() || space != space.File.Namespace {
		return own
	}
	if imported, ok := space.File.Imports.Find(name); ok {
		if specifier, member, ok := cutSpecifier(imported); ok {
			if source := p.FindNamespace(space.File, specifier); source != space || member != name {
				return p.importFrom(source, specifier, member, steps)
			}
		}
	}
	for _, wildcard := range space.File.Wildcards {
		if specifier, _, ok := cutSpecifier(wildcard); ok {
			if source := p.FindNamespace(space.File, specifier); source != nil {
				if found := p.exportOf(source, name, steps); found.found() {
					return found
				}
			}
		}
	}
	return export{}
}

func (p *Program) importFrom(source *Class, specifier, member string, steps *int) export {
	switch {
	case source == nil:
		return export{foreign: Imported(specifier), member: member}
	case member == "":
		return export{class: source}
	}
	if found := p.exportOf(source, member, steps); found.found() {
		return found
	}
	return export{class: p.firstSpace(path.Join(source.File.Space, member))}
}

func (c *Class) declares(name string) export {
	if class := c.memberClass(name); class != nil {
		return export{class: class}
	}
	for range c.ownMethods(name, 1) {
		return export{holder: c, member: name}
	}
	if c.ownField(name) != nil {
		return export{holder: c, member: name}
	}
	return export{}
}

// exportIn finds a member of a namespace. With a nil one, it looks in those around the scope.
func (p *Program) exportIn(space, scope *Class, name string) export {
	steps := 0
	if space != nil {
		return p.importFrom(space, "", name, &steps)
	}
	for class := scope; class != nil; class = class.Outer {
		if found := class.declares(name); found.found() && (class.Is(Namespace) || found.class != nil) {
			return found
		}
	}
	if scope.File.Namespace == nil {
		return export{}
	}
	return p.exportOf(scope.File.Namespace, name, &steps)
}

// findImported resolves a class's name that begins with a namespace.
func (p *Program) findImported(scope *Class, specifier, rest string) (class *Class) {
	if specifier != "" {
		if class = p.FindNamespace(scope.File, specifier); class == nil {
			return nil
		}
	}
	for rest != "" {
		var first string
		first, rest, _ = strings.Cut(rest, ".")
		if class == nil || class.Is(Namespace) {
			class = p.exportIn(class, scope, first).class
		} else {
			class = class.memberClass(first)
		}
		if class == nil {
			break
		}
	}
	return class
}

// FindFunction returns the function that a bare name means in a scope, through its file's imports too, or nil.
func (p *Program) FindFunction(scope *Class, name string) *Method {
	if found := p.exportIn(nil, scope, name); found.holder != nil {
		for method := range found.holder.ownMethods(found.member, 1) {
			return method
		}
	}
	return nil
}
