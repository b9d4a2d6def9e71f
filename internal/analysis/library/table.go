// Package library describes what methods outside the scanned code do.
//
// It holds the effects, which all languages share, and the form of a table. The rows
// come from a language's front end, and from the user; docs/library.md gives their format.
package library

import (
	"maps"
	"slices"
	"strings"
)

// Declared is the method name of rows that describe a declared type itself.
const Declared = "(type)"

// anyClass is the class of rows that hold for every receiver, known or not.
const anyClass = "*"

// Row is the behaviour of some methods.
type Row struct {
	Effect  Effect
	Returns string // The result's simple class name, if later calls need it.

	pattern          string
	minArgs, maxArgs int
}

// Table maps calls to their behaviour. It is read-only, and safe for concurrent use.
type Table struct {
	exact    map[member][]Row
	patterns map[string][]Row // By class.
	classes  map[string]bool
}

type member struct{ class, method string }

// Parse returns the table in a CSV file. Errors begin with name.
func Parse(name string, text []byte) (*Table, error) {
	return (&Table{classes: map[string]bool{}}).Extend(name, text)
}

// Knows reports whether any row names the class.
func (t *Table) Knows(class string) bool { return t.classes[class] }

// Find returns the behaviour of a call, and whether a row for that very class gave it.
// A named class beats *, a whole name beats a pattern, and a later row beats an earlier.
func (t *Table) Find(class, method string, arguments int) (row Row, exact bool) {
	if t.classes[class] {
		if row, ok := t.findIn(class, method, arguments); ok {
			return row, true
		}
	}
	if method != Declared {
		row, _ = t.findIn(anyClass, method, arguments)
	}
	return row, false
}

func (t *Table) findIn(class, method string, arguments int) (Row, bool) {
	for _, rows := range [][]Row{t.exact[member{class, method}], t.patterns[class]} {
		for i := len(rows) - 1; i >= 0; i-- {
			if row := &rows[i]; row.minArgs <= arguments && arguments <= row.maxArgs && matches(row.pattern, method) {
				return *row, true
			}
		}
	}
	return Row{}, false
}

// matches applies a pattern by whole words: set* matches setName and set, but not settle.
func matches(pattern, method string) bool {
	switch last := len(pattern) - 1; {
	case pattern == "*":
		return method != Declared
	case pattern[0] == '*':
		return strings.HasSuffix(method, pattern[1:])
	case pattern[last] == '*':
		return strings.HasPrefix(method, pattern[:last]) && (len(method) == last || method[last] < 'a' || method[last] > 'z')
	}
	return pattern == method
}

func (t *Table) clone() *Table {
	return &Table{clipped(t.exact), clipped(t.patterns), maps.Clone(t.classes)}
}

// clipped copies a map so that appending to its lists leaves the original's unchanged.
func clipped[K comparable](lists map[K][]Row) map[K][]Row {
	copied := make(map[K][]Row, len(lists))
	for key, rows := range lists {
		copied[key] = slices.Clip(rows)
	}
	return copied
}

func (t *Table) add(class string, row Row) {
	t.classes[class] = true
	if strings.Contains(row.pattern, "*") {
		t.patterns[class] = append(t.patterns[class], row)
	} else {
		key := member{class, row.pattern}
		t.exact[key] = append(t.exact[key], row)
	}
}
