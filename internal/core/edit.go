package core

import (
	"cmp"
	"fmt"
	"slices"
)

// Edit replaces a part of a file. It is about the file as saved: Start and End are byte offsets as in a
// Span, and Text is in the file's own encoding and line ends. An insertion has End equal to Start.
type Edit struct {
	File       string
	Start, End int
	Text       string
}

// ApplyEdits returns a file's content after those of the edits that are for it. Insertions at one offset keep their order.
func ApplyEdits(file string, content []byte, edits []Edit) ([]byte, error) {
	own := slices.DeleteFunc(slices.Clone(edits), func(edit Edit) bool { return edit.File != file })
	slices.SortStableFunc(own, func(a, b Edit) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
	var edited []byte
	done := 0
	for _, edit := range own {
		if edit.Start < done || edit.End < edit.Start || edit.End > len(content) {
			return nil, fmt.Errorf("%s: the edit of bytes %d to %d overlaps another, or lies outside the file", file, edit.Start, edit.End)
		}
		edited = append(append(edited, content[done:edit.Start]...), edit.Text...)
		done = edit.End
	}
	return append(edited, content[done:]...), nil
}
