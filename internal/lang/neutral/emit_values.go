package neutral

import "neuroflake/internal/analysis/ir"

var literalKinds = map[Kind]ir.OpKind{Text: ir.Text, Number: ir.Number, Null: ir.Null}

func (e *emitter) value(n *Node) ir.Ref {
	switch n.Kind {
	case Text, Number, Null:
		return e.op(literalKinds[n.Kind], n.Name, ir.None, n)
	case local:
		return n.variable.current
	case Name:
		return e.op(ir.Read, n.Name, ir.None, n)
	case Namespace:
		return e.op(ir.Read, ir.Imported(n.Name), ir.None, n)
	case This:
		return e.op(ir.This, "this", ir.None, n)
	case Super:
		return e.op(ir.Super, "super", ir.None, n)
	case Member:
		return e.op(ir.Read, n.Name, e.receiver(n.Kid(0)), n)
	case Call:
		target, arguments := e.inputs(n)
		return e.op(ir.Call, n.Name, target, n, arguments...)
	case New:
		return e.construct(n)
	case ClassLiteral:
		return e.op(ir.ClassLiteral, e.typeName(n.Name), ir.None, n)
	case Inline:
		var results []ir.Ref
		(&emitter{Unit: e.Unit, flags: e.flags, results: &results}).body(n.Kid(0))
		if len(results) == 1 {
			return results[0] // Which keeps its type.
		}
		return e.choice(n, results...)
	case Operator:
		return e.op(ir.Combine, n.Name, ir.None, n, withoutNone(e.values(n.Kids, ir.None))...)
	case Assign:
		return e.assign(n)
	case Function:
		return e.function(n, ir.None)
	case Cast:
		return e.op(ir.Local, e.typeName(n.Type), e.node(n.Kid(0)), n)
	case Labelled:
		return e.node(n.Kid(0))
	case Await:
		awaited := e.node(n.Kid(0))
		if awaited != ir.None {
			e.op(ir.Call, "await", awaited, n)
		}
		return awaited
	}
	return ir.None
}

func (e *emitter) construct(n *Node) ir.Ref {
	arguments := e.values(n.Kids, ir.None)
	made := e.op(ir.New, e.typeName(n.Name), ir.None, n, arguments...)
	for i, argument := range n.Kids {
		if e.style.LabelsAreFields && argument.Is(Labelled) {
			field := e.op(ir.Read, argument.Name, made, argument)
			e.ops[field].Flags |= ir.Assigned
			e.op(ir.Write, "", field, argument, arguments[i])
		}
	}
	return made
}

// receiver returns None only for the code's own object, whose members the operations name bare.
func (e *emitter) receiver(object *Node) ir.Ref {
	if object == nil || object.Is(This) {
		return ir.None
	}
	if value := e.node(object); value != ir.None {
		return value
	}
	return e.op(ir.Combine, "", ir.None, object)
}

func (e *emitter) inputs(call *Node) (target ir.Ref, arguments []ir.Ref) {
	target = e.receiver(call.Kid(0))
	if call.Kid(0).Is(Namespace) {
		return target, e.values(call.from(1), ir.None)
	}
	return target, e.values(call.from(1), target)
}

// values emits arguments. The parameters of a Function among them are taken to be the elements of source.
func (e *emitter) values(nodes []*Node, source ir.Ref) []ir.Ref {
	values := make([]ir.Ref, len(nodes))
	for i, n := range nodes {
		if n.Is(Function) {
			values[i] = e.function(n, source)
		} else {
			values[i] = e.node(n)
		}
	}
	return values
}

// function emits a Function in place.
func (e *emitter) function(n *Node, source ir.Ref) ir.Ref {
	var results []ir.Ref
	first, element := ir.Ref(len(e.ops)), ir.None
	inner := emitter{Unit: e.Unit, flags: e.flags&^ir.Retried | ir.Deferred, results: &results}
	for _, parameter := range n.from(1) {
		if !parameter.Is(Declare) || parameter.variable.uses == 0 {
			continue
		}
		if element == ir.None && source != ir.None {
			element = inner.op(ir.Element, ir.Presumed, source, n)
		}
		inner.set(parameter, element, parameter)
	}
	inner.body(n.Kid(0))
	return e.op(ir.Lambda, "", first, n, results...)
}

func (e *emitter) assign(n *Node) ir.Ref {
	value := e.node(n.Kid(1))
	if n.Name != "" {
		value = e.op(ir.Combine, ir.Accumulate, ir.None, n, e.node(n.Kid(0)), value)
	}
	return e.set(n.Kid(0), value, n)
}

func (e *emitter) set(target *Node, value ir.Ref, at *Node) ir.Ref {
	switch {
	case target.Is(Declare) || target.Is(local):
		v := target.variable
		if target.Is(local) && v.current != ir.None && e.flags&(ir.Guarded|ir.InLoop) != 0 {
			v.current = e.op(ir.Local, v.typeName, value, target, v.current)
		} else {
			v.current = e.op(ir.Local, v.typeName, value, target)
		}
		return v.current
	case target.Is(Operator) && target.Name == ir.Index && target.Kid(0) != nil:
		e.op(ir.Call, "set", e.receiver(target.Kids[0]), at, e.node(target.Kid(1)), value)
	case target.Is(Member) || target.Is(Name):
		field := e.node(target)
		e.ops[field].Flags |= ir.Assigned
		e.op(ir.Write, "", field, at, value)
	}
	return value
}
