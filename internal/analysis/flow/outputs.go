package flow

import "neuroflake/internal/analysis/ir"

// A method has two more ways to hand out an order than its result: the message of an error, and an argument that it fills.

// filling is the order that a method has written into one of its parameters.
type filling struct {
	parameter int
	order     Value
}

// noteFillings is called when a summarised method has run. Its parameters are its first operations.
func (f *frame) noteFillings() {
	for i := 0; i < len(f.values) && f.method.Ops[i].Kind == ir.Parameter; i++ {
		if order := f.values[i].only(Unordered | Serialized); len(order) > 0 {
			f.fillings = append(f.fillings, filling{i, order})
		}
	}
}

// noteThrow keeps the order of the message that the error, made just before, is given.
func (f *frame) noteThrow() {
	if f.index == 0 || f.method.Ops[f.index-1].Kind != ir.New {
		return
	}
	for _, ref := range f.method.Args(&f.method.Ops[f.index-1]) {
		f.thrown = f.thrown.merge(f.valueOf(ref), Unordered|Serialized, 1)
	}
}

func (f *frame) inheritOutputs(s *summary, certainty float32) {
	f.thrown = f.inheritMarks(s.thrown, certainty*callDecay, f.thrown)
	args := f.method.Args(f.op)
	for _, filled := range s.fillings {
		if filled.parameter >= len(args) {
			break
		}
		order := f.inheritMarks(filled.order, certainty, nil)
		f.update(args[filled.parameter], func(v Value) Value {
			if v.isTable() || v.Has(Ordered|Mock) {
				return v
			}
			return v.merge(order, allKinds, 1)
		})
	}
}

// isTable leaves out a parameter that only has its argument's order, and may well be a list.
func (v Value) isTable() bool {
	table, ok := v.Find(Hashed)
	return ok && !table.Has(borrowed)
}
