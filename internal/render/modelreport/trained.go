// Package modelreport describes models: one that was just trained, those that are installed, and those of this build.
package modelreport

import (
	"fmt"
	"io"
	"slices"
	"text/tabwriter"

	"neuroflake/datasets"
	"neuroflake/eval"
	"neuroflake/internal/base/plaintext"
	"neuroflake/model"
)

// Trained says what was trained, and on what.
type Trained struct {
	Schema int               `json:"schema"`
	Out    string            `json:"out"`
	Model  model.Info        `json:"model"`
	Data   []eval.SetSummary `json:"data"`
	// Negatives is the size of each project's sample, or 0 for all.
	Negatives  int    `json:"negatives"`
	SampleSeed uint64 `json:"sample_seed"`
	Augment    bool   `json:"augment"`
}

// WriteText writes a summary for people.
func (d *Trained) WriteText(w io.Writer) error {
	out := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintf(out, "Trained %s on:\n\n  Set\tTests\tFlaky\tFamilies\n", plaintext.Line(d.Model.Name))
	for _, source := range d.Model.Sources {
		fmt.Fprintf(out, "  %s\t%d\t%d\t%d\n", plaintext.Line(source.Name), source.Tests, source.Flaky, source.Families)
	}
	fmt.Fprintln(out)
	if d.Model.Encoder != "" {
		fmt.Fprintf(out, "Its encoder is %s.\n", plaintext.Line(d.Model.Encoder))
	}
	if slices.ContainsFunc(d.Data, func(set eval.SetSummary) bool { return set.Unsampled > 0 }) {
		fmt.Fprintf(out, "Rerun and unlabelled non-flaky tests were sampled: at most %d a project, with seed %d.\n", d.Negatives, d.SampleSeed)
	}
	if slices.ContainsFunc(d.Data, func(set eval.SetSummary) bool { return set.Kind == datasets.Checkouts }) {
		fmt.Fprintln(out, "Tests that are not on a checkout's list are unlabelled, not proven stable.")
	}
	fmt.Fprintf(out, "Risk assumes that %.1f%% of tests are flaky, and a test is at risk from %.3f.\n", 100*d.Model.BaseRate, d.Model.Threshold)
	fmt.Fprintf(out, "Use it with: %s\n", plaintext.Line(plaintext.Command("neuroflake", "scan", "--model", d.Out, ".")))
	return out.Flush()
}
