package javaedit

import (
	"path"
	"slices"
	"strings"

	"neuroflake/internal/core"
	"neuroflake/internal/lang"
)

// Project is the Java sources of a project, each parsed when it is first needed. It is for one goroutine.
type Project struct {
	sources *lang.Sources
	byName  map[string][]string // The paths by the file's name without extension, those of the module first.
	files   map[string]*File
	texts   map[string]string
	classes map[string]*Node
	level   int
}

// Open indexes the sources by name, and reads none yet.
func Open(sources *lang.Sources) *Project {
	p := &Project{sources: sources, byName: map[string][]string{}, files: map[string]*File{}, texts: map[string]string{}, classes: map[string]*Node{}}
	for _, file := range sources.Files {
		name, isJava := strings.CutSuffix(path.Base(file), ".java")
		switch {
		case isJava && p.inModule(file):
			p.byName[name] = slices.Insert(p.byName[name], 0, file)
		case isJava:
			p.byName[name] = append(p.byName[name], file)
		}
	}
	return p
}

// After returns the project as some edits leave it.
func (p *Project) After(edits []core.Edit) *Project {
	edited := *p.sources
	edited.Read = func(file string) ([]byte, error) {
		content, err := p.sources.Read(file)
		if err != nil {
			return nil, err
		}
		return core.ApplyEdits(file, content, edits)
	}
	return Open(&edited)
}

func (p *Project) inModule(file string) bool {
	module := path.Clean(p.sources.Module)
	return module == "." || strings.HasPrefix(file, module+"/")
}

// File returns a source, or nil if it is not one of the project's or cannot be read.
func (p *Project) File(file string) *File {
	parsed, isKnown := p.files[file]
	if !isKnown && slices.Contains(p.byName[strings.TrimSuffix(path.Base(file), ".java")], file) {
		if saved, err := p.sources.Read(file); err == nil {
			parsed, _ = parseFile(p, file, saved) // No repair is found in a file that cannot be parsed, and that is reported.
		}
		p.files[file] = parsed
	}
	return parsed
}

// text returns any file's text without parsing it, or "".
func (p *Project) text(file string) string {
	text, isKnown := p.texts[file]
	if !isKnown {
		saved, _ := p.sources.Read(file)
		decoded, _ := p.sources.Encoding.Decode(saved)
		text = string(decoded)
		p.texts[file] = text
	}
	return text
}

// Mentioning returns the sources of the module whose text holds a word.
func (p *Project) Mentioning(word string) []*File {
	var files []*File
	for _, file := range p.sources.Files {
		if p.inModule(file) && strings.Contains(p.text(file), word) && p.File(file) != nil {
			files = append(files, p.File(file))
		}
	}
	return files
}

func (p *Project) anySource(matches func(text string) bool) bool {
	return slices.ContainsFunc(p.sources.Files, func(file string) bool { return p.inModule(file) && matches(p.text(file)) })
}

// Class returns the declaration of pkg.Outer$Inner or pkg.Outer.Inner. For an anonymous class it returns the class around it.
func (p *Project) Class(name string) *Node {
	class, isKnown := p.classes[name]
	if !isKnown {
		class = p.findClass(name)
		p.classes[name] = class
	}
	return class
}

func (p *Project) findClass(name string) *Node {
	parts := strings.FieldsFunc(name, func(r rune) bool { return r == '.' || r == '$' })
	for i, outer := range parts {
		for _, file := range p.byName[outer] {
			if f := p.File(file); f != nil && f.Package == strings.Join(parts[:i], ".") {
				return nestedClass(f.Root, parts[i:])
			}
		}
	}
	return p.secondaryClass(name)
}

// secondaryClass finds a top-level class in a file of another name.
func (p *Project) secondaryClass(name string) *Node {
	top, nested, _ := strings.Cut(name, "$")
	simple := simpleName(top)
	if simple == "" {
		return nil
	}
	for _, f := range p.Mentioning("class " + simple) {
		if class := f.Root.memberClass(simple); class.QualifiedName() == top {
			return nestedClass(class, strings.Split(nested, "$"))
		}
	}
	return nil
}

func nestedClass(outer *Node, names []string) *Node {
	for _, name := range names {
		if name == "" || name[0] >= '0' && name[0] <= '9' {
			break
		}
		outer = outer.memberClass(name)
	}
	return outer
}

// Test returns the method that a test's id names, which its class may inherit.
func (p *Project) Test(id string) *Node {
	class, name := core.SplitID(id)
	if end := strings.IndexAny(name, "[( {"); end >= 0 {
		name = name[:end]
	}
	methods := p.Class(class).Methods(name)
	if i := slices.IndexFunc(methods, (*Node).IsTest); i >= 0 {
		return methods[i]
	}
	if len(methods) == 0 {
		return nil
	}
	return methods[0]
}

// StatementAt returns the statement or field declaration at a place.
func (p *Project) StatementAt(place lang.Place) *Node {
	return p.File(place.File).StatementAt(place.Line)
}

// FileOf returns the source of a frame, or nil for one in a library.
func (p *Project) FileOf(frame lang.Frame) *File {
	function := frame.Function[strings.LastIndexByte(frame.Function, '/')+1:] // A class loader or a module may come first.
	class := function[:max(strings.LastIndexByte(function, '.'), 0)]
	pkg := class[:max(strings.LastIndexByte(class, '.'), 0)]
	for _, file := range p.byName[strings.TrimSuffix(path.Base(frame.File), ".java")] {
		if f := p.File(file); f != nil && f.Package == pkg {
			return f
		}
	}
	return nil
}

// Stack returns the project's own statements among some frames, innermost first.
func (p *Project) Stack(frames []lang.Frame) []*Node {
	var statements []*Node
	for _, frame := range frames {
		if statement := p.FileOf(frame).StatementAt(frame.Line); statement != nil {
			statements = append(statements, statement)
		}
	}
	return statements
}
