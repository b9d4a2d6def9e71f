package triage

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"neuroflake/internal/base/plaintext"
	"neuroflake/internal/track/history"
)

func (f *Failure) name() string { return history.Key{ID: f.ID, Case: f.Case, Module: f.Module}.Name() }

func (f *Failure) advice() string {
	switch {
	case f.Label == RealBug:
		return "fix the code"
	case f.Label == TestBug:
		return "fix the test"
	case f.Label == Environment && f.Flaky:
		return "flaky; edit neither"
	case f.Label == Environment:
		return "edit neither"
	}
	return "look before editing; perhaps " + string(f.Leaning)
}

func (f *Failure) place() string {
	if f.Line == 0 {
		return f.File
	}
	return fmt.Sprintf("%s:%d", f.File, f.Line)
}

// WriteText writes the document for people.
func (d *Document) WriteText(w io.Writer) error {
	out := bufio.NewWriter(w)
	for _, f := range d.Failures {
		fmt.Fprintf(out, "%s %.2f (%s)  %s\n", f.Label, f.Confidence, f.advice(), plaintext.Line(f.name()))
		fmt.Fprintf(out, "    %s\n", plaintext.Line(strings.TrimPrefix(f.place()+": "+f.Message, ": ")))
		for _, reason := range f.Reasons {
			fmt.Fprintf(out, "    - %s\n", plaintext.Line(reason))
		}
		for line := range strings.Lines(plaintext.Lines(f.Raw)) {
			fmt.Fprintf(out, "    | %s\n", strings.TrimRight(line, "\n"))
		}
		fmt.Fprintln(out)
	}
	fmt.Fprintf(out, "Failures: %d (%d real_bug, %d test_bug, %d environment, %d uncertain).\n",
		len(d.Failures), d.Summary[RealBug], d.Summary[TestBug], d.Summary[Environment], d.Summary[Uncertain])
	return out.Flush()
}

// WriteLines writes exactly one line for each failure, with fields separated by
// tabs: label, confidence, id, place, advice, reasons, message, and any raw text, quoted.
func (d *Document) WriteLines(w io.Writer) error {
	out := bufio.NewWriter(w)
	for _, f := range d.Failures {
		fields := []string{string(f.Label), fmt.Sprintf("%.2f", f.Confidence), f.name(), f.place(), f.advice(), strings.Join(f.Reasons, "; "), f.Message}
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
