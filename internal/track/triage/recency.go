package triage

import (
	"math"
	"slices"
	"strings"

	"neuroflake/internal/project/checkout"
)

// never is the age of what did not change in the recent past.
const never = math.MaxInt

// edit is a change to something that a failure depends on.
type edit struct {
	age  int
	file string
	// onlyAdds is true when the edit replaced nothing.
	onlyAdds bool
	hunks    []hunk
}

// edits are ordered newest first.
type edits []edit

func (e edits) age() int {
	if len(e) == 0 {
		return never
	}
	return e[0].age
}

// upTo returns the edits of at most some age.
func (e edits) upTo(age int) edits {
	if i := slices.IndexFunc(e, func(one edit) bool { return one.age > age }); i >= 0 {
		return e[:i]
	}
	return e
}

func merged(lists ...edits) edits {
	all := slices.Concat(lists...)
	slices.SortStableFunc(all, func(a, b edit) int { return a.age - b.age })
	return all
}

// lineEdits follows some of a file's present lines into the past, and returns the edits to them.
func (c *code) lineEdits(file string, follow func(line int) bool) edits {
	var lines []int
	for line := range len(c.source(file).lines) {
		if follow(line + 1) {
			lines = append(lines, line+1)
		}
	}
	var found edits
	for age, change := range c.changes {
		i := slices.IndexFunc(change.files, func(f *fileChange) bool { return f.path == file })
		if i < 0 || len(lines) == 0 {
			continue
		}
		f := change.files[i]
		touching := slices.DeleteFunc(slices.Clone(f.hunks), func(h hunk) bool { return !h.matters || !h.touches(lines) })
		if len(touching) > 0 {
			found = append(found, edit{age, f.path, !slices.ContainsFunc(touching, func(h hunk) bool { return len(h.removed) > 0 }), touching})
		}
		file, lines = f.old, f.linesBefore(lines)
	}
	return found
}

// touches takes sorted lines. A deletion touches the lines on both of its sides together.
func (h hunk) touches(lines []int) bool {
	i, exact := slices.BinarySearch(lines, h.newStart)
	if len(h.added) == 0 {
		return i > 0 && lines[i-1] == h.newStart-1 && (exact || !h.before.startsDeclaration())
	}
	return i < len(lines) && lines[i] < h.newStart+len(h.added)
}

// linesBefore gives the numbers that sorted lines had before the change. A line that it added has none.
func (f *fileChange) linesBefore(lines []int) []int {
	var before []int
	next, shift := 0, 0
	for _, line := range lines {
		for ; next < len(f.hunks) && f.hunks[next].newStart+len(f.hunks[next].added) <= line; next++ {
			shift += len(f.hunks[next].removed) - len(f.hunks[next].added)
		}
		if next == len(f.hunks) || line < f.hunks[next].newStart {
			before = append(before, line+shift)
		} else if h := f.hunks[next]; len(h.removed) > 0 {
			before = append(before, h.oldStart+min(line-h.newStart, len(h.removed)-1))
		}
	}
	return slices.Compact(before)
}

// isUnused reports whether a hunk only adds functions or tests that nothing in reach calls.
func (c *code) isUnused(h hunk, r *reach) bool {
	if len(h.removed) > 0 || r.everything || !h.after.startsDeclaration() {
		return false
	}
	for line := h.after.first; line <= h.after.last; line++ {
		if !h.after.hasCode(line) {
			continue
		}
		// Of those that start on one line, the first holds the others.
		at := slices.IndexFunc(h.after.declarations(), func(d declaration) bool { return d.first == line })
		if at < 0 {
			return false
		}
		d := h.after.declarations()[at]
		if !d.isTest && (d.isImplicit || c.usesInReach(r, d.name) > 1) {
			return false
		}
		line = d.last
	}
	return true
}

// usesInReach counts the lines that hold a name.
func (c *code) usesInReach(r *reach, name string) int {
	uses := 0
	for file := range r.files {
		if !checkout.IsCode(file) || !c.source(file).words()[name] {
			continue
		}
		for _, line := range c.source(file).lines {
			if strings.Contains(line, name) {
				uses++
			}
		}
	}
	return uses
}

// reachEdits sorts the recent changes by what they mean to the tests of one file.
type reachEdits struct {
	// source is what the tests exercise, helpers their helpers and data in other files.
	source, helpers edits
	// elsewhere is the source outside their reach.
	elsewhere edits
}

func (c *code) editsAround(testFile string, changes []*change) reachEdits {
	var around reachEdits
	r := c.reachOf(testFile)
	for age, change := range changes {
		for _, f := range change.files {
			hunks := slices.DeleteFunc(slices.Clone(f.hunks), func(h hunk) bool {
				return !h.matters || c.isUnused(h, r) || !checkout.IsTest(f.name()) && c.inTests(f.name(), h.newStart)
			})
			// Without any hunk, a file was moved or is binary.
			if len(hunks) == 0 && len(f.hunks) > 0 || isProse(f.name()) {
				continue
			}
			e, isTest := edit{age: age, file: f.name(), hunks: hunks}, checkout.IsTest(f.name())
			switch {
			case isTest && r.covers(f) && f.path != testFile && !c.source(f.path).holdsTests():
				around.helpers = append(around.helpers, e)
			case !isTest && r.covers(f):
				around.source = append(around.source, e)
			case !isTest:
				around.elsewhere = append(around.elsewhere, e)
			}
		}
	}
	return around
}

// fixtureEdits returns the edits to the parts of a test file that belong to no single test.
func (c *code) fixtureEdits(file string) edits {
	s := c.source(file)
	if s.fixtures == nil {
		s.fixtures = new(c.findFixtureEdits(file))
	}
	return *s.fixtures
}

func (c *code) findFixtureEdits(file string) edits {
	s := c.source(file)
	inTest := make([]bool, len(s.lines)+1)
	for _, d := range s.declarations() {
		for line := d.first; d.isTest && line <= d.last; line++ {
			inTest[line] = true
		}
	}
	found := c.lineEdits(file, func(line int) bool { return !inTest[line] && s.hasCode(line) && c.inTests(file, line) })
	return slices.DeleteFunc(found, func(e edit) bool {
		return !slices.ContainsFunc(e.hunks, func(h hunk) bool { return !c.isUnused(h, c.reachOf(file)) })
	})
}
