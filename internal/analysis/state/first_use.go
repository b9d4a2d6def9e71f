package state

import (
	"slices"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
)

// A cache or a lazy singleton is harmless while every test would fill it alike. It pollutes when it
// keeps a test's own argument, what a test's double gave for a key that others use too, or a setting that one test changes and another does not.

// A test has no inputs, so its run uses three of their bits to follow what it chose.
const (
	testLiteral set = 1 << iota
	testSetting     // Shared state that the test has set.
	testDouble      // A mock or a function that the test supplies.
)

func (m *machine) asDouble() origins {
	if m.test == nil {
		return origins{}
	}
	return origins{data: testDouble}
}

// judgeFill turns the filling of a cache into a lasting change, if its value can differ between tests.
func (f *frame) judgeFill(w *write) {
	hasLiteralArgument := slices.ContainsFunc(f.method.Args(f.op), func(ref ir.Ref) bool { return f.valueOf(ref).constant != nil })
	w.chosen = w.given.all()&testSetting != 0 || w.key == variable && w.chosen && hasLiteralArgument ||
		w.key.isLiteral() && w.given.all()&testDouble != 0
	dependsOnSetting := false
	f.eachRead(w.given.data, func(r *read) { dependsOnSetting = dependsOnSetting || r.root.kind == settingRoot && r.key.isLiteral() })
	if w.chosen || dependsOnSetting {
		w.change = latches
	}
	if w.chosen {
		f.eachRead(f.readsOf(w.place, w.key == variable), func(r *read) { r.mustBeFirst = true })
	}
}

// settingKey is one entry of a table of settings.
type settingKey struct {
	root *root
	key  key
}

// settingIn returns the setting that a static field's first value is read from, if any.
func (a *Analysis) settingIn(method *ir.Method, op *ir.Op, depth int) settingKey {
	if op == nil || depth == 0 || op.NumOperands == 0 && op.Target == ir.None {
		return settingKey{}
	}
	args := method.Args(op)
	if op.Kind == ir.Call && len(args) > 0 && useOf(method.Link(op)) == library.Consults {
		name := literalOf(method, method.Source(args[0]))
		if settings := method.Class.File.Dialect.Settings(method, op); len(settings) == 1 && settings[0].Keyed && name != nil && key(name.text).isLiteral() {
			return settingKey{a.root(root{kind: settingRoot, name: settings[0].Name}), key(name.text)}
		}
	}
	for _, ref := range append([]ir.Ref{op.Target}, args[:min(len(args), 2)]...) {
		if found := a.settingIn(method, method.Source(ref), depth-1); found.root != nil {
			return found
		}
	}
	return settingKey{}
}

// loadClass stands for the first use of a class, which copies a setting into one of its static fields.
func (f *frame) loadClass(field *root, from settingKey) origins {
	at := place{root: field}
	o := f.read(at, variable)
	f.write(write{Access: f.access(at, variable), change: fills, given: computed(f.read(place{root: from.root}, from.key))})
	return o
}
