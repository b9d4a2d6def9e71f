package huntreport

import (
	"bytes"
	"fmt"
	"io"

	"neuroflake/internal/base/plaintext"
	"neuroflake/internal/execute/hunt"
	"neuroflake/internal/render/ciformat"
)

func writeMarkdown(out io.Writer, r *hunt.Report) error {
	w, text := &bytes.Buffer{}, ciformat.MarkdownCell
	isFull := func() bool { return w.Len() > ciformat.MaxSummaryBytes }
	tests := func(indent string, ids []string) {
		for _, id := range FirstFew(ids) {
			fmt.Fprintf(w, "%s- %s\n", indent, text(id))
		}
	}
	fmt.Fprintf(w, "## Flaky tests\n\n%s\n", headline(r))
	for _, root := range r.RootCauses {
		if isFull() {
			break
		}
		fmt.Fprintf(w, "\n### %s at %s\n\n%s\n\n", text(string(root.Cause)), text(where(root.Place)), text(root.Message))
		tests("", root.Tests)
		// An indented block has no fence that a test's name could close.
		fmt.Fprintf(w, "\n%s: %s\n\n    %s\n", text(example(root)), text(root.Failure), plaintext.Line(root.Reproduce))
	}
	for _, l := range lists(r) {
		fmt.Fprintf(w, "\n### %s\n\n", l.Title)
		for _, g := range l.Groups {
			if !isFull() {
				fmt.Fprintf(w, "- %s\n", text(g.Text))
				tests("  ", g.Tests)
			}
		}
	}
	if isFull() {
		fmt.Fprint(w, "\nThe rest does not fit here; the JSON and the HTML have it all.\n")
	}
	if r.Tests > 0 {
		fmt.Fprint(w, "\n| Experiment | Covered |\n|---|---|\n")
		for _, row := range r.Coverage {
			fmt.Fprintf(w, "| %s | %s |\n", text(string(row.Cause)), text(coverageText(row)))
		}
	}
	_, err := w.WriteTo(out)
	return err
}
