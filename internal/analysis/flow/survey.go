package flow

import (
	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
)

// surveyFields finds what each field is made of.
func (a *Analysis) surveyFields(p *ir.Program) {
	a.initial = map[*ir.Field]Value{}
	for _, method := range p.Methods {
		for i := range method.Ops {
			if op := &method.Ops[i]; op.Kind == ir.Write {
				a.surveyChange(method, op)
			}
		}
	}
}

var madeAs = map[library.Effect]Kinds{
	library.MakesHashed: Hashed, library.MakesOrdered: Ordered, library.Sorts: Ordered,
	library.ReadsClock: Clock, library.UsesDefaultZone: Zone, library.Randomizes: Random,
	library.ThreadSafe: ThreadSafe, library.MakesThread: Thread, library.Mocks: Mock,
}

func (a *Analysis) surveyChange(method *ir.Method, op *ir.Op) {
	target := method.Source(op.Target)
	if target == nil || target.Kind != ir.Read || method.Link(target).Field == nil {
		return
	}
	field := method.Link(target).Field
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
