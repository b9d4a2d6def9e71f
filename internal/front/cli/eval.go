package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"neuroflake/eval"
	"neuroflake/internal/base/atomicfile"
	"neuroflake/internal/render/evalreport"
)

type evalCommand struct {
	evalFlags
	format      *string
	predictions string
	reports     []string
}

func newEvalCommand() *cobra.Command {
	var c evalCommand
	cmd := &cobra.Command{
		Use:   "eval DATA [--extra DATA...]",
		Short: "Measure a model on project families that it never saw",
		Long:  "Cross-validate a model on DATA, and report every protocol that its labels support.\n" + aboutData,
		Example: "  neuroflake eval flakebench --extra flakycat idoft --output report.html\n" +
			"  neuroflake eval tests.csv --folds round-robin --repeats 5 --predictions predictions.csv\n" +
			"  neuroflake eval . --flaky-list flaky.txt",
		Args: c.oneData,
		RunE: c.run,
	}
	c.register(cmd)
	c.format = formatFlag(cmd, "markdown", "html")
	flags := cmd.Flags()
	flags.StringVar(&c.predictions, "predictions", "", "write the out-of-fold predictions to this CSV `FILE`")
	flags.StringArrayVarP(&c.reports, "output", "o", nil, "also write the report to this .txt, .json, .md or .html `FILE` (repeatable)")
	flags.BoolVar(&c.options.Split.Inner, "inner", false, "for tuning: cross-validate only within each fold's training side")
	flags.IntVar(&c.options.Repeats, "repeats", 1, "run on this many consecutive seeds, and report mean and spread")
	flags.BoolVar(&c.options.Ablations, "ablations", false, "also train and measure variants of the model")
	flags.BoolVar(&c.options.Stress, "stress", false, "also measure the drop under each perturbation")
	flags.BoolVar(&c.options.CompareCallees, "compare-callees", true, "on checkouts, also measure the model without the code under test")
	_ = cmd.MarkFlagFilename("predictions", "csv")
	_ = cmd.MarkFlagFilename("output")
	return cmd
}

const aboutData = "DATA is a folder with a public set, a CSV or JSON Lines file of labelled tests,\n" +
	"a checkout with a list of its flaky tests, or a folder of checkouts."

// reportWriter returns nil for a name that is neither a format nor its file extension.
func reportWriter(name string) func(io.Writer, *eval.Report) error {
	switch strings.ToLower(name) {
	case "text", ".txt":
		return evalreport.Text
	case "json", ".json":
		return func(w io.Writer, report *eval.Report) error { return writeJSON(w, report) }
	case "markdown", ".md":
		return evalreport.Markdown
	case "html", ".html", ".htm":
		return evalreport.HTML
	}
	return nil
}

func (c *evalCommand) run(cmd *cobra.Command, args []string) error {
	if err := c.check(args); err != nil {
		return badInput(err)
	}
	bar := newProgress(cmd)
	data, extra, options, release, err := c.open(cmd, args, bar)
	if err != nil {
		return err
	}
	defer release()
	report, err := eval.Run(cmd.Context(), data, extra, options)
	if bar.finish(); err != nil {
		return dataError(cmd, err)
	}
	if *c.format != "text" {
		warnOfProblems(cmd, append([]eval.SetSummary{report.Data}, report.Extra...)...)
	}
	// One file that cannot be written must not cost the rest of a long run's results.
	failures := []error{reportWriter(*c.format)(cmd.OutOrStdout(), report)}
	save := func(path string, write func(io.Writer, *eval.Report) error) {
		failures = append(failures, atomicfile.Write(path, func(w io.Writer) error { return write(w, report) }))
	}
	if c.predictions != "" {
		save(c.predictions, evalreport.Predictions)
	}
	for _, path := range c.reports {
		save(path, reportWriter(filepath.Ext(path)))
	}
	return errors.Join(failures...)
}

func (c *evalCommand) check(args []string) error {
	if c.options.Repeats < 1 {
		return errors.New("--repeats must be at least 1")
	}
	for _, path := range c.reports {
		if reportWriter(filepath.Ext(path)) == nil {
			return fmt.Errorf("--output %s: the name must end in .txt, .json, .md or .html", path)
		}
	}
	return checkOutputs(append(c.reports, c.predictions), slices.Concat(args, c.extra, c.data.files()))
}

// checkOutputs refuses, before a long run, a file that is a folder or one of the inputs.
func checkOutputs(outputs, inputs []string) error {
	for _, output := range outputs {
		existing, err := os.Stat(output)
		if err != nil {
			continue
		}
		if existing.IsDir() {
			return fmt.Errorf("%s is a folder: name a file to write", output)
		}
		for _, input := range inputs {
			if info, err := os.Stat(input); err == nil && os.SameFile(existing, info) {
				return fmt.Errorf("%s is an input: writing to it would destroy it", output)
			}
		}
	}
	return nil
}
