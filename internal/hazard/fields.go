package hazard

import (
	"slices"

	"neuroflake/internal/library"
	"neuroflake/internal/program"
)

// surveyFields finds what each field is made of, and which static ones can change.
func (a *Analysis) surveyFields(p *program.Program) {
	a.initial, a.mutable = map[*program.Field]value{}, map[*program.Field]bool{}
	for _, method := range p.Methods {
		for i := range method.Ops {
			if op := &method.Ops[i]; op.Kind == program.Write || op.Kind == program.Call {
				a.surveyChange(method, op)
			}
		}
	}
	for _, file := range p.Files {
		for _, class := range file.Classes {
			for _, field := range class.Fields {
				if field.Is(program.Static) && holdsChangingObject(field) {
					a.mutable[field] = true
				}
			}
		}
	}
}

var madeAs = map[library.Effect]markKind{
	library.MakesHashed: hashed, library.MakesOrdered: ordered, library.Sorts: ordered,
	library.ThreadSafe: threadSafe, library.MakesThread: thread, library.Mocks: mock,
}

func (a *Analysis) surveyChange(method *program.Method, op *program.Op) {
	target := source(method, op.Target)
	if target == nil || target.Kind != program.Read || method.Link(target).Field == nil {
		return
	}
	field, effect := method.Link(target).Field, method.Link(op).Effect
	changes := op.Kind == program.Write || effect == library.Appends || effect == library.Mutates || effect == library.Resets
	if changes && field.Is(program.Static) && !field.Managed && method != method.Class.StaticInit {
		a.mutable[field] = true
	}
	if op.Kind != program.Write {
		return
	}
	if made := source(method, method.Args(op)[0]); made != nil && (made.Kind == program.New || made.Kind == program.Call) {
		if kind, ok := madeAs[method.Link(made).Effect]; ok {
			a.initial[field] = a.initial[field].with(mark{kind: kind, strength: 1, origin: &site{method: method, op: made}})
		}
	}
}

// holdsChangingObject recognises singletons and tests' shared objects, which change through their own methods.
func holdsChangingObject(field *program.Field) bool {
	class := field.Type.Class
	if class == nil || field.Managed || !field.Class.File.TestCode && !slices.Contains(field.Class.Lineage, class) {
		return false
	}
	return slices.ContainsFunc(class.Fields, func(f *program.Field) bool { return !f.Is(program.Static) })
}
