package neutral

import (
	"math"
	"slices"

	"neuroflake/internal/analysis/ir"
)

// emitter turns a simplified body into operations.
type emitter struct {
	*Unit
	flags    ir.Flags
	results  *[]ir.Ref // Where a return goes inside a Function.
	deferred []func()
}

func (u *Unit) emit(method *ir.Method, parameters []*Node, body *Node) {
	e := &emitter{Unit: u}
	u.ops, u.operands = u.ops[:0], u.operands[:0]
	for _, parameter := range parameters {
		if v := parameter.variable; v != nil {
			v.current = e.op(ir.Parameter, v.typeName, ir.None, parameter)
		}
	}
	e.body(body)
	method.Ops, method.Operands = slices.Clone(u.ops), slices.Clone(u.operands)
}

func (e *emitter) op(kind ir.OpKind, name string, target ir.Ref, at *Node, operands ...ir.Ref) ir.Ref {
	operands = operands[:min(len(operands), math.MaxUint16)]
	e.ops = append(e.ops, placed(ir.Op{Kind: kind, Name: e.symbol(name), Target: target, Flags: e.flags,
		FirstArg: uint32(len(e.operands)), NumOperands: uint16(len(operands))}, at))
	e.operands = append(e.operands, operands...)
	return ir.Ref(len(e.ops) - 1)
}

func placed(op ir.Op, at *Node) ir.Op {
	op.Line, op.EndLine, op.Start, op.End = at.Line, at.EndLine, at.Start, at.End
	return op
}

// body emits a function's statements, and then what they deferred.
func (e *emitter) body(n *Node) {
	e.node(n)
	for len(e.deferred) > 0 {
		last := e.deferred[len(e.deferred)-1]
		e.deferred = e.deferred[:len(e.deferred)-1]
		last()
	}
}

func (e *emitter) under(flags ir.Flags, n *Node) ir.Ref {
	outer := e.flags
	e.flags |= flags
	value := e.node(n)
	e.flags = outer
	return value
}

// node emits a statement or an expression, and returns its value if it has one.
func (e *emitter) node(n *Node) (value ir.Ref) {
	if n == nil {
		return ir.None
	}
	switch value = ir.None; n.Kind {
	case Block:
		for _, statement := range n.Kids {
			value = e.node(statement)
		}
	case Declare:
		e.set(n, e.node(n.Kid(0)), n)
	case Unpack:
		e.unpack(n.from(1), e.node(n.Kid(0)), n)
	case If:
		if condition := e.node(n.Kid(0)); condition != ir.None {
			e.op(ir.Combine, ir.Branch, ir.None, n.Kids[0], condition)
		}
		return e.choice(n, e.under(ir.Guarded, n.Kid(1)), e.under(ir.Guarded, n.Kid(2)))
	case Loop, Each:
		e.loop(n)
	case Try:
		value = e.node(n.Kid(0))
		for _, handler := range n.from(2) {
			e.under(ir.Guarded, handler)
		}
		e.under(ir.Cleanup, n.Kid(1))
	case Defer:
		e.postpone(n.Kid(0))
	case Return:
		e.leave(n)
	case Throw:
		e.node(n.Kid(0))
		e.op(ir.Combine, ir.Throw, ir.None, n)
	default:
		return e.value(n)
	}
	return value
}

func (e *emitter) choice(at *Node, values ...ir.Ref) ir.Ref {
	if values = withoutNone(values); len(values) == 0 {
		return ir.None
	}
	return e.op(ir.Combine, ir.Choice, ir.None, at, values...)
}

func withoutNone(values []ir.Ref) []ir.Ref {
	return slices.DeleteFunc(values, func(ref ir.Ref) bool { return ref == ir.None })
}

func (e *emitter) unpack(targets []*Node, value ir.Ref, at *Node) {
	for i, target := range targets {
		if i == 1 {
			value = e.choice(at, value) // Which has no type.
		}
		e.set(target, value, at)
	}
}

func (e *emitter) loop(n *Node) {
	flags := ir.InLoop
	if n.Kind == Loop && !isCounted(n.Kid(0)) || leavesEarly(n.Kid(1)) {
		flags |= ir.Retried
	}
	if n.Kind == Loop {
		for _, part := range n.Kids {
			e.under(flags, part)
		}
		return
	}
	at := n
	if n.Kid(0) != nil {
		at = n.Kids[0]
	}
	e.unpack(n.from(2), e.op(ir.Element, "", e.node(n.Kid(0)), at), at)
	e.under(flags, n.Kid(1))
}

// leavesEarly looks through branches and handlers, but not into inner loops, so each statement is seen once.
func leavesEarly(n *Node) bool {
	return n.Is(Break) || n.Is(Return) || (n.Is(Block) || n.Is(If) || n.Is(Try)) && slices.ContainsFunc(n.Kids, leavesEarly)
}

func (e *emitter) postpone(n *Node) {
	flags, run := e.flags&^ir.Retried|ir.Cleanup, func() { e.node(n) }
	if n.Is(Call) {
		target, arguments := e.inputs(n)
		run = func() { e.op(ir.Call, n.Name, target, n, arguments...) }
	}
	e.deferred = append(e.deferred, func() {
		outer := e.flags
		e.flags = flags
		run()
		e.flags = outer
	})
}

func (e *emitter) leave(n *Node) {
	switch value := e.node(n.Kid(0)); {
	case e.results != nil:
		*e.results = append(*e.results, value)
	case value != ir.None:
		e.op(ir.Return, "", value, n)
	case e.flags&ir.Guarded != 0:
		e.op(ir.Combine, ir.Leave, ir.None, n)
	}
}
