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
	v := f.target().only(dataKinds | partKinds | Element | Mock)
	switch field := link.Field; {
	case field == nil && link.Has(ir.UnitOfTime):
		return f.marked(nil, Duration)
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
	if field.Managed {
		return f.marked(v, Temporary)
	}
	if f.mutable[field] {
		at := f.here()
		at.state = State{Field: field}
		if f.op.Flags&ir.Assigned == 0 {
			f.access(Reads, at.state, at, 1)
		}
		return v.only(^partKinds).with(Mark{Kind: Shared, Origin: at, Strength: 1})
	}
	if f.op.Target == ir.None && !field.Is(ir.Static) {
		v = f.marked(v, Own)
	}
	return v
}

func (f *frame) write() {
	target := &f.method.Ops[f.op.Target]
	assigned := f.operands()
	f.store(target, assigned)
	link := f.method.Link(target)
	switch {
	case f.method.IsStaticInit():
	case link.Field == nil && target.Target != ir.None && f.method.LinkAt(target.Target).IsClass:
		f.access(Writes, State{name: link.Owner + "." + f.method.NameOf(target)}, f.here(), 1)
	case f.mutable[link.Field] && f.initialisesLazily():
		f.access(Writes, State{Field: link.Field}, f.here(), lazyWrite)
	default:
		f.mutate(f.target(), Writes)
	}
}

func (f *frame) initialisesLazily() bool {
	assigned := f.method.Source(f.method.Args(f.op)[0])
	return f.op.Flags&ir.Guarded != 0 && assigned != nil && (assigned.Kind == ir.New || assigned.Kind == ir.Call)
}

// store remembers the value of the field that a Read names, for the rest of the run.
func (f *frame) store(read *ir.Op, v Value) {
	v = v.only(^partKinds)
	if field := f.method.Link(read).Field; field != nil {
		f.fields[field] = v
	} else if read.Target == ir.None {
		f.unbound[f.method.NameOf(read)] = v
	}
}
