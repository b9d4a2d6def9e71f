package state

import (
	"slices"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
)

// fieldFacts is what the whole program says about a field.
type fieldFacts struct {
	root *root // Of a static field.
	// constant is the field's first value, if that is a literal.
	constant *constant
	// initialised is set when its class gives it a first value, and fromMachine when that is one of the machine's settings.
	initialised, fromMachine bool
	reassigned               bool       // It can be set after that.
	setting                  settingKey // The one that its first value is read from.
	counted                  bool       // It is a counter.
	seeded                   bool       // Its collection has entries from the start.
	key                      key        // Of an entry that it names, if it holds text.
}

func (a *Analysis) surveyProgram(p *ir.Program) {
	a.survey, a.intercepted, a.keyFields = map[*ir.Field]fieldFacts{}, map[string]bool{}, map[key]*ir.Field{}
	a.patched = map[string]bool{}
	for _, file := range p.Files {
		for _, class := range file.Classes {
			for _, field := range class.Fields {
				if field.Is(ir.Static) && field.Constant == nil {
					// Reflection and generated setters may change what no code assigns.
					a.survey[field] = fieldFacts{root: &root{kind: staticRoot, name: class.Name + "." + field.Name, field: field}, reassigned: !field.Is(ir.Final)}
				} else if field.Is(ir.Final) && field.Constant == nil && file.Dialect.TypeTraits(field.Type.Name)&ir.Textual != 0 {
					name := key(fieldKeys + class.QualifiedName(".") + "." + field.Name)
					a.survey[field], a.keyFields[name] = fieldFacts{key: name}, field
				}
			}
		}
	}
	for _, method := range p.Methods {
		for i := range method.Ops {
			if op := &method.Ops[i]; op.Kind == ir.Write {
				a.surveyWrite(method, op)
			} else if op.Kind == ir.Call {
				a.surveyCall(method, op)
				a.surveyPatch(method, op)
			}
		}
	}
}

func (a *Analysis) surveyWrite(method *ir.Method, op *ir.Op) {
	field := method.LinkAt(op.Target).Field
	if field == nil {
		return
	}
	facts := a.survey[field]
	given := method.Source(method.Args(op)[0])
	switch {
	case method.Name != ir.Constructor || method.Is(ir.Static) != field.Is(ir.Static):
		facts.reassigned = true
		facts.counted = facts.counted || given != nil && given.Kind == ir.Combine && method.NameOf(given) == ir.Accumulate
	case given == nil || given.Kind == ir.Null:
	default:
		facts.initialised, facts.constant, facts.fromMachine = true, literalOf(method, given), useOf(method.Link(given)) == library.Consults
		if field.Is(ir.Static) && field.Is(ir.Final) && !field.Class.File.TestCode {
			facts.setting = a.settingIn(method, given, maxConditionDepth)
		}
		facts.seeded = given.NumOperands > 0 && slices.ContainsFunc(method.Args(given), func(arg ir.Ref) bool { return arg != ir.None && method.Ops[arg].Kind == ir.Call })
	}
	a.survey[field] = facts
}

// literalOf returns the literal that an operation is, or that the constant which it reads has. Otherwise it returns nil.
func literalOf(method *ir.Method, op *ir.Op) *constant {
	if op == nil {
		return nil
	}
	file := method.Class.File
	if field := method.Link(op).Field; field != nil && field.Constant != nil {
		file, op = field.Class.File, field.Constant
	}
	if op.Kind != ir.Text && op.Kind != ir.Number {
		return nil
	}
	return &constant{file.Symbols[op.Name], op.Kind, file, op}
}

func (a *Analysis) surveyCall(method *ir.Method, op *ir.Op) {
	link := method.Link(op)
	if target := method.Source(op.Target); target != nil && target.Kind == ir.Read && method.Link(target).Field != nil {
		isSeed := method.IsStaticInit() && (link.Use == library.Adds || link.Use == library.Stores)
		if field := method.Link(target).Field; isSeed || link.Use == library.Counts {
			facts := a.survey[field]
			facts.seeded, facts.counted = facts.seeded || isSeed, facts.counted || !isSeed
			a.survey[field] = facts
		}
	}
	if link.Use == library.Intercepts && op.NumOperands > 0 {
		if class := method.Source(method.Args(op)[0]); class != nil && class.Kind == ir.ClassLiteral {
			a.intercepted[ir.SimpleName(method.NameOf(class))] = true
		}
	}
	if link.Declared != nil || op.Target == ir.None || op.NumOperands != 1 {
		return
	}
	if class := method.LinkAt(op.Target).Type.Class; class != nil {
		if field := class.Field(method.Class.File.Dialect.Property(method.NameOf(op))); field != nil {
			facts := a.survey[field]
			facts.reassigned = true // By a generated setter.
			a.survey[field] = facts
		}
	}
}
