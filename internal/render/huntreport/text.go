package huntreport

import (
	"bufio"
	"fmt"
	"io"

	"neuroflake/internal/base/plaintext"
	"neuroflake/internal/execute/hunt"
)

func writeText(out io.Writer, r *hunt.Report) error {
	w := bufio.NewWriter(out)
	lines := func(indent int, texts ...string) {
		for _, text := range texts {
			fmt.Fprintf(w, "%*s%s\n", indent, "", plaintext.Line(text))
		}
	}
	for _, root := range r.RootCauses {
		lines(0, fmt.Sprintf("%s  %s", root.Cause, where(root.Place)))
		if root.Message != example(root) {
			lines(2, root.Message)
		}
		if root.Origin != nil && *root.Origin != root.Place {
			lines(2, "The data is made at "+where(*root.Origin))
		}
		if len(root.Tests) > 1 {
			lines(4, FirstFew(root.Tests)...)
		}
		lines(2, example(root)+":")
		lines(4, root.Failure)
		lines(2, "$ "+root.Reproduce)
		lines(0, "")
	}
	for _, l := range lists(r) {
		lines(0, l.Title)
		for _, g := range l.Groups {
			lines(2, g.Text)
			lines(4, FirstFew(g.Tests)...)
		}
		lines(0, "")
	}
	if r.Tests > 0 {
		lines(0, "Covered")
		for _, row := range r.Coverage {
			lines(2, fmt.Sprintf("%-10s  %s", row.Cause, coverageText(row)))
		}
		lines(0, "")
	}
	lines(0, headline(r))
	return w.Flush()
}
