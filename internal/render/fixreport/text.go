package fixreport

import (
	"bufio"
	"fmt"
	"io"

	"neuroflake/internal/base/plaintext"
	"neuroflake/internal/execute/fix"
	"neuroflake/internal/render/huntreport"
)

// writeText puts all that is no part of a diff behind a #, where git apply passes over it.
func writeText(out io.Writer, r *fix.Report, toTerminal bool) error {
	w := bufio.NewWriter(out)
	comment := func(indent int, texts ...string) {
		for _, text := range texts {
			if text != "" {
				fmt.Fprintf(w, "# %*s%s\n", indent, "", plaintext.Line(text))
			}
		}
	}
	for i, patch := range r.Patches {
		comment(0, fmt.Sprintf("Patch %d: %s", i+1, patch.Description))
		comment(2, title(patch.Root), patch.Message)
		comment(4, huntreport.FirstFew(patch.Tests)...)
		for _, check := range patch.Checks {
			comment(2, fmt.Sprintf("%-11s  %s", check.Name, check.Detail))
		}
		comment(2, notes(patch)...)
		fmt.Fprintln(w, shown(patch.Diff, toTerminal))
	}
	for _, left := range leftovers(r) {
		comment(0, "Not repaired: "+title(left.Root))
		comment(2, left.Message)
		comment(4, huntreport.FirstFew(left.Tests)...)
		comment(2, left.Account()...)
		fmt.Fprintln(w)
	}
	comment(0, headline(r))
	return w.Flush()
}
