// Package ciformat writes findings in the formats that CI systems read: SARIF, GitHub's annotations and GitLab's Code Quality.
// It escapes users' text and keeps to each system's limits, whatever command made the findings.
package ciformat

import (
	"strings"

	"neuroflake/internal/base/plaintext"
)

// Report is what a command has to tell a CI system.
type Report struct {
	Headline string
	// Rules holds at least those that the findings name.
	Rules []Rule
	// Findings come most important first, since a limit cuts the end.
	Findings []Finding
	// Notices say what a reader must know beside the findings, such as a file that was not analysed.
	Notices []Place
	// Properties go into SARIF as they are.
	Properties map[string]any
}

// Rule is a kind of finding. GitHub refuses one with an empty text.
type Rule struct{ ID, Title, Problem, Help string }

// Finding is one thing to mend.
type Finding struct {
	// Place has the whole message, which may span lines.
	Place
	Rule  string
	Title string
	// Proven makes it an error. A prediction is a warning.
	Proven bool
	// Rank, from 0 to 100, orders the findings of a rule.
	Rank float64
	// Test is the id of the test, if it is about one.
	Test string
	// Fingerprint is unique in the report, and stays the same while the finding does.
	Fingerprint string
	Related     []Place
	// Flows are chains of calls that lead to the evidence.
	Flows [][]Place
	// Fix may be nil.
	Fix *Fix
	// Properties go into SARIF as they are.
	Properties map[string]any
}

// Place is a message about some lines of a file, whose path starts at the top of the checkout. The lines may be 0.
type Place struct {
	File          string
	Line, EndLine int
	Message       string
}

// object is a JSON object of a format that we only write.
type object = map[string]any

func (f Finding) level() string {
	if f.Proven {
		return "error"
	}
	return "warning"
}

const (
	// MaxSummaryBytes is the room for a table in GitHub's job summary, which is dropped above 1 MiB.
	MaxSummaryBytes = 800 << 10
	// maxCellRunes is a judgement of what a table can show.
	maxCellRunes = 400
)

// MarkdownCell makes text literal, and short enough, for a table in a job summary.
func MarkdownCell(text string) string { return plaintext.Markdown(plaintext.Clip(text, maxCellRunes)) }

// leftOut lists the counts that are above 0, each before its label.
func leftOut(findings int, findingLabel string, notices int, noticeLabel string) string {
	var parts []string
	if findings > 0 {
		parts = append(parts, plaintext.Number(findings)+" "+findingLabel)
	}
	if notices > 0 {
		parts = append(parts, plaintext.Number(notices)+" "+noticeLabel)
	}
	return strings.Join(parts, ", ")
}
