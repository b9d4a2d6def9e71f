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
	// Top is the number of tests that the text and Markdown formats list: ShortView, AllFindings, or any other.
	Top int
	// Hint, if set, closes a text report that lists a test.
	Hint func(*scan.Test) string
}

// Write writes the report as text, json, sarif, github, gitlab, markdown, csv or html.
func (r *Report) Write(w io.Writer, format string) error {
	write := map[string]func(io.Writer) error{
		"text": r.writeText, "json": r.WriteJSON, "sarif": r.writeSARIF, "github": r.writeAnnotations,
		"gitlab": r.writeCodeQuality, "markdown": r.writeMarkdown, "csv": r.writeCSV, "html": r.writeHTML,
	}[format]
	if write == nil {
		return fmt.Errorf("a scan has no format %q", format)
	}
	return write(w)
}
