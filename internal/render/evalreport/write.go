// Package evalreport writes an evaluation as text, Markdown or one self-contained HTML page.
package evalreport

import (
	"io"

	"neuroflake/eval"
	"neuroflake/internal/base/plaintext"
	"neuroflake/internal/render/pages"
)

// composer turns a report into sections. quote makes users' text inert in the format at hand.
type composer struct {
	*eval.Report
	quote func(string) string
}

// Text writes a report for a terminal. The summary comes last, where it stays on the screen.
func Text(w io.Writer, report *eval.Report) error {
	sections := composer{report, plaintext.Line}.sections()
	return pages.WriteText(w, append(sections[1:], sections[0]))
}

// CheckText writes the description of a set and its leak check for a terminal.
func CheckText(w io.Writer, set eval.SetSummary, leaks *eval.LeakCheck) error {
	c := composer{&eval.Report{Data: set, Leaks: leaks}, plaintext.Line}
	return pages.WriteText(w, nonEmpty(c.dataSection(), c.leakSection(), c.problemSection()))
}

// Markdown writes a report for a pull request or a wiki.
func Markdown(w io.Writer, report *eval.Report) error {
	return pages.WriteMarkdown(w, composer{report, plaintext.Markdown}.sections())
}

// HTML writes a report as one page with plots.
func HTML(w io.Writer, report *eval.Report) error {
	return pages.WriteHTML(w, composer{report, plaintext.Line}.sections())
}
