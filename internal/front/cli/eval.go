package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"neuroflake/eval"
	"neuroflake/internal/app"
	"neuroflake/internal/render/evalreport"
)

type evalCommand struct {
	evalFlags
	output      *outputFlags
	predictions string
	against     string
	noTraining  bool
}

func newEvalCommand() *cobra.Command {
	var c evalCommand
	cmd := &cobra.Command{
		Use:   "eval DATA [--extra DATA...]",
		Short: "Measure a model on project families that it never saw",
		Long:  "Cross-validate a model on DATA, and report every protocol that its labels support.\n" + aboutData,
		Example: "  neuroflake eval flakebench --extra flakycat idoft --output report.html\n" +
			"  neuroflake eval tests.csv --folds round-robin --repeats 5 --predictions predictions.csv\n" +
			"  neuroflake eval . --flaky-list flaky.txt --against symbolic",
		Args: c.oneData,
		RunE: c.run,
	}
	c.register(cmd)
	c.output = addStudyOutputFlags(cmd)
	flags := cmd.Flags()
	flags.StringVar(&c.predictions, "predictions", "", "write the out-of-fold predictions to this CSV `FILE`")
	flags.BoolVar(&c.options.Split.Inner, "inner", false, "for tuning: cross-validate only within each fold's training side")
	flags.IntVar(&c.options.Repeats, "repeats", 1, "run on this many consecutive seeds, and report mean and spread")
	flags.BoolVar(&c.options.Ablations, "ablations", false, "also train and measure variants of the model")
	flags.BoolVar(&c.options.Stress, "stress", false, "also measure the drop under each perturbation")
	flags.BoolVar(&c.options.CompareCallees, "compare-callees", true, "on checkouts, also measure the model without the code under test")
	flags.StringVar(&c.against, "against", "", "also score an existing `MODEL` on the same tests: symbolic, fused, tuned, or a file made by train")
	flags.BoolVar(&c.noTraining, "no-training", false, "train nothing, and score only the model of --against (default symbolic)")
	_ = cmd.MarkFlagFilename("predictions", "csv")
	return cmd
}

const aboutData = "DATA is a folder with a public set, a CSV or JSON Lines file of labelled tests,\n" +
	"a checkout with a list of its flaky tests, or a folder of checkouts."

func (c *evalCommand) run(cmd *cobra.Command, args []string) error {
	for _, study := range []string{"extra", "inner", "repeats", "ablations", "stress", "folds", "fold-count", "model", "preset", "symbols", "augment"} {
		if c.noTraining && cmd.Flags().Changed(study) {
			return badInput(fmt.Errorf("--%s is about training, so it cannot go with --no-training; name the model to score with --against", study))
		}
	}
	if err := c.output.prepare(cmd); err != nil {
		return err
	}
	if isStdout(c.predictions) {
		c.output.stdout = "predictions"
	} else if c.predictions != "" {
		c.output.files = append(c.output.files, outputFile{"predictions", c.predictions})
	}
	bar := newProgress(cmd)
	training, err := c.crossValidation(cmd, args, bar)
	if err != nil {
		return err
	}
	report, err := app.Eval(cmd.Context(), app.EvalOptions{Training: training, Against: c.against, NoTraining: c.noTraining, Outputs: c.output.paths()})
	bar.finish()
	if err != nil {
		return err
	}
	// The text lists these itself.
	if c.output.stdout != "text" {
		app.WarnOfProblems(warnings(cmd), append([]eval.SetSummary{report.Data}, report.Extra...)...)
	}
	return c.output.write(cmd, func(w io.Writer, format string) error {
		switch format {
		case "json":
			return writeJSON(w, report)
		case "markdown":
			return evalreport.Markdown(w, report)
		case "html":
			return evalreport.HTML(w, report)
		case "predictions":
			return evalreport.Predictions(w, report)
		}
		return evalreport.Text(w, report)
	})
}
