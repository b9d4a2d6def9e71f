package hazard

import (
	"slices"

	"neuroflake/internal/library"
	"neuroflake/internal/program"
)

// surveyFields finds what each field is made of, and which static ones can change.
func (a *Analysis) surveyFields(p *program.Program) {
	a.initial, a.mutable = map[*program.Field]value{}, map[*program.Field]bool{}
	changing := map[*program.Class]bool{}
	for _, method := range p.Methods {
		for i := range method.Ops {
			if op := &method.Ops[i]; op.Kind == program.Write || op.Kind == program.Call {
				a.surveyChange(method, op, changing)
			}
		}
	}
	for _, file := range p.Files {
		for _, class := range file.Classes {
			for _, field := range class.Fields {
				if field.Is(program.Static) && holdsChangingObject(field, changing) {
					a.mutable[field] = true
				}
			}
		}
	}
}

var madeAs = map[library.Effect]markKind{
	library.MakesHashed: hashed, library.MakesOrdered: ordered, library.Sorts: ordered,
	library.ReadsClock: clock, library.UsesDefaultZone: zone, library.Randomizes: random,
	library.ThreadSafe: threadSafe, library.MakesThread: thread, library.Mocks: mock,
}

func (a *Analysis) surveyChange(method *program.Method, op *program.Op, changing map[*program.Class]bool) {
	target := source(method, op.Target)
	if target == nil || target.Kind != program.Read || method.Link(target).Field == nil {
		return
	}
	field, effect := method.Link(target).Field, method.Link(op).Effect
	changes := op.Kind == program.Write || effect == library.Appends || effect == library.Mutates || effect == library.Resets
	if changes && field.Is(program.Static) && !field.Managed && method != method.Class.StaticInit {
		a.mutable[field] = true
	}
	if changes && !field.Is(program.Static) && method.Name != program.Constructor {
		changing[field.Class] = true
	}
	if op.Kind != program.Write {
		return
	}
	if made := source(method, method.Args(op)[0]); made != nil && (made.Kind == program.New || made.Kind == program.Call) {
		if kind, ok := madeAs[method.Link(made).Effect]; ok {
			strength := float32(1)
			if dataKinds&(1<<kind) != 0 {
				strength = 0.5 // Tests often set such a field themselves.
			}
			a.initial[field] = a.initial[field].with(mark{kind: kind, strength: strength, origin: &site{method: method, op: made}})
		}
	}
}

// holdsChangingObject recognises singletons and tests' shared objects, which change through their own methods.
func holdsChangingObject(field *program.Field, changing map[*program.Class]bool) bool {
	class := field.Type.Class
	if class == nil || field.Managed || !field.Class.File.TestCode && !slices.Contains(field.Class.Lineage, class) {
		return false
	}
	return slices.ContainsFunc(class.Lineage, func(c *program.Class) bool { return changing[c] })
}
