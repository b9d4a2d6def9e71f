package stressreport

import (
	"fmt"
	"io"
	"text/tabwriter"

	"neuroflake/augment"
)

// Forms lists the ways in which stress and augment perturb a test.
type Forms struct {
	Schema int            `json:"schema"`
	Forms  []augment.Form `json:"forms"`
}

// WriteText writes a table for people.
func (f *Forms) WriteText(w io.Writer) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "FORM\tGROUP\tCHANGE")
	for _, form := range f.Forms {
		fmt.Fprintf(table, "%s\t%s\t%s\n", form.Name, form.Group, form.Summary)
	}
	return table.Flush()
}
