// Package baseline records the tests that are at risk today, so that later scans show only new risks.
package baseline

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"neuroflake/internal/base/atomicfile"
	"neuroflake/internal/base/textfile"
	"neuroflake/internal/predict/scan"
)

const (
	schema   = 1
	maxBytes = 256 << 20
)

// Baseline is a list of accepted risks. It holds no lines or scores, so it changes only when the risks do.
type Baseline struct {
	Schema int `json:"schema"`
	// Languages names those beside Java in which the scans that wrote the file found tests. Release 1.0.0 read none.
	Languages []string `json:"languages,omitempty"`
	Accepted  []entry  `json:"accepted"`
}

type entry struct {
	ID string `json:"id"`
	// File starts at the top of the checkout.
	File    string   `json:"file"`
	Hazards []string `json:"hazards"`
	// Findings is nil in an entry of release 1.0.0, which accepts every finding of its hazards.
	Findings []scan.Mark `json:"findings,omitzero"`
}

// New accepts the enabled, unsuppressed tests that are at risk or that also is true for.
func New(d *scan.Document, locator *scan.Locator, also func(*scan.Test) bool) *Baseline {
	b := &Baseline{Schema: schema, Accepted: []entry{}}
	for i := range d.Tests {
		b.cover(d.Tests[i].Language)
		if t := &d.Tests[i]; (t.AtRisk() || also(t)) && !t.Disabled && t.Suppressed == "" {
			e := entry{ID: t.ID, File: locator.Locate(t.File), Hazards: append([]string{}, t.Hazards...)}
			if d.ListsFindings() {
				_, e.Findings = locatedMarks(t, locator)
				slices.SortFunc(e.Findings, compareMarks)
			}
			b.Accepted = append(b.Accepted, e)
		}
	}
	b.sort()
	return b
}

// locatedMarks is scan.Unsuppressed with paths from the top of the checkout. The marks are never nil.
func locatedMarks(t *scan.Test, locator *scan.Locator) ([]*scan.Exposure, []scan.Mark) {
	open, marks := scan.Unsuppressed(t.Findings)
	located := []scan.Mark{}
	for _, mark := range marks {
		mark.File = locator.Locate(mark.File)
		located = append(located, mark)
	}
	return open, located
}

func compareMarks(x, y scan.Mark) int {
	return cmp.Or(cmp.Compare(x.File, y.File), cmp.Compare(x.Rule, y.Rule), cmp.Compare(x.Anchor, y.Anchor))
}

func (b *Baseline) sort() {
	slices.SortFunc(b.Accepted, func(x, y entry) int {
		return cmp.Or(cmp.Compare(x.File, y.File), cmp.Compare(x.ID, y.ID), slices.Compare(x.Hazards, y.Hazards),
			slices.CompareFunc(x.Findings, y.Findings, compareMarks))
	})
}

// Read reads a baseline file. Its errors name the file.
func Read(path string) (*Baseline, error) {
	text, err := textfile.ReadStrict(path, maxBytes)
	if err != nil {
		return nil, err
	}
	var b Baseline
	switch err := json.Unmarshal(text, &b); {
	case b.Schema > schema:
		return nil, fmt.Errorf("%s: has schema %d, and this release reads up to %d: upgrade neuroflake", path, b.Schema, schema)
	case err != nil:
		return nil, fmt.Errorf("%s: not a baseline: %w", path, textfile.DiagnoseJSON(text, err))
	case b.Schema < 1 || b.Accepted == nil:
		return nil, fmt.Errorf(`%s: not a baseline: it lacks "schema" or "accepted"; make one with --write-baseline`, path)
	}
	return &b, nil
}

// Write saves the baseline with one test on each line, which suits reviews and merges.
func (b *Baseline) Write(path string) error {
	return atomicfile.Write(path, func(w io.Writer) error {
		fmt.Fprintf(w, "{\n  \"schema\": %d,\n", b.Schema)
		if b.Languages != nil {
			names, _ := json.Marshal(b.Languages) // Strings always encode.
			fmt.Fprintf(w, "  \"languages\": %s,\n", names)
		}
		fmt.Fprint(w, `  "accepted": [`)
		separator := ""
		for _, e := range b.Accepted {
			line, err := json.Marshal(e)
			if err != nil {
				return err
			}
			fmt.Fprintf(w, "%s\n    %s", separator, line)
			separator = ","
		}
		_, err := fmt.Fprint(w, "\n  ]\n}\n")
		return err
	})
}

// Apply marks the tests and the findings that were accepted. A test that has gained a finding or a kind of hazard since is new again.
func (b *Baseline) Apply(d *scan.Document, locator *scan.Locator) {
	byID := map[string][]entry{}
	for _, e := range b.Accepted {
		byID[e.ID] = append(byID[e.ID], e)
	}
	for i := range d.Tests {
		t := &d.Tests[i]
		// Overloads share an id, and so have several entries.
		entries := slices.DeleteFunc(slices.Clone(byID[t.ID]), func(e entry) bool { return !e.isAbout(t, locator) })
		t.Baselined = slices.ContainsFunc(entries, func(e entry) bool { return e.hasHazards(t.Hazards...) })
		open, marks := locatedMarks(t, locator)
		for j, isNew := range gained(marks, entries) {
			open[j].Baselined, t.Baselined = !isNew, t.Baselined && !isNew
		}
	}
	d.Rank()
}

// gained says which of a test's findings its entries do not accept.
func gained(today []scan.Mark, entries []entry) []bool {
	var accepted []scan.Mark
	for _, e := range entries {
		accepted = append(accepted, e.Findings...)
		for _, mark := range today {
			if e.Findings == nil && e.hasHazards(mark.Rule) {
				accepted = append(accepted, mark)
			}
		}
	}
	return scan.Gained(today, accepted)
}

func (e entry) hasHazards(hazards ...string) bool {
	return !slices.ContainsFunc(hazards, func(hazard string) bool { return !slices.Contains(e.Hazards, hazard) })
}

func (e entry) isAbout(t *scan.Test, locator *scan.Locator) bool {
	if e.File == locator.Locate(t.File) {
		return true
	}
	// The same id elsewhere is another test, unless the file has moved.
	return e.isGone(locator)
}

func (e entry) isGone(locator *scan.Locator) bool {
	path := filepath.FromSlash(e.File)
	if !filepath.IsAbs(path) {
		path = filepath.Join(locator.Root, path)
	}
	_, err := os.Stat(path)
	return os.IsNotExist(err)
}
