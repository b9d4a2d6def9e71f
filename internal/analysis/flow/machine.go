package flow

import (
	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
)

// Bounds on running test helpers in place. Past them a helper's summary is used. They are judgements:
// helpers seldom nest deeper, and the second keeps the cost of one test bounded.
const (
	maxInlineDepth = 4
	maxInlinedOps  = 4000
)

// machine runs methods on marks instead of data, and records what they do.
type machine struct {
	*Analysis
	test *ir.Test // Nil when one method is being summarised.
	// tracing is set when a test is run, and so a Trace is wanted.
	tracing bool

	phase       Phase
	stack       []Value
	fields      map[*ir.Field]Value
	unbound     map[string]Value // Fields whose declaration was not given.
	inlined     int
	events      []Event
	deciding    Value // What comparisons that choose among a summarised method's results have concluded.
	thrown      Value // The order in the messages of the errors that may have been raised.
	fillings    []filling
	paused      bool                              // The body has slept or waited for some time.
	sortsOutput bool                              // A serialiser has been told to sort what it writes.
	strongest   [TearDown + 1][NumEffects]float32 // Among the events that callees added.

	started          []startedSetUp
	assignedOnDemand int // Operations that fieldValue has run.

	// Filled only when tracing.
	repeats    []repeat
	handedOver []*Site
	assertions []Assertion
	tasks      []Task
	inventory  inventoryBuilder
}

// frame is one running method.
type frame struct {
	*machine
	method   *ir.Method
	values   []Value
	caller   *Site
	args     []Value
	flags    ir.Flags // Of the calls that lead here.
	depth    int
	op       *ir.Op
	index    ir.Ref
	returned Value
}

func (m *machine) reset(test *ir.Test) {
	clear(m.fields)
	clear(m.unbound)
	*m = machine{Analysis: m.Analysis, test: test, tracing: test != nil, phase: Body, fields: m.fields, unbound: m.unbound,
		stack: m.stack[:0], events: m.events[:0], started: m.started[:0],
		repeats: m.repeats[:0], assertions: m.assertions[:0], tasks: m.tasks[:0], inventory: m.inventory}
	if m.tracing {
		m.inventory.reset()
	}
}

func (m *machine) runTest() {
	fixtures := m.test.Fixtures
	m.runPhase(ClassSetUp, fixtures.BeforeAll...)
	m.runPhase(SetUp, fixtures.BeforeEach...)
	m.phase, m.inlined = Body, 0
	m.run(frame{method: m.test.Method})
	for _, method := range m.test.Cases {
		m.inlined = 0
		m.run(frame{method: method, depth: 1})
	}
	m.runPhase(TearDown, fixtures.AfterEach...)
	m.runPhase(TearDown, fixtures.AfterAll...)
}

func (m *machine) runPhase(phase Phase, methods ...*ir.Method) {
	m.phase, m.inlined = phase, 0
	for _, method := range methods {
		m.runFixture(method)
	}
}

func (m *machine) run(f frame) Value {
	ops, base := f.method.Ops, len(m.stack)
	if f.depth > 0 || m.phase != Body {
		// A fixture is run again for each test of its class, so its size must be bounded.
		ops = ops[:min(len(ops), maxInlinedOps)]
		m.inlined += len(ops)
		if m.tracing {
			m.inventory.addMethod(f.method)
		}
	}
	m.stack = append(m.stack, make([]Value, len(ops))...)
	f.machine, f.values = m, m.stack[base:]
	for i := range ops {
		f.op, f.index = &ops[i], ir.Ref(i)
		f.values[i] = f.step()
	}
	if m.test == nil {
		f.noteFillings()
	}
	m.stack = m.stack[:base]
	return f.returned
}

func (f *frame) step() Value {
	if f.tracing {
		f.inventory.addOperation(f)
	}
	switch f.op.Kind {
	case ir.Text, ir.Number:
		return f.literal(f.method.Class.File, f.op)
	case ir.Parameter:
		return f.parameter()
	case ir.Local:
		return f.local()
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
		return f.lambda()
	case ir.Return:
		result := f.target()
		if f.op.Flags&ir.Guarded != 0 { // An empty table that is returned early says nothing about the other results.
			result = withOrder(result)
		}
		f.returned = f.returned.merge(result, ^Subject, 1)
	}
	return nil
}

func (f *frame) valueOf(ref ir.Ref) Value {
	if ref == ir.None {
		return nil
	}
	return f.values[ref]
}

func (f *frame) target() Value { return f.valueOf(f.op.Target) }

func (f *frame) operands() (all Value) {
	for _, ref := range f.method.Args(f.op) {
		all = all.merge(f.valueOf(ref), allKinds, 1)
	}
	return all
}

func (f *frame) name() string        { return f.method.NameOf(f.op) }
func (f *frame) link() *ir.Link      { return f.method.Link(f.op) }
func (f *frame) dialect() ir.Dialect { return f.method.Class.File.Dialect }

func (f *frame) here() *Site {
	return &Site{method: f.method, op: f.op, index: f.index, caller: f.caller}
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
func (f *frame) marked(v Value, kind Kinds) Value { return f.markedAt(v, kind, 1) }

func (f *frame) markedAt(v Value, kind Kinds, strength float32) Value {
	m := Mark{Kind: kind, Strength: strength}
	if strength >= Faintest && (kind&sourceKinds != 0 || kind == ObjectText && f.tracing) {
		m.Origin = f.here()
	}
	return v.with(m)
}

func (f *frame) now() Moment { return Moment{f.here(), f.certainty(), f.phase} }

func (f *frame) record(effect library.Effect, input Value) {
	e := Event{Moment: f.now(), Input: input, Effect: effect, Flags: f.allFlags(), Circumstances: f.circumstances(effect, input)}
	if effect == library.Sleeps || effect == library.WaitsBounded {
		e.Limit = f.limit()
	}
	f.paused = f.paused || f.phase == Body && (effect == library.Sleeps || effect == library.Polls || effect == library.WaitsBounded)
	f.events = append(f.events, e)
}

func (f *frame) local() Value {
	v := f.target()
	if v.Has(Thread) && f.op.NumOperands == 1 && f.lambdaOf(f.index) != ir.None && f.method.Ops[f.op.Target].NumOperands > 0 {
		v = v.weakened(Thread, overriddenPool)
	}
	return f.declaredAs(v.merge(f.operands(), allKinds, 1))
}

func (f *frame) parameter() Value {
	var given Value
	if len(f.args) > 0 {
		given, f.args = f.args[0], f.args[1:]
	}
	if link := f.link(); f.test == nil && (link.Has(ir.Container) || link.Effect == library.MaybeHashed || link.Effect == library.MakesHashed) {
		order := Mark{Kind: Hashed, Strength: probablyHashed, Origin: f.here(), parameter: f.parameterNumber(f.op)}
		if link.Has(ir.Container) {
			order.Notes = borrowed
		}
		return Value{order}
	}
	return f.declaredAs(given)
}

// declaredAs adds what the current operation's declared type says about a value.
func (f *frame) declaredAs(v Value) Value {
	switch f.link().Effect {
	case library.MakesHashed:
		if m, _ := v.Find(Hashed); v.Has(Ordered) || m.parameter > 0 {
			return v
		}
		return f.markedAt(v, Hashed, declaredHashed)
	case library.MaybeHashed:
		return f.perhapsHashed(v)
	case library.MakesOrdered:
		return f.marked(v.only(^Hashed), Ordered)
	case library.Sorts:
		return v.only(^(orderKinds | Ordered)).with(Mark{Kind: Ordered, Strength: 1, Notes: sortedBy})
	case library.FixesClock:
		return f.marked(v, FixedClock)
	case library.StartsAsync:
		work, _ := v.Find(Pending)
		return f.marked(v, Pending).noted(Pending, work.Notes)
	}
	if f.link().Has(ir.Cyclic) {
		return v.noted(Clock, cyclic)
	}
	return v
}

// perhapsHashed marks a map or set of unknown make: most are hash tables.
func (f *frame) perhapsHashed(v Value) Value {
	if v.Has(Ordered) || v.Has(Hashed) {
		return v
	}
	return f.markedAt(v, Hashed, probablyHashed)
}

// update changes a mutable object, under each name that it is known by.
func (f *frame) update(ref ir.Ref, change func(Value) Value) {
	for steps := 0; ref != ir.None && steps < ir.MaxAliases; steps++ {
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
