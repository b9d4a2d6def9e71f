// Package triagereport writes the result of a triage for people and for hooks.
package triagereport

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"neuroflake/internal/base/plaintext"
	"neuroflake/internal/render/ciformat"
	"neuroflake/internal/track/history"
	"neuroflake/internal/track/triage"
)

func name(f triage.Failure) string {
	return history.Key{ID: f.ID, Case: f.Case, Module: f.Module}.Name()
}

func advice(f triage.Failure) string {
	switch {
	case f.Label == triage.RealBug:
		return "fix the code"
	case f.Label == triage.TestBug:
		return "fix the test"
	case f.Label == triage.Environment && f.Flaky:
		return "flaky; edit neither"
	case f.Label == triage.Environment:
		return "edit neither"
	}
	return "look before editing; perhaps " + string(f.Leaning)
}

func place(f triage.Failure) string { return ciformat.Place{File: f.File, Line: f.Line}.Where() }

// WriteText writes the document for people.
func WriteText(w io.Writer, d *triage.Document) error {
	out := bufio.NewWriter(w)
	for _, f := range d.Failures {
		fmt.Fprintf(out, "%s %.2f (%s)  %s\n", f.Label, f.Confidence, advice(f), plaintext.Line(name(f)))
		fmt.Fprintf(out, "    %s\n", plaintext.Line(strings.TrimPrefix(place(f)+": "+f.Message, ": ")))
		for _, reason := range f.Reasons {
			fmt.Fprintf(out, "    - %s\n", plaintext.Line(reason))
		}
		for line := range strings.Lines(plaintext.Lines(f.Raw)) {
			fmt.Fprintf(out, "    | %s\n", strings.TrimRight(line, "\n"))
		}
		fmt.Fprintln(out)
	}
	fmt.Fprintln(out, headline(d))
	return out.Flush()
}

func headline(d *triage.Document) string {
	return fmt.Sprintf("Failures: %d (%d real_bug, %d test_bug, %d environment, %d uncertain).",
		len(d.Failures), d.Summary[triage.RealBug], d.Summary[triage.TestBug], d.Summary[triage.Environment], d.Summary[triage.Uncertain])
}

// WriteLines writes exactly one line for each failure, with fields separated by
// tabs: label, confidence, id, place, advice, reasons, message, and any raw text, quoted.
func WriteLines(w io.Writer, d *triage.Document) error {
	out := bufio.NewWriter(w)
	for _, f := range d.Failures {
		fields := []string{string(f.Label), fmt.Sprintf("%.2f", f.Confidence), name(f), place(f), advice(f), strings.Join(f.Reasons, "; "), f.Message}
		if f.Raw != "" {
			fields = append(fields, fmt.Sprintf("%q", f.Raw))
		}
		for i, field := range fields {
			fields[i] = plaintext.Line(field)
		}
		fmt.Fprintln(out, strings.Join(fields, "\t"))
	}
	return out.Flush()
}
