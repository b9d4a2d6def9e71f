package library

import "slices"

// With returns the table as one language of a platform sees it: that language's own rows
// beat the built-in rows of the same kind, and the user's rows beat both.
func (t *Table) With(own *Table) *Table {
	if t == nil {
		return nil
	}
	merged := t.clone()
	for class := range own.classes {
		merged.classes[class] = true
	}
	insertBeforeUsers(merged.exact, own.exact)
	insertBeforeUsers(merged.patterns, own.patterns)
	merged.uses = t.uses.With(own.uses)
	return merged
}

func insertBeforeUsers[K comparable](rows, added map[K][]Row) {
	for key, own := range added {
		old := rows[key]
		at := slices.IndexFunc(old, func(row Row) bool { return !row.builtin })
		if at < 0 {
			at = len(old)
		}
		rows[key] = slices.Concat(old[:at], own, old[at:])
	}
}
