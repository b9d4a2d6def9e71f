package state

import (
	"slices"
	"strings"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
)

// holder returns the object whose member an operation names.
func (f *frame) holder(op *ir.Op) value {
	if op.Target == ir.None {
		return f.receiver
	}
	return f.values[op.Target]
}

func (f *frame) readField() value {
	field := f.link.Field
	switch {
	case f.link.IsClass || f.op.Flags&ir.Assigned != 0:
		return value{}
	case field == nil && ir.IsCapitalized(f.name()): // Another library's constant, which is known by its name.
		return value{constant: &constant{f.name(), ir.Read, f.method.Class.File, f.op}}
	case field == nil && f.onForeignClass(f.op):
		v := f.foreignClass(f.link.Owner)
		return computed(f.read(v.place, key(f.name())))
	case field == nil:
		return computed(f.target().origins)
	case field.Constant != nil:
		return f.literal(field.Class.File, field.Constant)
	case f.link.Use == library.Inert:
		return value{}
	}
	return f.load(f.holder(f.op), field)
}

// onForeignClass reports whether an operation names a static member of a class that was not given.
func (f *frame) onForeignClass(op *ir.Op) bool {
	if op.Target == ir.None {
		return false
	}
	class := f.method.LinkAt(op.Target)
	return class.IsClass && class.Type.Class == nil && (class.Type.Namesake || !f.table.Knows(class.Type.Name))
}

func (f *frame) foreignClass(name string) value {
	return value{place: place{root: f.root(root{kind: foreignRoot, name: name})}}
}

// variableOf returns the place of an object's field.
func (f *frame) variableOf(holder value, field *ir.Field) place {
	switch {
	case field.Mock || field.Managed && (!field.KeptForClass || field.Type.Class != nil):
	case field.Is(ir.Static) && standsForNothing(field):
	case field.Is(ir.Static):
		return place{root: f.survey[field].root}
	case f.test != nil && field.Injected && f.test.Isolation.Container != "" && field.Class.File.TestCode:
		return f.bean(f.container(), field.Type, f.dialect())
	case holder.class() != nil && !slices.Contains(holder.class().Lineage, field.Class): // It is not that object after all.
	case holder.root != nil && holder.traits&isName == 0:
		return f.child(holder.place, field)
	}
	return place{}
}

// standsForNothing recognises a constant that takes the place of null, such as an empty array. Calls that seem to change it go to other objects.
func standsForNothing(field *ir.Field) bool {
	return field.Is(ir.Final) && (strings.HasPrefix(field.Name, "EMPTY") || strings.HasPrefix(field.Class.Name, "Empty") && !field.Class.File.TestCode)
}

func (m *machine) stored(field *ir.Field) (value, bool) {
	v, ok := m.fields[field]
	if !ok && m.setUp != nil {
		v, ok = m.setUp[field]
	}
	return v, ok
}

// follow returns the object in a field, without reading the field.
func (f *frame) follow(holder value, field *ir.Field) value {
	if field.Mock || holder.traits&isMock != 0 && !field.Is(ir.Static) || holder.isShared() && f.isMocked(field) {
		return value{origins: f.asDouble(), traits: isMock}
	}
	at := f.variableOf(holder, field)
	v, known := f.stored(field)
	if !known && !field.Is(ir.Static) {
		v.origins = holder.origins
		if holder.root == nil {
			v.origins = holder.loosely()
		}
	}
	// A variable that was set to another shared object is one more way to that object. A saved setting is only a copy.
	if isAlias := v.isShared() && v.root.kind != settingRoot; at.root != nil && !isAlias && v.traits&isName == 0 && (v.root == nil || at.isShared() && v.root.kind == inputRoot) {
		v.place = at
	}
	v.traits &^= isFresh
	return v
}

// isMocked reports whether a container was told to put a mock in a field.
func (m *machine) isMocked(field *ir.Field) bool {
	return m.test != nil && m.test.Isolation.Container != "" && slices.Contains(m.wiring.mocked, field.Type.Name)
}

func (f *frame) load(holder value, field *ir.Field) value {
	v := f.follow(holder, field)
	if facts := f.survey[field]; facts.reassigned {
		v.origins = v.and(f.read(f.variableOf(holder, field), variable))
	} else if facts.setting.root != nil {
		v.origins = v.and(f.loadClass(facts.root, facts.setting))
	}
	return v
}

func (f *frame) writeField() {
	target, given := &f.method.Ops[f.op.Target], f.arg(0)
	switch link := f.method.Link(target); {
	case link.Field != nil:
		f.store(f.holder(target), link.Field, given)
	case f.onForeignClass(target):
		f.ownWrite(f.foreignClass(link.Owner).place, key(f.method.NameOf(target)), sets, given)
	}
}

func (f *frame) store(holder value, field *ir.Field, given value) {
	isFirst := f.method.IsStaticInit() && field.Class == f.method.Class
	if !isFirst {
		f.ownWrite(f.variableOf(holder, field), variable, sets, given)
	}
	if old, ok := f.stored(field); ok && f.op.Flags&ir.Guarded != 0 {
		given = either(given, old)
	}
	f.fields[field] = given
}

// reflectedField returns the field that a class or an object, and a name, stand for.
func (f *frame) reflectedField(owner ir.Ref, name value) *ir.Field {
	if owner == ir.None || name.constant == nil {
		return nil
	}
	class := f.method.LinkAt(owner).Type.Class
	if literal := f.values[owner].constant; literal != nil && literal.kind == ir.ClassLiteral {
		class = f.program.FindClass(f.method.Class, literal.text)
	} else if call := f.method.Source(owner); class == nil && call != nil && call.Kind == ir.Call && call.Target != ir.None {
		class = f.method.LinkAt(call.Target).Type.Class // As in object.getClass().
	}
	if class == nil {
		return nil
	}
	return class.Field(name.text())
}

// reflect gets or sets a field by its name, or through a handle.
func (f *frame) reflect() value {
	refs := f.method.Args(f.op)
	if f.link.Use == library.NamesField {
		field := f.reflectedField(f.op.Target, f.arg(0))
		if len(refs) > 1 {
			field = f.reflectedField(refs[0], f.arg(1))
		}
		return value{place: place{part: field}, traits: isHandle}
	}
	field, given := f.target().part, f.arg(1)
	if f.target().traits&isHandle == 0 {
		field, given = nil, f.arg(2)
		if len(refs) > 1 {
			field = f.reflectedField(refs[0], f.arg(1))
		}
	}
	switch {
	case field == nil:
	case f.link.Use == library.GetsField:
		return f.load(f.arg(0), field)
	default:
		f.store(f.arg(0), field, given)
	}
	return value{}
}
