// Package scanreport writes a scan for people and for CI systems.
package scanreport

import (
	"fmt"
	"io"

	"neuroflake/internal/predict/scan"
)

// The values of Report.Top that are no number of tests.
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
	// Top is the number of tests that the text and Markdown formats list: ShortView, AllFindings, or any other.
	Top int
	// Hint, if set, closes a text report that lists a test.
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

// listed returns the tests that a reader must act on. Those that fail the gate come first, so that no limit hides them.
func (r *Report) listed() []*scan.Test {
	var failing, others []*scan.Test
	for i := range r.Tests {
		if t := &r.Tests[i]; r.failsGate(t) {
			failing = append(failing, t)
		} else if t.IsFinding() {
			others = append(others, t)
		}
	}
	return append(failing, others...)
}

func (r *Report) failsGate(t *scan.Test) bool { return !t.Excused() && r.Gate.Catches(t) }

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
	return fmt.Sprintf("%s The gate fails on %s below the model's threshold.", headline(r.Document), count(below, "test"))
}
