package flow

import (
	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
)

// Bounds on running test helpers in place. Past them a helper's summary is used.
const (
	maxInlineDepth = 4
	maxInlinedOps  = 4000
)

// How much of a belief survives each kind of doubt.
const (
	callDecay         = 0.8
	guardedCalleeCode = 0.7
	guardedTestCode   = faintest
)

// phase is a part of a test's run.
type phase uint8

const (
	classSetUp phase = iota
	setUp
	testBody
	tearDown
)

// machine runs methods on marks instead of data, and records what they do.
type machine struct {
	*Analysis
	test *ir.Test // Nil when one method is being summarised.

	phase           phase
	stack           []value
	fields          map[*ir.Field]value
	unbound         map[string]value // Fields whose declaration was not given.
	inlined         int
	events          []event
	accesses        []access
	findings        []Finding
	changesReceiver bool
	strongest       [tearDown + 1][numEvents]float32 // Among the events that callees added.

	report *reporter // Nil when only effects on shared state are wanted.
}

// event is one effect, in the order of the run.
type event struct {
	at       *site
	input    value // The marks of the receiver and the arguments.
	strength float32
	effect   library.Effect
	flags    ir.Flags
	phase    phase
	inCallee bool
}

// frame is one running method.
type frame struct {
	*machine
	method   *ir.Method
	values   []value
	caller   *site
	args     []value
	flags    ir.Flags // Of the calls that lead here.
	depth    int
	op       *ir.Op
	index    ir.Ref
	returned value
}

func (m *machine) reset(test *ir.Test, report *reporter) {
	clear(m.fields)
	clear(m.unbound)
	*m = machine{Analysis: m.Analysis, test: test, report: report, phase: testBody, fields: m.fields, unbound: m.unbound,
		stack: m.stack[:0], events: m.events[:0], accesses: m.accesses[:0], findings: m.findings[:0]}
}

func (m *machine) runTest() {
	f := m.test.Fixtures
	for _, part := range []struct {
		phase   phase
		methods []*ir.Method
	}{{classSetUp, f.BeforeAll}, {setUp, f.BeforeEach}, {testBody, []*ir.Method{m.test.Method}}, {tearDown, f.AfterEach}, {tearDown, f.AfterAll}} {
		m.phase, m.inlined = part.phase, 0
		for _, method := range part.methods {
			m.run(frame{method: method})
		}
	}
}

func (m *machine) run(f frame) value {
	ops, base := f.method.Ops, len(m.stack)
	if f.depth > 0 || m.phase != testBody {
		// A fixture is run again for each test of its class, so its size must be bounded.
		ops = ops[:min(len(ops), maxInlinedOps)]
		m.inlined += len(ops)
		m.report.use(f.method)
	}
	m.stack = append(m.stack, make([]value, len(ops))...)
	f.machine, f.values = m, m.stack[base:]
	for i := range ops {
		f.op, f.index = &ops[i], ir.Ref(i)
		f.values[i] = f.step()
	}
	m.stack = m.stack[:base]
	return f.returned
}

func (f *frame) step() value {
	f.report.name(f)
	switch f.op.Kind {
	case ir.Text, ir.Number:
		return f.literal(f.method.Class.File, f.op)
	case ir.This:
		return f.marked(nil, own)
	case ir.Parameter:
		return f.parameter()
	case ir.Local:
		return f.declaredAs(f.target().merge(f.operands(), allKinds, 1))
	case ir.Read:
		return f.read()
	case ir.Write:
		f.write()
	case ir.Call, ir.New:
		return f.call()
	case ir.Element:
		return f.iterate()
	case ir.Combine:
		return f.combine()
	case ir.Lambda:
		return f.operands().only(orderKinds | dataKinds)
	case ir.Return:
		f.returned = f.returned.merge(f.target(), ^kinds(1<<subject), 1)
	}
	return nil
}

func (f *frame) valueOf(ref ir.Ref) value {
	if ref == ir.None {
		return nil
	}
	return f.values[ref]
}

func (f *frame) target() value { return f.valueOf(f.op.Target) }

func (f *frame) operands() (all value) {
	for _, ref := range f.method.Args(f.op) {
		all = all.merge(f.valueOf(ref), allKinds, 1)
	}
	return all
}

func (f *frame) name() string   { return f.method.NameOf(f.op) }
func (f *frame) link() *ir.Link { return f.method.Link(f.op) }
func (f *frame) here() *site {
	return &site{method: f.method, op: f.op, index: f.index, caller: f.caller}
}

func (f *frame) allFlags() ir.Flags { return f.flags | f.op.Flags }

// certainty says how likely the current operation is to run at all.
func (f *frame) certainty() float32 {
	switch {
	case f.allFlags()&ir.Guarded == 0:
		return 1
	case f.test == nil:
		return guardedCalleeCode
	}
	return guardedTestCode
}

// marked returns v with a mark that arises at the current operation.
func (f *frame) marked(v value, kind markKind) value { return f.markedAt(v, kind, 1) }

func (f *frame) markedAt(v value, kind markKind, strength float32) value {
	m := mark{kind: kind, strength: strength}
	if kind < composite { // The others are never shown as the source of a finding.
		m.origin = f.here()
	}
	return v.with(m)
}

func (f *frame) record(effect library.Effect, input value) {
	f.events = append(f.events, event{at: f.here(), input: input, strength: f.certainty(), effect: effect, flags: f.allFlags(), phase: f.phase})
}

func (f *frame) parameter() value {
	var given value
	if len(f.args) > 0 {
		given, f.args = f.args[0], f.args[1:]
	}
	return f.declaredAs(given)
}

// declaredAs adds what the current operation's declared type says about a value.
func (f *frame) declaredAs(v value) value {
	switch f.link().Effect {
	case library.MakesHashed:
		return f.markedAt(v, hashed, 0.9) // A LinkedHashMap is a HashMap too.
	case library.MaybeHashed:
		return f.perhapsHashed(v)
	case library.MakesOrdered:
		return f.marked(v.only(^kinds(1<<hashed)), ordered)
	case library.Sorts:
		return f.marked(v.only(^orderKinds), ordered)
	case library.FixesClock:
		return f.marked(v, fixedClock)
	case library.MakesTemporary:
		return f.marked(v, temporary)
	case library.StartsAsync:
		return f.marked(v, pending)
	}
	return v
}

// perhapsHashed marks a map or set of unknown make: most are hash tables.
func (f *frame) perhapsHashed(v value) value {
	if v.has(ordered) || v.has(hashed) {
		return v
	}
	return f.markedAt(v, hashed, 0.5)
}

// source follows locals back to the operation that made their value.
func source(method *ir.Method, ref ir.Ref) *ir.Op {
	for steps := 0; ref != ir.None && steps < maxAliases; steps++ {
		op := &method.Ops[ref]
		if op.Kind != ir.Local {
			return op
		}
		ref = op.Target
	}
	return nil
}

const maxAliases = 8

// update changes a mutable object, under each name that it is known by.
func (f *frame) update(ref ir.Ref, change func(value) value) {
	for steps := 0; ref != ir.None && steps < maxAliases; steps++ {
		f.values[ref] = change(f.values[ref])
		op := &f.method.Ops[ref]
		switch {
		case op.Kind == ir.Read:
			f.store(op, f.values[ref])
			return
		case op.Kind == ir.Local, op.Kind == ir.Call && f.method.Link(op).Effect == library.Appends:
			ref = op.Target
		default:
			return
		}
	}
}
