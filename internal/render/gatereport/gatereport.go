// Package gatereport writes the decision of the quarantine's gate.
package gatereport

import (
	"fmt"
	"io"
	"strings"

	"neuroflake/internal/base/plaintext"
	"neuroflake/internal/track/history"
	"neuroflake/internal/track/quarantine"
)

// WriteText writes the decision for people.
func WriteText(w io.Writer, d *quarantine.Decision) error {
	var text strings.Builder
	list := func(word string, findings []quarantine.Finding) {
		for _, f := range findings {
			subject := history.Key{ID: f.ID, Case: f.Case, Module: f.Module}.Name()
			if f.ID == "" {
				subject = f.Report
			}
			fmt.Fprintf(&text, "%s  %s\n", word, plaintext.Line(strings.TrimPrefix(subject+": "+f.Reason, ": ")))
			if f.Signature != "" {
				fmt.Fprintf(&text, "         %s\n", plaintext.Line(f.Signature))
			}
		}
	}
	list("excused", d.Excused)
	for _, name := range d.Skipped {
		fmt.Fprintf(&text, "skipped  %s: a quarantined test should keep running\n", plaintext.Line(name))
	}
	list("BLOCKS ", d.Blocking)
	// They qualify a pass, and would only crowd a failure's reasons.
	if d.Passed {
		for _, doubt := range d.Unverified {
			fmt.Fprintf(&text, "unverified: %s\n", plaintext.Line(doubt))
		}
	}
	_, err := fmt.Fprintf(w, "%s%s\n", &text, totals(d))
	return err
}

func totals(d *quarantine.Decision) string {
	return fmt.Sprintf("Tests run: %d. Failures: %d excused, %d blocking.", d.Ran, len(d.Excused), len(d.Blocking))
}
