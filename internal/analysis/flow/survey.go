package flow

import (
	"slices"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
)

// surveyFields finds what each field is made of, and which static ones can change.
func (a *Analysis) surveyFields(p *ir.Program) {
	a.initial, a.mutable = map[*ir.Field]Value{}, map[*ir.Field]bool{}
	changing := map[*ir.Class]bool{}
	for _, method := range p.Methods {
		for i := range method.Ops {
			if op := &method.Ops[i]; op.Kind == ir.Write || op.Kind == ir.Call {
				a.surveyChange(method, op, changing)
			}
		}
	}
	for _, file := range p.Files {
		for _, class := range file.Classes {
			for _, field := range class.Fields {
				if field.Is(ir.Static) && holdsChangingObject(field, changing) {
					a.mutable[field] = true
				}
			}
		}
	}
}

var madeAs = map[library.Effect]Kinds{
	library.MakesHashed: Hashed, library.MakesOrdered: Ordered, library.Sorts: Ordered,
	library.ReadsClock: Clock, library.UsesDefaultZone: Zone, library.Randomizes: Random,
	library.ThreadSafe: ThreadSafe, library.MakesThread: Thread, library.Mocks: Mock,
}

func (a *Analysis) surveyChange(method *ir.Method, op *ir.Op, changing map[*ir.Class]bool) {
	target := method.Source(op.Target)
	if target == nil || target.Kind != ir.Read || method.Link(target).Field == nil {
		return
	}
	field, effect := method.Link(target).Field, method.Link(op).Effect
	changes := op.Kind == ir.Write || effect == library.Appends || effect == library.Mutates || effect == library.Resets
	if changes && field.Is(ir.Static) && !field.Managed && !method.IsStaticInit() {
		a.mutable[field] = true
	}
	if changes && !field.Is(ir.Static) && method.Name != ir.Constructor {
		changing[field.Class] = true
	}
	if op.Kind != ir.Write {
		return
	}
	if made := method.Source(method.Args(op)[0]); made != nil && (made.Kind == ir.New || made.Kind == ir.Call) {
		if kind, ok := madeAs[method.Link(made).Effect]; ok {
			strength := float32(1)
			if dataKinds&kind != 0 {
				strength = initialData
			}
			a.initial[field] = a.initial[field].with(Mark{Kind: kind, Strength: strength, Origin: &Site{method: method, op: made}})
		}
	}
}

// holdsChangingObject recognises singletons and tests' shared objects, which change through their own methods.
func holdsChangingObject(field *ir.Field, changing map[*ir.Class]bool) bool {
	class := field.Type.Class
	if class == nil || field.Managed || !field.Class.File.TestCode && !slices.Contains(field.Class.Lineage, class) {
		return false
	}
	return slices.ContainsFunc(class.Lineage, func(c *ir.Class) bool { return changing[c] })
}
