package runreport

import (
	"bufio"
	"fmt"
	"io"

	"neuroflake/internal/base/plaintext"
	"neuroflake/internal/execute/starter"
)

// WriteDraft says what `init` found and wrote, or with showsText what it would write.
func WriteDraft(out io.Writer, d *starter.Draft, showsText bool) error {
	w := bufio.NewWriter(out)
	for _, build := range d.Builds {
		fmt.Fprintf(w, "Found %s in %s: neuroflake run -- %s\n", build.Tool, plaintext.Line(build.Folder+"/"), build.Command)
	}
	for _, file := range d.Files {
		switch {
		case showsText:
			fmt.Fprintf(w, "\n==> %s <==\n%s", file.Path, plaintext.Lines(file.Text))
		case file.Kept:
			fmt.Fprintf(w, "Kept %s; --force replaces it, and --dry-run shows with what.\n", file.Path)
		default:
			fmt.Fprintf(w, "Wrote %s.\n", file.Path)
		}
	}
	fmt.Fprintln(w, "\nNext:")
	for _, step := range d.Steps {
		fmt.Fprintf(w, "- %s\n", plaintext.Line(step))
	}
	return w.Flush()
}
