package scan

import (
	"cmp"
	"slices"

	"neuroflake/features"
)

// Exposure is one test's part in a Finding. Rule, File and Line say which.
type Exposure struct {
	Rule  string         `json:"rule"`
	Cause features.Class `json:"cause"`
	File  string         `json:"file"`
	Line  int            `json:"line"`
	// Anchor is a digest of that line's code, by which the finding is recognised after it has moved.
	Anchor string `json:"anchor"`
	// At is where the hazard shows, which Message speaks of. Path lists the calls that lead there from the test.
	At      Position `json:"at"`
	Message string   `json:"message"`
	Path    []Step   `json:"path,omitempty"`
	// State names the shared state of an order dependency, and Polluters the ids of tests that change it.
	State     string   `json:"state,omitempty"`
	Polluters []string `json:"polluters,omitempty"`
	// New is set in a scan of a change if the test did not have the finding before.
	New bool `json:"new,omitempty"`
	// Suppressed is the reason given by a comment at the root cause.
	Suppressed string `json:"suppressed,omitempty"`
	Baselined  bool   `json:"baselined,omitempty"`
}

// Position is a line of a source.
type Position struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

// Root returns the place to change.
func (e *Exposure) Root() Position { return Position{e.File, e.Line} }

// Exposures returns the test's findings that nothing excuses.
func (t *Test) Exposures() (open []*Exposure) {
	if t.Excused() {
		return nil
	}
	for i := range t.Findings {
		if e := &t.Findings[i]; e.Suppressed == "" && !e.Baselined {
			open = append(open, e)
		}
	}
	return open
}

// exposures lists a test's definite findings, strongest first. People fix lines, so a rule has one for each line.
func (p *project) exposures(test *features.Test) (list []Exposure) {
	for i := range test.Findings {
		f := &test.Findings[i]
		root := Position{f.Root.File, f.Root.Line}
		if !f.Definite || slices.ContainsFunc(list, func(e Exposure) bool { return e.Rule == f.Rule && e.Root() == root }) {
			continue
		}
		e := Exposure{Rule: f.Rule, Cause: f.Cause, File: root.File, Line: root.Line, Anchor: p.anchors.at(root), Message: f.Message}
		e.locate(f, test.Facts)
		if covering := p.coveringRoot(f.Root); covering != nil {
			e.Suppressed = covering[0].Reason
		}
		list = append(list, e)
	}
	return list
}

// locate takes the place and the calls from the fact that tells of the same match. A rule's weaker matches have no fact.
func (e *Exposure) locate(f *features.Finding, facts []features.Fact) {
	for i := range facts {
		fact := &facts[i]
		at := Position{fact.Span.File, fact.Span.Line}
		isThere := func(o features.Occurrence) bool { return at == Position{o.At.File, o.At.Line} }
		if fact.Rule == f.Rule && fact.Message == f.Message && slices.ContainsFunc(f.Occurrences, isThere) {
			e.At, e.Path, e.State, e.Polluters = at, newPath(fact.Path), fact.State, fact.Polluters
			return
		}
	}
	first := f.Occurrences[0]
	e.At = Position{first.At.File, first.At.Line}
	if first.Entry.File != first.At.File || first.Entry.Line != first.At.Line {
		e.Path = []Step{{Call: "a call", File: first.Entry.File, Line: first.Entry.Line}}
	}
}

// expose gives a scored test its findings. They put it at risk and give it its cause, even under a model file that is older than findings.
func (t *Test) expose(exposures []Exposure) {
	t.Findings = exposures
	for i := range exposures {
		exposures[i].Cause = cmp.Or(exposures[i].Cause, t.Cause)
	}
	if exposures != nil && !slices.ContainsFunc(exposures, func(e Exposure) bool { return e.Cause == t.Class }) {
		t.Class, t.Cause = exposures[0].Cause, exposures[0].Cause
	}
}
