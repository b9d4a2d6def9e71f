package state

import "neuroflake/internal/analysis/ir"

func (f *frame) local() value {
	v := f.target()
	if f.op.NumOperands > 0 {
		v = either(v, f.arg(0))
		v.sway |= f.conditions()
	}
	return v
}

// either returns what is known of a value that is one of two.
func either(a, b value) value {
	if b.isShared() && !a.isShared() || a.root == nil && a.constant == nil {
		a, b = b, a
	}
	a.origins, a.traits = a.and(b.origins), a.traits&^isFresh|a.traits&b.traits&isFresh
	if !a.constant.equal(b.constant) {
		a.constant = nil
	}
	return a
}

func (f *frame) element() value {
	all := f.target()
	if f.name() == ir.Presumed {
		return computed(all.loosely())
	}
	o := f.readContents(all, contents)
	if f.op.Flags&ir.InLoop == 0 {
		f.loops = 0
	}
	f.loops |= o.data &^ inputBits
	return entryOf(all, o)
}

// entryOf returns one entry of a collection.
func entryOf(collection value, o origins) value {
	if collection.root != nil && collection.root.kind == databaseRoot {
		return computed(o) // A row is a copy.
	}
	entry := value{place: collection.place, origins: o}
	entry.inEntry = entry.root != nil
	return entry
}

func (f *frame) combine() value {
	all, first, second := f.operands(), f.arg(0), f.arg(1)
	switch f.name() {
	case ir.Branch:
		f.branch(all.all())
	case ir.Throw:
		f.throw()
	case ir.Leave:
		f.leave(value{})
	case ir.Choice:
		v := either(first, second)
		v.sway |= f.guards
		return v
	case ir.Index:
		return entryOf(first, f.readContents(first, anEntry))
	case ir.Minus: // The difference of two readings does not depend on where they started.
		return computed(all.without(first.all() & second.all() &^ inputBits))
	case ir.Plus:
		if f.isText(0) || f.isText(1) {
			all = f.asLabel(all)
		}
		return value{origins: all, constant: joined(first.constant, "", second.constant)}
	case ir.Equal:
		return value{origins: all, expects: max(first.expectation(), second.expectation())}
	case "<", ">", "<=", ">=":
		return computed(all.loosely())
	}
	return computed(all)
}

func (f *frame) isText(operand int) bool {
	refs := f.method.Args(f.op)
	return operand < len(refs) && refs[operand] != ir.None && f.method.LinkAt(refs[operand]).Has(ir.Textual)
}

// asLabel returns the origins of a name or an object that is made from others. A counter there only makes it unique.
func (m *machine) asLabel(o origins) origins {
	return origins{o.data &^ m.counters, o.sway | o.data&m.counters}
}

// maxText bounds the text that is joined from literals, and so the cost of a long sum.
const maxText = 400

// joined returns the text of two constants as one, or nil.
func joined(a *constant, separator string, b *constant) *constant {
	if a == nil || b == nil || a.kind != ir.Text || len(a.text) > maxText {
		return nil
	}
	return &constant{a.text + separator + b.text, ir.Text, a.file, a.op}
}
