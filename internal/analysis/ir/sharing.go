package ir

import (
	"slices"
	"sync"

	"neuroflake/internal/analysis/library"
)

// Files repeat each other's names and calls. In a project of many small files,
// a copy of those for each would take more memory than the operations do.

// SymbolTable numbers the texts of many files as one list. The zero value is empty.
type SymbolTable struct {
	texts   []string
	symbols map[string]Symbol
}

// Adopt renumbers the symbols of a lowered file, and shares the names in its declarations.
// Before the file is used again, its Symbols must be set to the table's Texts.
func (t *SymbolTable) Adopt(file *File) {
	renumbered := t.shareTexts(file)
	for _, class := range file.Classes {
		for _, field := range class.Fields {
			if field.Constant != nil {
				field.Constant.Name = renumbered[field.Constant.Name]
			}
		}
		for method := range class.Bodies {
			method.renumber(renumbered)
		}
	}
	file.Symbols = nil
}

// Texts returns the text of each symbol in the files adopted so far.
func (t *SymbolTable) Texts() []string { return t.texts }

func (m *Method) renumber(renumbered []Symbol) {
	for i := range m.Ops {
		m.Ops[i].Name = renumbered[m.Ops[i].Name]
	}
	if m.Canonical != "" {
		tokens, flow := m.Canonical.Unpack()
		for i := range tokens {
			tokens[i].Text = renumbered[tokens[i].Text]
		}
		m.Canonical = Pack(tokens, flow)
	}
}

func (t *SymbolTable) shareTexts(file *File) (renumbered []Symbol) {
	if t.symbols == nil {
		t.symbols = map[string]Symbol{}
	}
	renumbered = make([]Symbol, len(file.Symbols))
	for i, text := range file.Symbols { // The first is "", which so becomes the table's first too.
		renumbered[i] = t.symbol(text)
	}
	file.eachName(func(name *string) {
		symbol := t.symbol(*name)
		*name = t.texts[symbol]
	})
	return renumbered
}

func (t *SymbolTable) symbol(text string) Symbol {
	symbol, known := t.symbols[text]
	if !known {
		symbol = Symbol(len(t.texts))
		t.texts, t.symbols[text] = append(t.texts, text), symbol
	}
	return symbol
}

// eachName visits the names that tend to recur. One that is left out only keeps its own copy.
func (f *File) eachName(visit func(*string)) {
	visit(&f.Package)
	visit(&f.Module)
	for _, imports := range []Imports{f.Imports, f.StaticImports} {
		for i := range imports {
			visit(&imports[i].simple)
			visit(&imports[i].qualified)
		}
	}
	for _, class := range f.Classes {
		visit(&class.Name)
		for _, field := range class.Fields {
			visit(&field.Name)
			visit(&field.TypeName)
		}
		for _, method := range class.Methods {
			visit(&method.Name)
			visit(&method.ResultName)
			for i := range method.Parameters {
				visit(&method.Parameters[i])
			}
			for i := range method.Annotations {
				visit(&method.Annotations[i].Name)
			}
		}
	}
}

// linkPool keeps one copy of equal links.
type linkPool struct {
	mu    sync.Mutex
	known map[linkValue]*Link
	// libraries maps the rows of each GuestDialect to the whole table that its files see.
	libraries map[*library.Table]*library.Table
}

// linkValue is a Link without its Callees, which cannot be part of a map's key.
type linkValue struct {
	typ      Type
	owner    string
	namesake bool
	effect   library.Effect
	use      library.Use
	isClass  bool
	traits   Traits
	field    *Field
	declared *Method
}

func (p *linkPool) share(l Link) *Link {
	v := linkValue{l.Type, l.Owner, l.OwnerIsNamesake, l.Effect, l.Use, l.IsClass, l.Traits, l.Field, l.Declared}
	p.mu.Lock()
	defer p.mu.Unlock()
	shared := p.known[v]
	if shared == nil || !slices.Equal(shared.Callees, l.Callees) {
		// Without field names, this stops compiling when Link gains a field that linkValue lacks.
		shared = &Link{v.typ, v.owner, v.namesake, v.effect, v.use, v.isClass, v.traits, v.field, v.declared, l.Callees}
		p.known[v] = shared
	}
	return shared
}
