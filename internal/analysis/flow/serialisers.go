package flow

import (
	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
)

func (f *frame) serialize(input Value) Value {
	result := input.only(dataKinds|Hashed|Unordered).Exposed(Hashed, Unordered)
	subject := f.subject()
	text := Mark{Kind: Serialized, Origin: f.here(), Strength: f.openOrder(subject)}
	if op := f.method.Source(subject); op != nil && op.Kind == ir.Parameter && f.test == nil {
		text.parameter = f.parameterNumber(op)
	}
	if f.sortsOutput {
		result, text.Strength = result.only(dataKinds), 0
	}
	if text.Strength == 0 && !result.Has(Unordered) {
		result = f.marked(result, Ordered)
	}
	result = result.with(text)
	// Many serialisers write into an argument instead of returning the text.
	for _, ref := range f.method.Args(f.op) {
		if made := f.method.Source(ref); made != nil && (made.Kind == ir.New || made.Kind == ir.Parameter) && f.method.Link(made).Has(ir.TextSink) {
			f.update(ref, func(v Value) Value { return v.merge(result, allKinds, 1) })
		}
	}
	return result
}

// subject returns what the current call serialises: its first argument that is no buffer, or else its receiver.
func (f *frame) subject() ir.Ref {
	for _, ref := range f.method.Args(f.op) {
		if ref != ir.None && !f.method.LinkAt(ref).Has(ir.TextSink) && !isLiteral(f.method, ref) {
			return ref
		}
	}
	return f.op.Target
}

// openOrder says how surely a serialiser is free to choose the order of a value's members.
func (f *frame) openOrder(subject ir.Ref) float32 {
	if subject == ir.None {
		return unknownSubject
	}
	v, link := f.valueOf(subject), f.method.LinkAt(subject)
	table, isTable := v.Find(Hashed)
	switch class := link.Type.Class; {
	case isTable && table.Strength == 1 && table.Entries != oneEntry:
		return 0 // The table's own order is the matter.
	case isTable && table.Strength == 1, v.Has(Ordered) && class == nil, link.Has(ir.KeepsWriteOrder | ir.Textual | ir.Scalar):
		return 0
	case class == nil, link.Effect == library.MaybeHashed:
		return unknownSubject
	case class.File.Dialect.WritesMembersInOrder(class):
		return orderedSubject
	}
	return 1
}

// parse gives a structure, whose order no longer matters.
func (f *frame) parse(input Value) Value {
	result := input.only(dataKinds)
	if input.Has(ObjectText | Serialized | Unordered) {
		return f.marked(result, Tolerant)
	}
	return f.markedAt(result, Tolerant, orderThroughCall)
}
