package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"neuroflake/internal/app"
	"neuroflake/internal/predict/scan"
	"neuroflake/internal/render/scanreport"
)

// scanReportFlags choose what scan and merge do with a document.
type scanReportFlags struct {
	output *outputFlags
	color  *string
	top    int
	review app.ScanReview
}

func addScanReportFlags(cmd *cobra.Command) *scanReportFlags {
	f := &scanReportFlags{output: addOutputFlags(cmd, "sarif", "github", "gitlab", "markdown", "csv", "html"), color: colorFlag(cmd)}
	flags := cmd.Flags()
	flags.IntVar(&f.top, "top", 0, "list the `N` riskiest findings and tests as text or Markdown, or with 0 all that are at risk (default: a short view)")
	flags.StringSliceVar(&f.review.FailOn, "fail-on", nil, "exit with 1 on a `CONDITION`: any, finding, a rule's id, a cause, a risk from 0 to 1, skipped, warning or stale")
	flags.StringVar(&f.review.Baseline, "baseline", "", "report only the risks that this `FILE` does not list")
	flags.StringVar(&f.review.WriteBaseline, "write-baseline", "", "accept today's risks by writing them to this `FILE`")
	historyFlag(cmd)
	// These fail only for a missing flag.
	_ = cmd.MarkFlagFilename("baseline", "json")
	_ = cmd.MarkFlagFilename("write-baseline", "json")
	_ = cmd.RegisterFlagCompletionFunc("fail-on", cobra.FixedCompletions(append(scan.GateWords(), scan.GateRules()...), cobra.ShellCompDirectiveNoFileComp))
	return f
}

func (f *scanReportFlags) prepare(cmd *cobra.Command) error {
	if f.top < 0 {
		return badInput(errors.New("--top cannot be negative"))
	}
	f.review.History = new(historySource(cmd))
	return f.output.prepare(cmd)
}

// deliver writes every report that it can, and only then applies the gate.
func (f *scanReportFlags) deliver(cmd *cobra.Command, result *app.ScanResult, hint func(*scan.Test) string) error {
	if f.review.WriteBaseline != "" {
		fmt.Fprintf(cmd.ErrOrStderr(), "accepted risks written to the baseline: %d\n", result.Accepted)
	}
	if result.Kept > 0 {
		fmt.Fprintf(cmd.ErrOrStderr(), "entries kept for files outside this scan: %d\n", result.Kept)
	}
	report := &scanreport.Report{Document: result.Document, View: scanreport.View{Text: result.Text}, Locator: scan.NewLocator(), Gate: result.Gate,
		HasBaseline: f.review.Baseline != "", Hint: hint}
	if cmd.Flags().Changed("top") {
		report.Top = cmp.Or(f.top, scanreport.AllFindings)
	}
	err := f.output.write(cmd, func(w io.Writer, format string) error {
		report.Color = w == cmd.OutOrStdout() && usesColor(cmd, *f.color)
		return report.Write(w, format)
	})
	if f.output.stdout == "github" {
		err = errors.Join(err, appendJobSummary(func(w io.Writer) error { return report.Write(w, "markdown") }))
	}
	if f.output.stdout != "text" {
		warnOfGaps(cmd, result.Document)
	}
	if doubt := result.Gate.Doubt(result.Document); doubt != "" {
		warn(cmd, "%s", doubt)
	}
	if result.Unbaselined != "" {
		warn(cmd, "%s", result.Unbaselined)
	}
	if err != nil {
		return err
	}
	return gateFailed(result.Gate.Check(result.Document))
}

// warnOfGaps tells a person what a format for machines might hide.
func warnOfGaps(cmd *cobra.Command, document *scan.Document) {
	if document.Summary.Found == 0 && len(document.Tests) == 0 {
		warn(cmd, "no tests found")
	}
	if unusable := document.Unusable(); len(unusable) > 0 {
		warn(cmd, "files not analysed: %d, such as %s: %s", len(unusable), unusable[0].File, unusable[0].Reason)
	}
	if doubts := document.Warnings; len(doubts) > 0 {
		warn(cmd, "doubts about the sources: %d, such as %s:%d: %s", len(doubts), doubts[0].File, doubts[0].Line, doubts[0].Message)
	}
}
