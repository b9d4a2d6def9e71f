package triage

import (
	"context"
	"slices"
	"strings"

	"neuroflake/internal/base/parallel"
	"neuroflake/internal/base/textfile"
	"neuroflake/internal/project/checkout"
)

// maxParsedFiles bounds the time that a sweeping change takes: past it, its hunks are read without the files around them. It is a judgement.
const maxParsedFiles = 200

// side is what a hunk removes or adds, within its version of the file.
type side struct {
	*source
	lineRange
}

// sideOf falls back on the lines alone if the version is not at hand.
func sideOf(version *source, file string, start int, lines []string) side {
	s := side{version, lineRange{start, start + len(lines) - 1}}
	sameText := func(a, b string) bool { return strings.Trim(a, "\ufeff\r") == strings.Trim(b, "\ufeff\r") }
	if version == nil || start < 1 || s.last > len(version.lines) || !slices.EqualFunc(version.lines[start-1:s.last], lines, sameText) {
		return side{newSource(file, strings.Join(lines, "\n")), lineRange{1, len(lines)}}
	}
	return s
}

func (s side) code() []string { return s.meaning(s.lineRange) }

func (s side) declared() []declaration { return s.namedIn(s.lineRange) }

// startsDeclaration reports whether its first code is that of a function, a type or a test.
func (s side) startsDeclaration() bool {
	for line := s.first; line <= s.last; line++ {
		if s.hasCode(line) {
			return slices.ContainsFunc(s.declarations(), func(d declaration) bool { return d.first == line })
		}
	}
	return false
}

// readVersions gives each hunk its sides, and says whether it matters. inWorkTree says that the first change ends in the files on disk.
func readVersions(ctx context.Context, project *checkout.Checkout, changes []*change, inWorkTree bool) error {
	var ids []string
	for i, c := range changes {
		for _, f := range c.parsedFiles() {
			if i == 0 && inWorkTree {
				f.newBlob = ""
				f.after = newSource(f.path, project.Read(f.path))
			}
			ids = append(ids, f.oldBlob, f.newBlob)
		}
	}
	slices.Sort(ids)
	ids = slices.DeleteFunc(slices.Compact(ids), func(id string) bool { return strings.Trim(id, "0") == "" })
	contents, err := project.Repo.Blobs(ctx, ids)
	if err != nil {
		ids = nil // As in a partial clone without its server. The hunks are then read alone.
	}
	// One commit's result is the next one's start, and is parsed once.
	known := map[[2]string]*source{}
	version := func(file, id string) *source {
		if i, exists := slices.BinarySearch(ids, id); exists && known[[2]string{file, id}] == nil {
			text, _ := textfile.Decode(contents[i]) // Its hunks are then read alone.
			known[[2]string{file, id}] = newSource(file, string(text))
		}
		return known[[2]string{file, id}]
	}
	for _, c := range changes {
		for _, f := range c.parsedFiles() {
			if f.before = version(f.old, f.oldBlob); f.after == nil {
				f.after = version(f.path, f.newBlob)
			}
		}
		parallel.For(len(c.files), func(i int) { c.weigh(c.files[i]) })
	}
	return ctx.Err()
}

func (c *change) parsedFiles() []*fileChange {
	files := slices.DeleteFunc(slices.Clone(c.files), func(f *fileChange) bool { return f.hunks == nil || !checkout.IsCode(f.name()) })
	return files[:min(len(files), maxParsedFiles)]
}

func (c *change) weigh(f *fileChange) {
	for i := range f.hunks {
		h := &f.hunks[i]
		h.before, h.after = sideOf(f.before, f.name(), h.oldStart, h.removed), sideOf(f.after, f.name(), h.newStart, h.added)
		h.matters = len(h.removed)+len(h.added) > maxComparedLines || !c.onlyReleases(f.name(), *h) && !slices.Equal(h.before.code(), h.after.code())
	}
}
