package scanreport

import (
	"io"
	"slices"
	"strings"

	"neuroflake/internal/base/plaintext"
	"neuroflake/internal/predict/scan"
	"neuroflake/internal/render/webpage"
)

const (
	// Every test is listed, but only so many have details, so that the page of a huge scan still opens.
	maxDetailedTests = 3000
	excerptMargin    = 2
	maxExcerptLines  = 9
	maxExcerptWidth  = 200
)

// page is the data that report.js shows.
type page struct {
	Headline string     `json:"headline"`
	Method   []string   `json:"method"`
	Notices  []string   `json:"notices"`
	Tests    []pageTest `json:"tests"`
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

// detailed chooses findings before other tests, and orders them by file, so that each source is read about once.
func (r *Report) detailed() []int {
	var chosen []int
	for _, findings := range []bool{true, false} {
		for i := 0; i < len(r.Tests) && len(chosen) < maxDetailedTests; i++ {
			if r.Tests[i].IsFinding() == findings {
				chosen = append(chosen, i)
			}
		}
	}
	slices.SortFunc(chosen, func(a, b int) int { return strings.Compare(r.Tests[a].File, r.Tests[b].File) })
	return chosen
}

func (r *Report) pageDetails(t *scan.Test) *pageDetails {
	notes := []string{"scored by " + t.Model, string(t.Context) + " context", string(t.Change), observation(t), t.Suppressed}
	d := &pageDetails{Notes: slices.DeleteFunc(notes, func(note string) bool { return note == "" }),
		Probabilities: t.Probabilities, Evidence: []pageEvidence{}, Fix: t.Fix}
	for _, e := range t.Evidence {
		shown := pageEvidence{Evidence: e, FirstLine: max(e.Line-excerptMargin, 1)}
		shown.File = r.Locator.Locate(e.File)
		shown.Excerpt = dedent(r.lines(e.File, shown.FirstLine, min(e.EndLine+excerptMargin, shown.FirstLine+maxExcerptLines-1)))
		for i, code := range shown.Excerpt {
			shown.Excerpt[i] = plaintext.Clip(code, maxExcerptWidth)
		}
		d.Evidence = append(d.Evidence, shown)
	}
	return d
}
