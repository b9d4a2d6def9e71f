package scan

import (
	"cmp"
	"fmt"
	"path"
	"slices"

	"neuroflake/features"
)

// Finding is one root cause: a definite hazard that its repair removes, with the tests that it puts at risk.
type Finding struct {
	Rule  string         `json:"rule"`
	Cause features.Class `json:"cause"`
	// File and Line are the code to change, which may be production code.
	File    string `json:"file"`
	Line    int    `json:"line"`
	Message string `json:"message"`
	Fix     string `json:"fix"`
	// Risk is that of its riskiest test.
	Risk float64 `json:"risk"`
	// New is set in a scan of a change if that gave the finding to any test.
	New bool `json:"new,omitempty"`
	// Tests holds ids, riskiest first.
	Tests []string `json:"tests"`
	// Exposed holds the same tests in full. They point into the Document, until it is ranked again.
	Exposed []Exposed `json:"-"`
}

// Exposed is a test with its part in a Finding.
type Exposed struct {
	Test *Test
	*Exposure
}

// ListsFindings is false for a scan that release 1.0.0 saved, which knows only tests.
func (d *Document) ListsFindings() bool { return d.Findings != nil }

// groupFindings gathers the tests' findings by root cause, and leaves out those that are excused.
// Only the tests are ever changed, filtered or merged; the list of findings follows from them.
func (d *Document) groupFindings() {
	if !d.ListsFindings() {
		return
	}
	type cause struct {
		rule string
		root Position
	}
	places := map[cause]int{}
	d.Findings = []Finding{}
	for i := range d.Tests {
		t := &d.Tests[i]
		for _, e := range t.Exposures() {
			key := cause{e.Rule, e.Root()}
			if _, known := places[key]; !known {
				places[key] = len(d.Findings)
				d.Findings = append(d.Findings, newFinding(t, e))
			}
			f := &d.Findings[places[key]]
			f.New, f.Exposed = f.New || e.New, append(f.Exposed, Exposed{t, e})
		}
	}
	for i := range d.Findings {
		d.Findings[i].nameTests()
	}
	slices.SortFunc(d.Findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(b.Risk, a.Risk), len(b.Tests)-len(a.Tests), cmp.Compare(a.File, b.File), a.Line-b.Line, cmp.Compare(a.Rule, b.Rule))
	})
}

func newFinding(riskiest *Test, e *Exposure) Finding {
	rule, _ := features.RuleFor(e.Rule, e.File)
	return Finding{Rule: e.Rule, Cause: e.Cause, File: e.File, Line: e.Line, Message: e.describe(), Fix: cmp.Or(rule.Fix, riskiest.Fix), Risk: riskiest.Risk}
}

// describe returns a message that can stand at the root cause, although it speaks of the place where the hazard shows.
func (e *Exposure) describe() string {
	if e.At == e.Root() {
		return e.Message
	}
	return fmt.Sprintf("At %s:%d, %s", path.Base(e.At.File), e.At.Line, e.Message)
}

// nameTests lists each id once. Overloads share one, and so may the tests of two modules.
func (f *Finding) nameTests() {
	seen := make(map[string]bool, len(f.Exposed))
	for _, exposed := range f.Exposed {
		if id := exposed.Test.ID; !seen[id] {
			seen[id], f.Tests = true, append(f.Tests, id)
		}
	}
}
