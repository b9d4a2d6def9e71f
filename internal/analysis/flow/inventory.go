package flow

import "neuroflake/internal/analysis/ir"

// Inventory lists what a test's own code is made of, whatever it does.
type Inventory struct {
	Names []Name
	Uses  []Use
	// Calls counts the calls in the body with its helpers, and in the fixtures.
	Calls [InCallee]float32
}

// Name is a method, class or field that a test's own code uses.
type Name struct {
	nameKey
	Strength float32
	File     string
	Line     int32
}

type nameKey struct {
	Owner, Text string
	Scope       Scope
}

// Use is a range of lines that a test runs or reads.
type Use struct {
	File          *ir.File
	Line, EndLine int32
}

// inventoryBuilder keeps an Inventory free of repeats.
type inventoryBuilder struct {
	Inventory
	nameIndex map[nameKey]int
	used      map[Use]bool
}

func (b *inventoryBuilder) reset() {
	if b.used == nil {
		b.nameIndex, b.used = map[nameKey]int{}, map[Use]bool{}
	}
	b.Inventory = Inventory{Names: b.Names[:0], Uses: b.Uses[:0]}
	clear(b.nameIndex)
	clear(b.used)
}

// addOperation adds the current operation of f.
func (b *inventoryBuilder) addOperation(f *frame) {
	if f.isScaffolding() {
		return
	}
	key := nameKey{Scope: f.phase.Scope()}
	switch f.op.Kind {
	case ir.Call, ir.New:
		b.Calls[key.Scope] += f.certainty()
		if f.method.Line == 0 {
			b.addUse(Use{f.method.Class.File, f.op.Line, f.op.Line})
		}
		key.Text = ir.SimpleName(f.name())
		if f.op.Kind == ir.Call {
			key.Owner = f.link().Owner
		}
	case ir.Read:
		// A class is named by the calls on it; whether a constant is qualified is style.
		if link := f.link(); !link.IsClass && (link.Field == nil || !link.Field.Local) {
			key.Text = ir.SimpleName(f.name())
		}
	case ir.Local, ir.ClassLiteral:
		if name := ir.SimpleName(f.name()); ir.IsCapitalized(name) {
			key.Text = name
		}
	}
	if key.Text != "" {
		b.addName(Name{key, f.certainty(), f.method.Class.File.Path, f.op.Line})
	}
}

// isScaffolding recognises an operation that comes with one way of writing the code, and not with what it does.
func (f *frame) isScaffolding() bool {
	link := f.link()
	switch {
	case f.op.Kind == ir.Local:
		return link.Has(ir.Textual)
	case f.op.Kind != ir.Call && f.op.Kind != ir.Read:
		return false
	case link.Has(ir.Loops|ir.Advances) && f.op.Flags&ir.InLoop != 0:
		return true
	case link.Has(ir.Loops): // An iterator that is stored, and then asked by a loop.
		next := int(f.index) + 2
		return next < len(f.method.Ops) && f.method.Ops[next].Flags&ir.InLoop != 0 && f.method.Link(&f.method.Ops[next]).Has(ir.Loops)
	}
	return f.op.Kind == ir.Call && f.method.Delegate() != nil
}

// addBases names the fixtures that cannot be seen into: a foreign base class, and what the class's annotations bring.
func (b *inventoryBuilder) addBases(class *ir.Class) {
	for _, ancestor := range class.Lineage {
		add := func(text string) {
			if text != "" {
				b.addName(Name{nameKey{Text: ir.SimpleName(text), Scope: InFixture}, 1, ancestor.File.Path, ancestor.NameLine})
			}
		}
		add(ancestor.Extends)
		for _, annotation := range ancestor.Annotations {
			add(annotation.Name)
			add(annotation.Argument)
		}
	}
}

func (b *inventoryBuilder) addName(name Name) {
	if i, ok := b.nameIndex[name.nameKey]; !ok {
		b.nameIndex[name.nameKey], b.Names = len(b.Names), append(b.Names, name)
	} else if b.Names[i].Strength < name.Strength {
		b.Names[i] = name
	}
}

func (b *inventoryBuilder) addMethod(method *ir.Method) {
	if method.Line > 0 { // Initialisers have no place of their own.
		b.addUse(Use{method.Class.File, method.Line, method.EndLine})
	}
}

func (b *inventoryBuilder) addField(field *ir.Field) {
	if field.Class.File.TestCode {
		b.addUse(Use{field.Class.File, field.Line, field.EndLine})
	}
}

func (b *inventoryBuilder) addUse(use Use) {
	if !b.used[use] {
		b.used[use], b.Uses = true, append(b.Uses, use)
	}
}
