package scan

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"slices"
	"sync"
)

// Mark identifies a finding of one test from one scan to another, in which its line may differ.
type Mark struct {
	Rule   string `json:"rule"`
	File   string `json:"file"`
	Anchor string `json:"anchor"`
}

// Gained says which of a test's findings are not among its earlier ones. Each earlier finding accounts for one of today's:
// the same one, or else one whose code has moved to another file, or else one whose line was edited.
// Equal lines cannot be told apart, so when there are more of them than before, all count as gained.
func Gained(today, earlier []Mark) []bool {
	unused, open := slices.Clone(earlier), slices.Clone(today)
	for _, isSame := range []func(a, b Mark) bool{
		func(a, b Mark) bool { return a == b },
		func(a, b Mark) bool { return a.Rule == b.Rule && a.Anchor == b.Anchor },
		func(a, b Mark) bool { return a.Rule == b.Rule && a.File == b.File },
	} {
		open = slices.DeleteFunc(open, func(mark Mark) bool {
			at := slices.IndexFunc(unused, func(other Mark) bool { return isSame(mark, other) })
			if at >= 0 {
				unused = slices.Delete(unused, at, at+1)
			}
			return at >= 0
		})
	}
	gained := make([]bool, len(today))
	for i, mark := range today {
		gained[i] = slices.Contains(open, mark)
	}
	return gained
}

// Unsuppressed returns the findings that no comment at their root cause covers, and their marks, with the paths that they have in the scan.
// Only those are compared between scans, so that deleting such a comment brings its finding back as a new one.
func Unsuppressed(exposures []Exposure) (open []*Exposure, marks []Mark) {
	for i := range exposures {
		if e := &exposures[i]; e.Suppressed == "" {
			open, marks = append(open, e), append(marks, Mark{e.Rule, e.File, e.Anchor})
		}
	}
	return open, marks
}

// anchors gives digests of source lines, without their white space. It reads a file again when it is first asked about it.
type anchors struct {
	input   *Input
	sources func() map[string]*Source
	lines   sync.Map // From a path to a func() []uint32.
}

func newAnchors(input *Input) *anchors {
	return &anchors{input: input, sources: sync.OnceValue(func() map[string]*Source {
		byPath := make(map[string]*Source, len(input.Sources))
		for i := range input.Sources {
			byPath[input.Sources[i].Path] = &input.Sources[i]
		}
		return byPath
	})}
}

func (a *anchors) at(place Position) string {
	read, known := a.lines.Load(place.File)
	if !known {
		read, _ = a.lines.LoadOrStore(place.File, sync.OnceValue(func() []uint32 { return a.digest(place.File) }))
	}
	if lines := read.(func() []uint32)(); 0 < place.Line && place.Line <= len(lines) {
		return fmt.Sprintf("%08x", lines[place.Line-1])
	}
	return ""
}

// digest ignores errors: a file that has changed under the scan only loses its anchors.
func (a *anchors) digest(path string) (lines []uint32) {
	raw, _ := a.sources()[path].read()
	text, _ := a.input.Encoding.Decode(raw)
	for line := range bytes.Lines(text) {
		var sum uint32
		for word := range bytes.FieldsSeq(line) {
			sum = crc32.Update(sum, crc32.IEEETable, word)
		}
		lines = append(lines, sum)
	}
	return lines
}
