package state

import (
	"fmt"
	"maps"
	"slices"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
)

// A cache must know all that a Report depends on beyond the code that its test reaches. This file says what that is.

// Survey tells note what the whole program says about each field, and then with a nil file, what holds for all code.
func Survey(p *ir.Program, table *library.Table, note func(*ir.File, []byte)) {
	a := &Analysis{program: p, table: table, followsCalls: true}
	a.surveyProgram(p)
	var text []byte
	for field, facts := range a.survey {
		// Its other facts come from assignments, whose files the cache counts as reached.
		text = append(append(append(text[:0], field.Class.Name...), '.'), field.Name...)
		for i, holds := range []bool{facts.reassigned, facts.counted, facts.seeded} {
			if holds {
				text = append(text, byte(i))
			}
		}
		note(field.Class.File, text)
	}
	note(nil, fmt.Append(nil, a.changesFolder, slices.Sorted(maps.Keys(a.intercepted)), slices.Sorted(maps.Keys(a.patched))))
}

// Shared tells note each piece of state that a test changes for others, or reads. Two tests of one module
// affect each other's Report only through a piece that one of them changes.
func (a *Analysis) Shared(test int, note func(name string, changes bool)) {
	o := &a.outcomes[test]
	for _, writes := range [][]write{o.leaks, o.racing} {
		for i := range writes {
			note(writes[i].root.identity(), true)
		}
	}
	for i := range o.reads {
		note(o.reads[i].root.identity(), false)
	}
}

func (r *root) identity() string {
	switch {
	case r.field != nil:
		return r.field.Class.File.Package + " " + r.name
	case r.class != nil:
		return r.class.QualifiedName(".")
	}
	return r.name
}
