package scanreport

import (
	"io"
	"path"
	"slices"
	"strings"

	"neuroflake/internal/base/plaintext"
	"neuroflake/internal/predict/scan"
	"neuroflake/internal/render/webpage"
)

const (
	// Every test and finding is listed, but only so many of each have details, so that the page of a huge scan still opens.
	maxDetailedTests = 3000
	excerptMargin    = 2
	maxExcerptLines  = 9
	maxExcerptWidth  = 200
)

// page is the data that report.js shows.
type page struct {
	Headline string        `json:"headline"`
	Method   []string      `json:"method"`
	Notices  []string      `json:"notices"`
	Findings []pageFinding `json:"findings"`
	Tests    []pageTest    `json:"tests"`
}

type pageFinding struct {
	Rule  string  `json:"rule"`
	Cause string  `json:"cause"`
	Place string  `json:"place"`
	Risk  float64 `json:"risk"`
	Fix   string  `json:"fix"`
	// Evidence ends with the place where the hazard shows, which the root cause precedes if it is another.
	Evidence []pageEvidence `json:"evidence"`
	Tests    []string       `json:"tests"`
}

type pageTest struct {
	ID      string       `json:"id"`
	Place   string       `json:"place"`
	Risk    float64      `json:"risk"`
	Cause   string       `json:"cause"`
	Status  string       `json:"status"`
	Details *pageDetails `json:"details,omitempty"`
}

type pageDetails struct {
	Notes         []string           `json:"notes"`
	Probabilities scan.Probabilities `json:"probabilities"`
	Evidence      []pageEvidence     `json:"evidence"`
	Fix           string             `json:"fix"`
}

type pageEvidence struct {
	scan.Evidence
	FirstLine int      `json:"first_line"`
	Excerpt   []string `json:"excerpt"`
}

func (r *Report) writeHTML(w io.Writer) error {
	data := page{Headline: r.headline(), Method: append([]string{}, method(r.Document)...), Notices: []string{}, Tests: make([]pageTest, len(r.Tests))}
	for _, n := range notices(r.Document) {
		data.Notices = append(data.Notices, noticePlace(n)+": "+n.Message)
	}
	for _, s := range r.Skipped {
		if s.Excluded {
			data.Notices = append(data.Notices, s.File+": left out: "+s.Reason)
		}
	}
	data.Findings = r.pageFindings()
	for i := range r.Tests {
		t := &r.Tests[i]
		data.Tests[i] = pageTest{ID: t.ID, Place: place(r.Locator.Locate(t.File), t.Line), Risk: t.Risk, Cause: string(t.Cause), Status: status(t)}
		if !t.AtRisk() && r.failsGate(t) {
			data.Tests[i].Status = "fails-gate"
		}
	}
	for _, i := range r.detailed() {
		data.Tests[i].Details = r.pageDetails(&r.Tests[i])
	}
	return webpage.WriteReport(w, data)
}

func (r *Report) pageFindings() []pageFinding {
	list := []pageFinding{}
	for i, f := range r.findings() {
		lead := f.Exposed[0].Exposure
		shown := pageFinding{Rule: f.Rule, Cause: string(f.Cause), Place: place(r.Locator.Locate(f.File), f.Line) + r.tagsOf(f), Risk: f.Risk, Fix: f.Fix, Tests: f.Tests}
		evidence := []scan.Evidence{evidenceOf(lead)}
		if lead.At != lead.Root() {
			evidence = slices.Insert(evidence, 0, scan.Evidence{Rule: f.Rule, File: f.File, Line: f.Line, EndLine: f.Line, Message: "The code to change"})
		}
		for _, e := range evidence {
			shown.Evidence = append(shown.Evidence, r.pageEvidence(e, i < maxDetailedTests))
		}
		list = append(list, shown)
	}
	return list
}

// detailed chooses the tests that need attention before the others, and orders them by file, so that each source is read about once.
func (r *Report) detailed() []int {
	var chosen []int
	for _, urgent := range []bool{true, false} {
		for i := 0; i < len(r.Tests) && len(chosen) < maxDetailedTests; i++ {
			if r.Tests[i].NeedsAttention() == urgent {
				chosen = append(chosen, i)
			}
		}
	}
	slices.SortFunc(chosen, func(a, b int) int { return strings.Compare(r.Tests[a].File, r.Tests[b].File) })
	return chosen
}

func (r *Report) pageDetails(t *scan.Test) *pageDetails {
	scorer := "scored by " + t.Model
	if t.Uncalibrated {
		scorer += ", not calibrated"
	}
	notes := []string{scorer, string(t.Context) + " context", string(t.Change), observation(t), t.Suppressed}
	d := &pageDetails{Notes: slices.DeleteFunc(notes, func(note string) bool { return note == "" }),
		Probabilities: t.Probabilities, Evidence: []pageEvidence{}, Fix: t.Fix}
	for _, e := range t.Exposures() {
		d.Notes = append(d.Notes, "finding: "+e.Rule+" at "+place(path.Base(e.File), e.Line))
	}
	for _, e := range checkable(t) {
		d.Evidence = append(d.Evidence, r.pageEvidence(e, true))
	}
	return d
}

func (r *Report) pageEvidence(e scan.Evidence, withExcerpt bool) pageEvidence {
	shown := pageEvidence{Evidence: e, FirstLine: max(e.Line-excerptMargin, 1), Excerpt: []string{}}
	shown.File = r.Locator.Locate(e.File)
	if withExcerpt {
		for _, code := range dedent(r.lines(e.File, shown.FirstLine, min(e.EndLine+excerptMargin, shown.FirstLine+maxExcerptLines-1))) {
			shown.Excerpt = append(shown.Excerpt, plaintext.Clip(code, maxExcerptWidth))
		}
	}
	return shown
}
