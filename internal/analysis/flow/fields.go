package flow

import "neuroflake/internal/analysis/ir"

func (f *frame) read() Value {
	link := f.link()
	if link.IsClass {
		return nil
	}
	if link.Field != nil && f.tracing {
		f.inventory.addField(link.Field)
	}
	v := f.target().only(dataKinds | Element | Mock | Indexed)
	if order, _ := f.target().Find(Unordered); order.Has(Picked) {
		v = v.with(order)
	}
	switch field := link.Field; {
	case field == nil && link.Has(ir.UnitOfTime):
		return f.marked(nil, Duration)
	case field == nil && link.Has(ir.SortsOutput):
		f.sortsOutput = true
		return nil
	case field == nil && f.op.Target == ir.None:
		return f.unbound[f.name()]
	case field == nil:
		return v
	case field.Constant != nil:
		return f.literal(field.Class.File, field.Constant)
	default:
		return f.readField(field, v)
	}
}

func (f *frame) readField(field *ir.Field, v Value) Value {
	v = f.declaredAs(v.merge(f.fieldValue(field), allKinds, 1))
	if field.Mock {
		v = f.marked(v, Mock)
	}
	return v
}

func (f *frame) write() { f.store(&f.method.Ops[f.op.Target], f.operands()) }

// store remembers the value of the field that a Read names, for the rest of the run.
func (f *frame) store(read *ir.Op, v Value) {
	if field := f.method.Link(read).Field; field != nil {
		f.fields[field] = v
	} else if read.Target == ir.None {
		f.unbound[f.method.NameOf(read)] = v
	}
}
