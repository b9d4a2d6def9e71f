package flow

import (
	"slices"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
)

// Bounds on reading what a task or an assertion touches. They are judgements, and keep the cost of a test bounded.
const (
	maxFootprintDepth = 3
	maxFootprintOps   = 1500
	maxChanges        = 64
)

// object is something that threads can share: a field, whatever object has it, or a local object, known by where it was made.
type object struct {
	field *ir.Field
	made  *ir.Op
	name  string // Of a field whose declaration was not given.
}

// objectAt returns the object that a value of a site's method is, and where it was made if that is known.
func (a *Analysis) objectAt(in *Site, ref ir.Ref) (o object, made *Site) {
	for range ir.MaxAliases {
		op := in.method.Source(ref)
		switch {
		case op == nil:
			return object{}, nil
		case op.Kind == ir.Read && in.method.Link(op).Field != nil:
			field := in.method.Link(op).Field
			if making := a.makings[field]; making != nil && making.alike {
				made = making.first
			}
			return object{field: field}, made
		case op.Kind == ir.Read && op.Target == ir.None && !in.method.Link(op).IsClass:
			return object{name: in.method.NameOf(op)}, nil
		case op.Kind == ir.Combine && in.method.NameOf(op) == ir.Index && op.NumOperands > 0:
			ref = in.method.Args(op)[0]
		case op.Kind == ir.Parameter:
			number := parameterIndex(in.method, op)
			if in.caller == nil || number >= int(in.caller.op.NumOperands) {
				return object{}, nil
			}
			in, ref = in.caller, in.caller.method.Args(in.caller.op)[number]
		case op.Kind == ir.New, op.Kind == ir.Call, op.Kind == ir.Combine:
			return object{made: op}, &Site{method: in.method, op: op}
		default:
			return object{}, nil
		}
	}
	return object{}, nil
}

// parameterIndex relies on the parameters being a method's first operations.
func parameterIndex(method *ir.Method, parameter *ir.Op) int {
	index := 0
	for &method.Ops[index] != parameter {
		index++
	}
	return index
}

// Change is a task's change to something that outlives it.
type Change struct {
	At *Site
	// Made is where the changed object was made, if it is a collection that is not thread-safe.
	Made *Site
	// Counts marks a change that reads the old value first, and Appends one that adds to the end of a sequence.
	Counts, Appends bool
	// Clears marks one that leaves something false, empty or absent.
	Clears bool
	// AfterCheck marks one in a branch whose condition the branch itself makes false, as in "if absent, then add".
	AfterCheck bool
	// Contended says that several threads make it at once, and Locked that they hold a lock.
	Contended, Locked bool
	// Asserted is the first later assertion that looks at the object, or nil.
	Asserted *Event
	// Polled says that the test reads the object while it waits for the task, and Iterated that it iterates over it then.
	Polled, Iterated bool

	object object
	own    bool // The object belongs to one task alone.
	turn   int  // Its place in the order of the task's changes.
}

// IsOwn reports whether the changed object belongs to one task alone.
func (c *Change) IsOwn() bool { return c.own }

// IsLocal reports whether the changed object is held by a local, and so exists to collect the tasks' results.
func (c *Change) IsLocal() bool { return c.object.made != nil }

// footprint is what some code touches.
type footprint struct {
	*Analysis
	changes []Change
	// reads holds the objects that it looks at, and whether it iterates over each.
	reads map[object]bool
	calls []string
	// callsBack says that it runs a function or a listener that it was given, and waits that it blocks or sleeps.
	callsBack, waits bool
	listens          bool // It opens a port.
	ops              int
	// calledBackAt is the count of operations at the last such call. A callback's changes take their turns there.
	calledBackAt int
	inCallback   bool
	// ofCondition keeps the reading of a condition from reading those in its callees, which may lead back to it.
	ofCondition bool
}

// stretch is a run of operations, with how it was reached.
type stretch struct {
	in          *Site // Gives the method, and the call that entered it.
	from, upTo  ir.Ref
	depth       int
	locked, own bool // own: the receiver belongs to this task alone.
}

func whole(method *ir.Method, caller *Site) stretch {
	return stretch{in: &Site{method: method, caller: caller}, upTo: ir.Ref(len(method.Ops))}
}

func (s *stretch) site(ref ir.Ref) *Site {
	return &Site{method: s.in.method, op: &s.in.method.Ops[ref], index: ref, caller: s.in.caller}
}

// isFresh reports whether a value is made within the stretch, or anew in each pass of a loop around it.
func (s *stretch) isFresh(ref ir.Ref) bool {
	for steps := 0; ref != ir.None && steps < ir.MaxAliases; steps++ {
		switch op := &s.in.method.Ops[ref]; op.Kind {
		case ir.Local:
			ref = op.Target
		case ir.Read:
			if op.Target == ir.None {
				field := s.in.method.Link(op).Field
				return s.own && field != nil && !field.Is(ir.Static) && op.Flags&ir.Assigned != 0
			}
			ref = op.Target
		case ir.Element:
			return true
		default:
			return op.Kind != ir.Parameter && op.Kind != ir.This && (ref >= s.from || op.Flags&ir.InLoop != 0)
		}
	}
	return false
}

func (p *footprint) scan(s stretch) {
	method := s.in.method
	s.locked = s.locked || method.Is(ir.Synchronized)
	var under *check
	defer func() { under.end(p) }()
	for ref := s.from; ref < s.upTo && p.ops < maxFootprintOps; ref++ {
		p.ops++
		under = under.follow(p, &s, &method.Ops[ref])
		p.listens = p.listens || method.LinkAt(ref).Use == library.OpensPort
		switch op := &method.Ops[ref]; op.Kind {
		case ir.Write:
			p.scanWrite(&s, ref)
		case ir.Call:
			s.locked = s.locked || method.Link(op).Has(ir.Excludes)
			p.scanCall(&s, ref)
		case ir.Read:
			if op.Flags&ir.Assigned == 0 {
				p.read(s.in, ref, false)
			}
		case ir.Element:
			p.read(s.in, op.Target, true)
		case ir.New:
			for _, arg := range method.Args(op) {
				p.read(s.in, arg, true)
			}
		}
	}
}

func (p *footprint) read(in *Site, ref ir.Ref, iterates bool) {
	if o, _ := p.objectAt(in, ref); o != (object{}) {
		if p.reads == nil {
			p.reads = map[object]bool{}
		}
		p.reads[o] = p.reads[o] || iterates
	}
}

func (p *footprint) scanWrite(s *stretch, ref ir.Ref) {
	method := s.in.method
	write := &method.Ops[ref]
	o, _ := p.objectAt(s.in, write.Target)
	given := method.Args(write)[0]
	p.add(Change{At: s.site(ref), object: o, Locked: s.locked, own: s.isFresh(write.Target), Counts: p.derivesFrom(s.in, given, o), Clears: isNothing(method, given)})
}

func isNothing(method *ir.Method, ref ir.Ref) bool {
	op := method.Source(ref)
	return op != nil && (op.Kind == ir.Null || op.Kind == ir.Number && method.NameOf(op) == ir.False)
}

// derivesFrom recognises a value that is computed from an object's old one, as in x = x + 1.
func (p *footprint) derivesFrom(in *Site, value ir.Ref, o object) bool {
	sum := in.method.Source(value)
	if sum == nil || sum.Kind != ir.Combine || !slices.Contains([]string{ir.Accumulate, ir.Plus, ir.Minus}, in.method.NameOf(sum)) {
		return false
	}
	return slices.ContainsFunc(in.method.Args(sum), func(term ir.Ref) bool {
		if op := in.method.Source(term); op != nil && op.Kind == ir.Call && op.Target != ir.None {
			term = op.Target
		}
		old, _ := p.objectAt(in, term)
		return old == o
	})
}

func (p *footprint) scanCall(s *stretch, ref ir.Ref) {
	method := s.in.method
	call := &method.Ops[ref]
	link, args := method.Link(call), method.Args(call)
	if name := method.NameOf(call); !slices.Contains(p.calls, name) {
		p.calls = append(p.calls, name)
	}
	if !p.inCallback && (link.Has(ir.CallsBack) && link.Declared == nil || link.Declared != nil && link.Declared.Is(ir.Abstract)) {
		p.callsBack, p.calledBackAt = true, p.ops
	}
	p.read(s.in, call.Target, !link.Has(ir.Glances))
	switch effect := link.Effect; {
	case effect.IsAssertion():
		for _, arg := range args {
			p.read(s.in, arg, true)
		}
	case len(link.Callees) > 0:
		if len(link.Callees) == 1 && s.depth < maxFootprintDepth {
			inner := whole(link.Callees[0].Method, s.site(ref))
			inner.depth, inner.locked, inner.own = s.depth+1, s.locked, s.own && call.Target == ir.None
			if call.Target == ir.None || !s.isFresh(call.Target) {
				p.scan(inner)
			} else {
				p.scanOwn(inner)
			}
		}
	case effect == library.Waits, effect == library.WaitsBounded, effect == library.Sleeps:
		p.waits = true
	case effect == library.Appends, effect == library.Mutates, effect == library.Resets, effect == library.Locks && !link.Has(ir.Excludes), link.Has(ir.Formats):
		o, made := p.objectAt(s.in, call.Target)
		change := Change{At: s.site(ref), object: o, Locked: s.locked, own: s.isFresh(call.Target), Appends: effect == library.Appends}
		change.Counts = len(args) > 0 && p.derivesFrom(s.in, args[len(args)-1], o)
		change.Clears = effect == library.Resets || link.Use == library.Removes || len(args) == 1 && isNothing(method, args[0])
		if made != nil && made.op.Kind == ir.New && made.Link().Has(ir.PlainCollection) {
			change.Made = made
		}
		if made != nil && made.Link().Effect == library.MakesHashed {
			change.Appends = false
		}
		if change.Made != nil || !link.Has(ir.Formats) {
			p.add(change)
		}
	}
}

// scanOwn scans a call on an object that no other task has. Only its static fields are shared.
func (p *footprint) scanOwn(s stretch) {
	first := len(p.changes)
	p.scan(s)
	for i := range p.changes[first:] {
		change := &p.changes[first+i]
		change.own = change.own || change.object.field == nil || !change.object.field.Is(ir.Static)
	}
}

func (p *footprint) add(change Change) {
	if change.turn = p.ops * maxFootprintOps; p.inCallback {
		change.turn = p.calledBackAt*maxFootprintOps + p.ops
	}
	if change.object != (object{}) && len(p.changes) < maxChanges {
		p.changes = append(p.changes, change)
	}
}

// slice adds what a value is computed from.
func (p *footprint) slice(in *Site, ref ir.Ref) {
	if p.ops++; ref == ir.None || p.ops >= maxFootprintOps {
		return
	}
	op := &in.method.Ops[ref]
	switch op.Kind {
	case ir.Lambda:
		p.scan(stretch{in: in, from: op.Target, upTo: ref, depth: 1})
		return
	case ir.New, ir.Parameter, ir.Read:
		p.read(in, ref, false)
		return
	case ir.Call:
		link := in.method.Link(op)
		p.read(in, op.Target, !link.Has(ir.Glances))
		if len(link.Callees) == 1 {
			inner := whole(link.Callees[0].Method, &Site{method: in.method, op: op, caller: in.caller})
			inner.depth = maxFootprintDepth - 1
			p.scan(inner)
		}
	}
	p.read(in, ref, false)
	p.slice(in, op.Target)
	for _, operand := range in.method.Args(op) {
		p.slice(in, operand)
	}
}
