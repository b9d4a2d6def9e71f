package flow

import (
	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
)

// change handles a method that stores its arguments in its receiver, or empties it.
func (f *frame) change(effect library.Effect, receiver, args Value) Value {
	f.handOver(args)
	stored := args.only(dataKinds | Thread | Pending)
	isText := effect == library.Appends && !receiver.Has(Ordered) && !receiver.isTable()
	switch {
	case len(f.link().Callees) > 0:
		stored = stored.only(dataKinds).weakened(allKinds, storedInObject)
	case !isText:
		stored = stored.weakened(Clock|Zone, dataThroughCall)
	}
	switch order, _ := receiver.Find(Ordered); {
	case receiver.Has(Hashed) && !isText:
	case order.Has(sortedBy):
	case isText || receiver.Has(Ordered) && args.Has(Element):
		stored = stored.merge(args.Exposed(Hashed|Element, Unordered), Unordered|Serialized, 1)
		if len(f.link().Callees) > 0 || args.Has(Hashed) && f.link().Has(ir.AddsOne) {
			stored = stored.weakened(Unordered, orderThroughCall) // A table that is added whole stays a table.
		}
	default:
		stored = stored.merge(withOrder(args), Hashed|Unordered, orderThroughCall)
	}
	if len(stored) == 0 && !receiver.Has(Hashed|Clock) {
		return receiver
	}
	changed := func(v Value) Value {
		if effect == library.Mutates {
			v = v.noted(Clock, shifted).weakened(Clock, dataThroughCall)
		}
		return f.counted(v, args).merge(stored, allKinds, 1)
	}
	result := changed(receiver)
	f.update(f.op.Target, changed)
	if f.link().Has(ir.GivesEntry) {
		return result.only(dataKinds | Thread | Pending)
	}
	return result
}

// counted returns a hash table once the current call has changed it.
func (f *frame) counted(table, args Value) Value {
	nested, _ := args.Find(Hashed)
	return table.changed(Hashed, func(m *Mark) {
		refs := f.method.Args(f.op)
		if len(refs) > 0 && f.hashesByIdentity(refs[0]) {
			m.Notes |= Varies
		}
		switch {
		case m.Entries == SeveralEntries && (len(refs) > 1 || f.link().Has(ir.AddsOne)):
		case nested.Entries == SeveralEntries:
			*m = nested
		case m.Entries == SomeEntries, !f.link().Has(ir.AddsOne), f.op.Flags&(ir.InLoop|ir.Deferred) != 0 && f.op.Flags != m.Origin.op.Flags:
			m.Entries = SomeEntries
		default:
			m.Entries++
		}
	})
}

// countEntries follows how many entries the test gives an object of the project's. A table that the object later shows is taken to hold them.
func (f *frame) countEntries(object, result Value) Value {
	link := f.link()
	if !f.tracing || len(link.Callees) == 0 || f.op.Kind != ir.Call || f.op.Target == ir.None {
		return result
	}
	given, isFilled := object.Find(filled)
	switch {
	case f.op.NumOperands > 0 && (link.Use == library.Adds || link.Has(ir.AddsOne)):
		next := Mark{Kind: filled, Strength: 1, Entries: oneEntry, Origin: f.here()}
		if isFilled && (given.Entries == SeveralEntries || given.Origin.Link().Declared == link.Declared) {
			next.Entries = SeveralEntries
		}
		f.update(f.op.Target, func(v Value) Value { return v.only(^filled).with(next) })
	case given.Entries == SeveralEntries && f.op.NumOperands == 0:
		return result.changed(Hashed|Unordered, func(m *Mark) {
			if m.Entries == SomeEntries && m.Has(stored) {
				m.Entries = SeveralEntries
			}
		})
	}
	return result
}

// hashesByIdentity recognises a class, and a constant of an enumeration, whose hashes differ in each run.
func (f *frame) hashesByIdentity(key ir.Ref) bool {
	op := f.method.Source(key)
	if op == nil {
		return false
	}
	field := f.method.Link(op).Field
	return op.Kind == ir.ClassLiteral || field != nil && field.Is(ir.Static) && field.Type.Class == field.Class && f.makings[field] == nil
}

// withOrder leaves out a hash table that is known to have too few entries for an order.
func withOrder(v Value) Value {
	if m, ok := v.Find(Hashed); ok && (m.Entries == noEntry || m.Entries == oneEntry) {
		return v.only(^Hashed)
	}
	return v
}
