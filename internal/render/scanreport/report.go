// Package scanreport writes a scan for people and for CI systems.
package scanreport

import (
	"fmt"
	"io"

	"neuroflake/internal/base/plaintext"
	"neuroflake/internal/predict/scan"
)

// The values of Report.Top that are no number.
const (
	ShortView   = 0
	AllFindings = -1
)

// Report is a document with what its formats need to know about their surroundings.
// It is not safe for concurrent use.
type Report struct {
	*scan.Document
	View
	Locator *scan.Locator
	// Gate makes the tests that it fails on part of the report, at risk or not.
	Gate scan.Gate
	// Top is the number of findings, and of tests, that the text and Markdown formats list: ShortView, AllFindings, or any other.
	Top int
	// HasBaseline says that every finding is new since a baseline.
	HasBaseline bool
	// Hint, if set, closes a text report that lists anything.
	Hint func(*scan.Test) string
}

// Write writes the report as text, json, sarif, github, gitlab, markdown, csv or html.
func (r *Report) Write(w io.Writer, format string) error {
	switch format {
	case "text":
		return r.writeText(w)
	case "json":
		return r.WriteJSON(w)
	case "sarif":
		return r.forCI().WriteSARIF(w)
	case "github":
		return r.forCI().WriteAnnotations(w)
	case "gitlab":
		return r.forCI().WriteCodeQuality(w)
	case "markdown":
		return r.writeMarkdown(w)
	case "csv":
		return r.writeCSV(w)
	case "html":
		return r.writeHTML(w)
	}
	return fmt.Errorf("a scan has no format %q", format)
}

// headline adds, to the sentence that sums a scan up, the tests that only the gate objects to.
func (r *Report) headline() string {
	below := 0
	for i := range r.Tests {
		if t := &r.Tests[i]; !t.AtRisk() && r.failsGate(t) {
			below++
		}
	}
	if below == 0 {
		return headline(r.Document)
	}
	where := "below the model's threshold"
	if uncalibratedNote(r.Document) != "" {
		where = "not called at risk"
	}
	return fmt.Sprintf("%s The gate fails on %s %s.", headline(r.Document), plaintext.Count(below, "test"), where)
}
