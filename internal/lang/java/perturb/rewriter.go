package perturb

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"strconv"
)

// rewriter collects the edits that one form makes to one source.
type rewriter struct {
	*Source
	random   *rand.Rand
	training bool
	decoys   *decoys // For the current method.
	edits    []edit
	numbers  map[string]int  // The next number to try after each stem of a new name.
	taken    map[string]bool // The new names.
}

// edit replaces a range of the source, which may be empty. Edits never overlap.
type edit struct {
	start, end int32
	order      int // Among insertions at one place.
	text       string
}

// begin starts a method. All of its decoys suggest one cause, so that they pull the same way.
func (r *rewriter) begin(label string) {
	cause := pick(r.random, slices.DeleteFunc(causes(), func(c string) bool { return c == label }))
	r.decoys = decoysOf(cause, r.training)
}

func (r *rewriter) text(n *node) string { return r.file.Text(n) }

func (r *rewriter) replaceRange(start, end int32, text string) {
	r.edits = append(r.edits, edit{start, end, len(r.edits), text})
}

func (r *rewriter) replace(n *node, text string) { r.replaceRange(n.Start, n.End, text) }

func (r *rewriter) insert(at int32, text string) { r.replaceRange(at, at, text) }

// wrap surrounds a node. A later wrap nests inside an earlier one.
func (r *rewriter) wrap(n *node, before, after string) {
	r.insert(n.Start, before)
	r.edits = append(r.edits, edit{n.End, n.End, -len(r.edits), after})
}

// insertLine puts text before the code at an offset, on a line of its own if that code starts one.
func (r *rewriter) insertLine(at int32, text string) { r.insert(at, text+r.lineBreak(at)) }

// lineBreak returns the line break and indentation before an offset, or a space in the middle of a line.
func (r *rewriter) lineBreak(at int32) string {
	source := r.file.Source[:at]
	for i := len(source) - 1; i >= 0; i-- {
		if source[i] == '\n' {
			return source[i:]
		}
		if source[i] != ' ' && source[i] != '\t' {
			break
		}
	}
	return " "
}

// fresh returns a name that occurs nowhere else in the file, so it can neither shadow nor be shadowed.
func (r *rewriter) fresh(stem string) string {
	if r.numbers == nil {
		r.numbers, r.taken = map[string]int{}, map[string]bool{}
	}
	for {
		name := stem
		if number := r.numbers[stem]; number > 0 || len(stem) == 1 {
			name += strconv.Itoa(number + 1)
		}
		r.numbers[stem]++
		if !r.words[name] && !r.taken[name] {
			r.taken[name] = true
			return name
		}
	}
}

func (r *rewriter) result() []byte {
	slices.SortFunc(r.edits, func(a, b edit) int {
		return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.end, b.end), cmp.Compare(a.order, b.order))
	})
	source := r.file.Source
	size := len(source)
	for _, e := range r.edits {
		size += len(e.text)
	}
	out, done := make([]byte, 0, size), int32(0)
	for _, e := range r.edits {
		out = append(append(out, source[done:e.start]...), e.text...)
		done = e.end
	}
	return append(out, source[done:]...)
}

func pick[T any](random *rand.Rand, choices []T) T { return choices[random.IntN(len(choices))] }

func (r *rewriter) oneOf(choices ...string) string { return pick(r.random, choices) }
