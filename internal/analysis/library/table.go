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
	Use     Use    // Only in the rows of Table.Uses.
	Returns string // The result's simple class name, if later calls need it.

	pattern          string
	minArgs, maxArgs int
	builtin          bool
}

// Table maps calls to their behaviour. It is read-only, and safe for concurrent use.
type Table struct {
	exact    map[member][]Row
	patterns map[string][]Row // By class.
	classes  map[string]bool
	uses     *Table
}

type member struct{ class, method string }

// Parse returns the built-in table in a CSV file. Errors begin with name.
func Parse(name string, text []byte) (*Table, error) {
	return (&Table{classes: map[string]bool{}, uses: &Table{classes: map[string]bool{}}}).extend(name, text, true)
}

// Knows reports whether any row names the class.
func (t *Table) Knows(class string) bool { return t.classes[class] }

// Find returns the behaviour of a call, and whether a row for that very class gave it.
// A named class beats *, a whole name beats a pattern, and a later row beats an earlier.
func (t *Table) Find(class, method string, arguments int) (row Row, exact bool) {
	return t.find(class, method, arguments, true)
}

// FindForNamesake is Find for a class that only shares its name with the one that the built-in rows describe.
// Rows for every class still hold for it, and so do those that were added by Extend.
func (t *Table) FindForNamesake(class, method string, arguments int) (row Row, exact bool) {
	return t.find(class, method, arguments, false)
}

func (t *Table) find(class, method string, arguments int, builtinToo bool) (row Row, exact bool) {
	if t.classes[class] {
		if row, ok := t.findIn(class, method, arguments, builtinToo); ok {
			return row, true
		}
	}
	if method != Declared {
		row, _ = t.findIn(anyClass, method, arguments, true)
	}
	return row, false
}

func (t *Table) findIn(class, method string, arguments int, builtinToo bool) (Row, bool) {
	for _, rows := range [][]Row{t.exact[member{class, method}], t.patterns[class]} {
		for i := len(rows) - 1; i >= 0; i-- {
			row := &rows[i]
			if (builtinToo || !row.builtin) && row.minArgs <= arguments && arguments <= row.maxArgs && matches(row.pattern, method) {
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
	if t == nil {
		return nil
	}
	return &Table{clipped(t.exact), clipped(t.patterns), maps.Clone(t.classes), t.uses.clone()}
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
