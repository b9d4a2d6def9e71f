package ir

import (
	"slices"
	"strings"

	"neuroflake/internal/analysis/library"
	"neuroflake/internal/base/parallel"
)

// maxLineage bounds the ancestors kept for a class, and so the cost of every member look-up.
// It is a judgement: hand-written hierarchies stay far below it.
const maxLineage = 64

// Program is a set of linked files.
type Program struct {
	Files   []*File // Ordered by path.
	Methods []*Method
	Surroundings

	library *library.Table
	focus   []bool              // See Focused.
	classes map[string][]*Class // By qualified name; modules may repeat one.
	// By File.Space: the first part of each namespace, and the empty ones of folders.
	spaces, folders map[string]*Class
}

// Build links files, which it takes over. Their order does not matter.
func Build(files []*File, table *library.Table) *Program {
	return BuildIn(Surroundings{}, files, table)
}

// BuildIn is Build for files whose imports are resolved by what surrounds them.
func BuildIn(surroundings Surroundings, files []*File, table *library.Table) *Program {
	slices.SortStableFunc(files, func(a, b *File) int { return strings.Compare(a.Path, b.Path) })
	p := &Program{Files: files, Surroundings: surroundings, library: table,
		classes: map[string][]*Class{}, spaces: map[string]*Class{}, folders: map[string]*Class{}}
	for i, file := range files {
		file.number = i + 1
		for _, class := range file.Classes {
			p.register(class)
		}
	}
	p.joinSpaces()
	// Each phase reads what the one before wrote in other files.
	p.eachClass((*Class).indexMembers)
	p.eachClass(p.resolveSupertypes)
	p.eachClass((*Class).collectLineage)
	for _, file := range files {
		for _, class := range file.Classes {
			for _, ancestor := range class.Lineage[1:] {
				ancestor.subtypes = append(ancestor.subtypes, class)
			}
		}
	}
	p.eachClass(p.resolveMemberTypes)
	links := &linkPool{known: map[linkValue]*Link{}}
	parallel.For(len(files), func(i int) { p.linkFile(files[i], links) })
	if len(p.spaces) > 0 {
		p.inferTypes(links)
	}
	return p
}

func (p *Program) eachClass(step func(*Class)) {
	parallel.For(len(p.Files), func(i int) {
		for _, class := range p.Files[i].Classes {
			step(class)
		}
	})
}

func (p *Program) register(class *Class) {
	name := class.QualifiedName(".")
	p.classes[name] = append(p.classes[name], class)
	if class.Outer != nil {
		class.Outer.addNested(class)
	}
	for method := range class.Bodies {
		method.ID = len(p.Methods)
		p.Methods = append(p.Methods, method)
	}
}

// Bodies yields a class's initialisers and methods.
func (c *Class) Bodies(yield func(*Method) bool) {
	for _, methods := range [][]*Method{{c.StaticInit, c.InstanceInit}, c.Methods} {
		for _, method := range methods {
			if method != nil && !yield(method) {
				return
			}
		}
	}
}

func (p *Program) resolveSupertypes(class *Class) {
	if class.super = class.mainPart; class.super != nil {
		return
	}
	// Lineages do not exist yet, so inherited member classes are not searched.
	scope := &Class{File: class.File, Outer: class.Outer}
	if super := p.FindClass(scope, class.Extends); super != class {
		class.super = super
	}
	for _, name := range class.Implements {
		if found := p.FindClass(scope, name); found != nil {
			class.interfaces = append(class.interfaces, found)
		}
	}
}

func (c *Class) collectLineage() {
	add := func(class *Class) bool {
		fresh := len(c.Lineage) < maxLineage && !slices.Contains(c.Lineage, class)
		if fresh {
			c.Lineage = append(c.Lineage, class)
		}
		return fresh
	}
	for class := c; class != nil && add(class); class = class.super {
		if class.super == nil {
			c.ForeignBase = SimpleName(class.Extends)
		}
	}
	for i := 0; i < len(c.Lineage); i++ {
		for _, implemented := range c.Lineage[i].interfaces {
			add(implemented)
		}
	}
}

func (p *Program) resolveMemberTypes(class *Class) {
	for _, field := range class.Fields {
		field.Type = p.typeOf(class, field.TypeName)
	}
	for _, method := range class.Methods {
		method.Result = p.typeOf(class, method.ResultName)
	}
	p.narrowFields(class)
}

// SimpleName returns what follows a name's last dot, or the last word of an import specifier.
func SimpleName(name string) string {
	if specifier, isNamespace := strings.CutSuffix(name, `"`); isNamespace {
		return specifier[strings.LastIndexAny(specifier, `"./:`)+1:]
	}
	return name[strings.LastIndexByte(name, '.')+1:]
}
