package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"neuroflake/internal/base/atomicfile"
	"neuroflake/internal/predict/baseline"
	"neuroflake/internal/predict/scan"
	"neuroflake/internal/render/scanreport"
)

// scanReportFlags choose what scan and merge do with a document.
type scanReportFlags struct {
	format, color                *string
	outputNames, failOn          []string
	baselinePath, baselineTarget string
	top                          int

	// prepare fills these, so that a mistake is reported before a long scan.
	stdout   scanreport.Format
	outputs  []scanreport.Output
	gate     scan.Gate
	baseline *baseline.Baseline
}

func addScanReportFlags(cmd *cobra.Command) *scanReportFlags {
	var names []string
	for _, format := range scanreport.Formats() {
		names = append(names, format.Name)
	}
	f, flags := &scanReportFlags{format: choiceFlag(cmd, "format", "output format", names...), color: colorFlag(cmd)}, cmd.Flags()
	flags.StringArrayVarP(&f.outputNames, "output", "o", nil, "write a report to a `FILE`, in the format of its extension or as FORMAT=FILE (repeatable)")
	flags.IntVar(&f.top, "top", 0, "list the `N` riskiest tests as text or Markdown, or with 0 all that are at risk (default: a short view)")
	flags.StringSliceVar(&f.failOn, "fail-on", nil, "exit with 1 on a `CONDITION`: any, a cause, a risk from 0 to 1, skipped, warning or stale")
	flags.StringVar(&f.baselinePath, "baseline", "", "report only the risks that this `FILE` does not list")
	flags.StringVar(&f.baselineTarget, "write-baseline", "", "accept today's risks by writing them to this `FILE`")
	historyFlag(cmd)
	// These fail only for a missing flag.
	_ = cmd.MarkFlagFilename("baseline", "json")
	_ = cmd.MarkFlagFilename("write-baseline", "json")
	_ = cmd.RegisterFlagCompletionFunc("fail-on", cobra.FixedCompletions(scan.GateWords(), cobra.ShellCompDirectiveNoFileComp))
	return f
}

func colorFlag(cmd *cobra.Command) *string {
	return choiceFlag(cmd, "color", "when to use colour", "auto", "always", "never")
}

func usesColor(cmd *cobra.Command, when string) bool {
	return when == "always" || when == "auto" && isTerminal(cmd.OutOrStdout()) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
}

func (f *scanReportFlags) prepare(cmd *cobra.Command) (err error) {
	if f.top < 0 {
		return errors.New("--top cannot be negative")
	}
	if f.gate, err = scan.ParseGate(f.failOn); err != nil {
		return err
	}
	// A new baseline replaces the old one, which need not exist yet.
	if f.baselinePath != "" && f.baselineTarget == "" {
		if f.baseline, err = baseline.Read(f.baselinePath); err != nil {
			return err
		}
	}
	return f.prepareOutputs(cmd)
}

// prepareOutputs lets a bare file take over --format, and then stdout gets the text.
func (f *scanReportFlags) prepareOutputs(cmd *cobra.Command) error {
	preferred := ""
	if cmd.Flags().Changed("format") && *f.format != "github" {
		preferred = *f.format
	}
	f.stdout, _ = scanreport.FormatNamed(*f.format)
	written := map[string]bool{}
	for _, name := range f.outputNames {
		output, err := scanreport.ParseOutput(name, preferred)
		if err != nil {
			return err
		}
		if written[output.Path] {
			return fmt.Errorf("two outputs would go to %s", output.Path)
		}
		if output.Path == name && output.Format.Name == preferred {
			f.stdout = scanreport.Formats()[0]
		}
		written[output.Path], f.outputs = true, append(f.outputs, output)
	}
	return nil
}

// deliver writes every report that it can, and only then applies the gate.
func (f *scanReportFlags) deliver(cmd *cobra.Command, document *scan.Document, input *scan.Input, hint func(*scan.Test) string) error {
	if err := applyHistory(cmd, document); err != nil {
		return err
	}
	report := &scanreport.Report{Document: document, View: scanreport.View{Text: input.Text}, Locator: scan.NewLocator(), Hint: hint}
	if cmd.Flags().Changed("top") {
		report.Top = cmp.Or(f.top, scanreport.AllFindings)
	}
	if err := f.applyBaseline(cmd, report); err != nil {
		return err
	}
	var failures []error
	for _, output := range f.outputs {
		failures = append(failures, atomicfile.Write(output.Path, func(w io.Writer) error { return output.Format.Write(report, w) }))
	}
	report.Color = usesColor(cmd, *f.color)
	failures = append(failures, f.stdout.Write(report, cmd.OutOrStdout()))
	if f.stdout.Name == "github" {
		failures = append(failures, appendJobSummary(report))
	}
	if f.stdout.Name != "text" {
		warnOfGaps(cmd, document)
	}
	if doubt := f.gate.Doubt(document); doubt != "" {
		warn(cmd, "%s", doubt)
	}
	if err := errors.Join(failures...); err != nil {
		return err
	}
	return gateFailed(f.gate.Check(document))
}

func (f *scanReportFlags) applyBaseline(cmd *cobra.Command, report *scanreport.Report) error {
	if f.baselineTarget != "" {
		if report.Shard != nil || report.Changed != nil {
			return badInput(errors.New("a baseline needs every test: write it without --changed or --shard, or from merge"))
		}
		f.baseline = baseline.New(report.Document, report.Locator, f.gate.Catches)
		if err := f.baseline.Write(f.baselineTarget); err != nil {
			return err
		}
		fmt.Fprintf(cmd.ErrOrStderr(), "accepted risks written to the baseline: %d\n", len(f.baseline.Accepted))
	}
	if f.baseline != nil {
		f.baseline.Apply(report.Document, report.Locator)
	}
	return nil
}

func appendJobSummary(report *scanreport.Report) error {
	path := os.Getenv("GITHUB_STEP_SUMMARY")
	if path == "" {
		return nil
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
	if err != nil {
		return fmt.Errorf("job summary: %w", err)
	}
	return errors.Join(report.WriteMarkdown(file), file.Close())
}

// warnOfGaps tells a person what a format for machines might hide.
func warnOfGaps(cmd *cobra.Command, document *scan.Document) {
	if document.Summary.Found == 0 && len(document.Tests) == 0 {
		warn(cmd, "no tests found")
	}
	if unusable := document.Unusable(); len(unusable) > 0 {
		warn(cmd, "files not analysed: %d, such as %s: %s", len(unusable), unusable[0].File, unusable[0].Reason)
	}
}
