package flow

import (
	"slices"
	"sync"

	"neuroflake/internal/analysis/ir"
)

// Report is everything that the analysis knows about one test.
type Report struct {
	Findings []Finding
	Names    []Name
	Uses     []Use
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

// reporter collects the parts of a Report that do not come from rules. Its methods accept nil.
type reporter struct {
	Report
	nameIndex map[nameKey]int
	used      map[Use]bool
}

var reporters = sync.Pool{New: func() any { return &reporter{nameIndex: map[nameKey]int{}, used: map[Use]bool{}} }}

func newReporter() *reporter { return reporters.Get().(*reporter) }

func (r *reporter) finish() Report {
	report := Report{Names: slices.Clone(r.Names), Uses: slices.Clone(r.Uses), Calls: r.Calls}
	r.Report = Report{Names: r.Names[:0], Uses: r.Uses[:0]}
	clear(r.nameIndex)
	clear(r.used)
	reporters.Put(r)
	return report
}

func (r *reporter) name(f *frame) {
	if r == nil {
		return
	}
	key := nameKey{Scope: f.phase.scope()}
	switch f.op.Kind {
	case ir.Call, ir.New:
		r.Calls[key.Scope] += f.certainty()
		if f.method.Line == 0 {
			r.add(Use{f.method.Class.File, f.op.Line, f.op.Line})
		}
		if key.Text = ir.SimpleName(f.name()); f.op.Kind == ir.Call {
			key.Owner = f.link().Owner
		}
	case ir.Read:
		// A class is named by the calls on it; whether a constant is qualified is style.
		if !f.link().IsClass {
			key.Text = ir.SimpleName(f.name())
		}
	case ir.Local, ir.ClassLiteral:
		if name := ir.SimpleName(f.name()); ir.IsCapitalized(name) {
			key.Text = name
		}
	}
	if key.Text == "" {
		return
	}
	r.addName(Name{key, f.certainty(), f.method.Class.File.Path, f.op.Line})
}

// nameBases names the fixtures that cannot be seen into: a foreign base class, and what the class's annotations bring.
func (r *reporter) nameBases(class *ir.Class) {
	for _, ancestor := range class.Lineage {
		add := func(text string) {
			if text != "" {
				r.addName(Name{nameKey{Text: ir.SimpleName(text), Scope: InFixture}, 1, ancestor.File.Path, ancestor.NameLine})
			}
		}
		add(ancestor.Extends)
		for _, annotation := range ancestor.Annotations {
			add(annotation.Name)
			add(annotation.Argument)
		}
	}
}

func (r *reporter) addName(name Name) {
	if i, ok := r.nameIndex[name.nameKey]; !ok {
		r.nameIndex[name.nameKey], r.Names = len(r.Names), append(r.Names, name)
	} else if r.Names[i].Strength < name.Strength {
		r.Names[i] = name
	}
}

func (r *reporter) use(method *ir.Method) {
	if r != nil && method.Line > 0 { // Initialisers have no place of their own.
		r.add(Use{method.Class.File, method.Line, method.EndLine})
	}
}

func (r *reporter) useField(field *ir.Field) {
	if r != nil && field.Class.File.TestCode {
		r.add(Use{field.Class.File, field.Line, field.EndLine})
	}
}

func (r *reporter) add(use Use) {
	if !r.used[use] {
		r.used[use], r.Uses = true, append(r.Uses, use)
	}
}
