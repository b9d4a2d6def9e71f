package scanreport

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"neuroflake/internal/base/plaintext"
	"neuroflake/internal/core"
	"neuroflake/internal/predict/scan"
	"neuroflake/internal/render/ciformat"
)

// Judgements of what a reviewer reads.
const (
	maxMarkdownNotices = 50
	shortTableRows     = 50
	// shortRankedRows is for the tests beside the findings.
	shortRankedRows = 10
)

// writeMarkdown writes the findings, and the other tests at risk, as tables that fit in a GitHub job summary.
func (r *Report) writeMarkdown(w io.Writer) error {
	var out bytes.Buffer
	fmt.Fprintf(&out, "## Flaky test risk\n\n**%s**\n\n", cell(r.headline()))
	r.markdownFindings(&out)
	r.markdownTests(&out)
	if all := notices(r.Document); all != nil {
		fmt.Fprintf(&out, "<details><summary>%s</summary>\n\n", plaintext.Count(len(all), "warning"))
		for _, n := range all[:min(len(all), maxMarkdownNotices)] {
			n.File = r.Locator.Locate(n.File)
			fmt.Fprintf(&out, "- %s: %s\n", cell(noticePlace(n)), cell(n.Message))
		}
		if more := len(all) - maxMarkdownNotices; more > 0 {
			fmt.Fprintf(&out, "- and %s more\n", plaintext.Number(more))
		}
		out.WriteString("\n</details>\n\n")
	}
	for _, line := range method(r.Document) {
		out.WriteString(cell(line) + "\n")
	}
	if r.Summary.Findings > 0 {
		out.WriteString("A risk is a prediction, not a verdict: `neuroflake rerun` confirms or clears it.\n")
	}
	_, err := out.WriteTo(w)
	return err
}

func (r *Report) markdownFindings(out *bytes.Buffer) {
	if len(r.Findings) == 0 {
		return
	}
	out.WriteString("| Risk | Finding | What is wrong | Tests at risk | Fix |\n|--:|---|---|---|---|\n")
	more := len(r.Findings)
	for i, f := range r.findings() {
		if !r.shows(f, i, shortTableRows) || out.Len() > ciformat.MaxSummaryBytes {
			continue
		}
		more--
		where := place(r.Locator.Locate(f.File), f.Line) + r.tagsOf(f)
		fmt.Fprintf(out, "| %s | **%s**<br><sub>%s</sub> | %s | %s | %s |\n",
			cell(percent(f.Risk)), cell(f.Rule), cell(where), cell(findingMessage(f)[0]), cell(namedTests(f)), cell(f.Fix))
	}
	if more > 0 {
		fmt.Fprintf(out, "\nAnd %s more.\n", plaintext.Number(more))
	}
	out.WriteString("\n")
}

func (r *Report) markdownTests(out *bytes.Buffer) {
	failing, atRisk := r.otherTests()
	tests, rows := slices.Concat(failing, atRisk), shortTableRows
	if len(tests) == 0 {
		return
	}
	if r.ListsFindings() {
		rows = min(len(failing)+shortRankedRows, rows)
		out.WriteString("Tests that no finding accounts for:\n\n")
	}
	out.WriteString("| Risk | Test | Likely cause | Evidence | Usual fix |\n|--:|---|---|---|---|\n")
	for i, t := range tests {
		if i == cmp.Or(r.Top, rows) || out.Len() > ciformat.MaxSummaryBytes {
			fmt.Fprintf(out, "\nAnd %s more.\n", plaintext.Number(len(tests)-i))
			break
		}
		where := place(r.Locator.Locate(t.File), t.Line)
		if t.Change != "" {
			where += ", " + string(t.Change)
		}
		fmt.Fprintf(out, "| %s | **%s**<br><sub>%s</sub> | %s | %s | %s |\n",
			cell(percent(t.Risk)), cell(core.ShortID(t.ID)), cell(where), cell(string(t.Cause)), evidenceCell(t), cell(t.Fix))
	}
	out.WriteString("\n")
}

func evidenceCell(t *scan.Test) string {
	var rows []string
	for _, e := range leadingEvidence(t) {
		rows = append(rows, cell(e.Message)+" <sub>"+cell(place(path.Base(e.File), e.Line))+"</sub>")
	}
	if t.Observed != nil {
		rows = append(rows, cell(observation(t)))
	}
	return strings.Join(rows, "<br>")
}

func cell(text string) string { return ciformat.MarkdownCell(text) }
