package state

import (
	"neuroflake/internal/analysis/flow"
	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
)

// Bounds on running test helpers in place, as in package flow. Past them a helper's summary is used.
const (
	maxInlineDepth = 4
	maxInlinedOps  = 4000
)

// machine runs methods abstractly, and records what they do to shared state.
type machine struct {
	*Analysis
	test       *ir.Test // Nil when one method is being summarised.
	phase      flow.Phase
	endOfClass bool
	inlined    int
	checks     int32 // The body's assertions so far.
	stack      []value

	// fields holds what was last stored in each field, of whichever object. setUp holds the same for the fixtures, and is shared.
	fields, setUp map[*ir.Field]value

	wiring    Wiring
	reads     []read
	writes    []write
	resources []Resource
	fails     set // What decides whether an error is raised.
	steers    set // What decides whether a call is made.
	counters  set // The reads of counters.
}

// frame is one running method.
type frame struct {
	*machine
	method   *ir.Method
	values   []value
	receiver value
	args     []value
	caller   *flow.Site
	flags    ir.Flags // Of the calls that lead here.
	depth    int

	op         *ir.Op
	link       *ir.Link
	index      ir.Ref
	site       *flow.Site // Of op, once it is asked for.
	parameters int

	guards  set // The conditions of the branches around op.
	missing set // Those of guards that ask whether something is not there.
	loops   set // The collections that the loops around op go through.
	tested  set // All conditions so far.
	exits   set // Those on which the method has returned early.
	raises  set // Those on which it raises an error itself.
	// checked holds the fields that its conditions look at.
	checked []*ir.Field
	// lastWriter is the last operation that wrote, and writesBefore counts the writes before it.
	lastWriter   ir.Ref
	writesBefore int
	returned     value
	returns      int

	// inherited is the callee's access that is being replayed, if any, and trust how surely that callee runs.
	inherited *Access
	trust     float32
}

func (m *machine) run(f *frame) value {
	ops, base := f.method.Ops, len(m.stack)
	if m.test != nil && (f.depth > 0 || m.phase != flow.Body) {
		ops = ops[:min(len(ops), maxInlinedOps)]
		m.inlined += len(ops)
	}
	m.stack = append(m.stack, make([]value, len(ops))...)
	f.machine, f.values = m, m.stack[base:]
	for i := range ops {
		f.op, f.link, f.index, f.site = &ops[i], f.method.Link(&ops[i]), ir.Ref(i), nil
		writes := len(m.writes)
		f.values[i] = f.step()
		if len(m.writes) > writes {
			f.lastWriter, f.writesBefore = f.index, writes
		}
	}
	if f.depth == 0 && m.phase == flow.Body && m.test != nil && m.test.ExpectsError && len(ops) > 0 {
		f.expectError()
	}
	m.stack = m.stack[:base]
	return f.returned
}

func (f *frame) step() value {
	switch f.op.Kind {
	case ir.Text, ir.Number, ir.ClassLiteral:
		return f.literal(f.method.Class.File, f.op)
	case ir.Null:
		return value{traits: isFresh}
	case ir.This, ir.Super:
		return f.receiver
	case ir.Parameter:
		return f.parameter()
	case ir.Local:
		return f.local()
	case ir.Read:
		return f.readField()
	case ir.Write:
		f.writeField()
	case ir.Call, ir.New:
		return f.call()
	case ir.Element:
		return f.element()
	case ir.Combine:
		return f.combine()
	case ir.Lambda:
		return computed(f.operands().and(f.asDouble()))
	case ir.Return:
		f.leave(f.target())
	}
	return value{}
}

func (f *frame) valueOf(ref ir.Ref) value {
	if ref == ir.None {
		return value{}
	}
	return f.values[ref]
}

func (f *frame) target() value { return f.valueOf(f.op.Target) }

// arg returns an operand's value, or the zero value if there are fewer.
func (f *frame) arg(i int) value {
	if refs := f.method.Args(f.op); 0 <= i && i < len(refs) {
		return f.valueOf(refs[i])
	}
	return value{}
}

func (f *frame) lastArg() value { return f.arg(int(f.op.NumOperands) - 1) }

func (f *frame) operands() (all origins) {
	for _, ref := range f.method.Args(f.op) {
		if ref != ir.None {
			all = all.and(f.values[ref].origins)
		}
	}
	return all
}

func (f *frame) name() string        { return f.method.NameOf(f.op) }
func (f *frame) dialect() ir.Dialect { return f.method.Class.File.Dialect }

func (f *frame) here() *flow.Site {
	if f.site == nil {
		f.site = flow.NewSite(f.method, f.index, f.caller)
	}
	return f.site
}

func (f *frame) literal(file *ir.File, op *ir.Op) value {
	v := value{constant: &constant{file.Symbols[op.Name], op.Kind, file, op}}
	if f.test != nil {
		v.data = testLiteral
	}
	return v
}

func (f *frame) parameter() value {
	f.parameters++
	switch {
	case f.test == nil:
		return input(f.parameters)
	case f.parameters <= len(f.args):
		return f.args[f.parameters-1]
	case f.depth == 0 && f.test.Isolation.Container != "" && f.link.Type.Class != nil && !f.test.Parameterized:
		return value{place: f.bean(f.container(), f.link.Type, f.dialect())}
	}
	return value{}
}

// input returns the value of a summarised method's receiver or parameter.
func input(i int) value {
	if i >= numInputs {
		return value{}
	}
	return value{place: place{root: &inputs[i]}, origins: origins{data: 1 << i}}
}

func (m *machine) container() *root {
	return m.root(root{kind: containerRoot, name: m.test.Isolation.Container})
}

// update changes an object under each name that the method knows it by.
func (f *frame) update(ref ir.Ref, change func(*value)) {
	for steps := 0; ref != ir.None && steps < ir.MaxAliases; steps++ {
		change(&f.values[ref])
		op := &f.method.Ops[ref]
		switch link := f.method.Link(op); {
		case op.Kind == ir.Read && link.Field != nil && f.values[ref].root == nil:
			f.fields[link.Field] = f.values[ref]
			return
		case op.Kind == ir.Local, op.Kind == ir.Call && link.Use == library.Adds:
			ref = op.Target
		default:
			return
		}
	}
}
