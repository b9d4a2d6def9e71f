package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"

	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"neuroflake/datasets"
	"neuroflake/eval"
	"neuroflake/internal/base/plaintext"
	"neuroflake/model"
)

type trainCommand struct {
	trainingFlags
	out, name string
	format    *string
}

// trainDocument says what was trained, and on what.
type trainDocument struct {
	Schema int               `json:"schema"`
	Out    string            `json:"out"`
	Model  model.Info        `json:"model"`
	Data   []eval.SetSummary `json:"data"`
	// Negatives is the size of each project's sample, or 0 for all.
	Negatives  int    `json:"negatives"`
	SampleSeed uint64 `json:"sample_seed"`
	Augment    bool   `json:"augment"`
}

func newTrainCommand() *cobra.Command {
	var c trainCommand
	cmd := &cobra.Command{
		Use:   "train DATA... --output FILE",
		Short: "Train a model on labelled tests",
		Long:  "Train a model for `scan --model FILE`. The same data and seed give the same model.\n" + aboutData,
		Example: "  neuroflake train tests.csv --output team.model\n" +
			"  neuroflake train . flakebench --flaky-list flaky.txt --output team.model",
		Args: cobra.MinimumNArgs(1),
		RunE: c.run,
	}
	c.register(cmd)
	cmd.Flags().StringVarP(&c.out, "output", "o", "", "the model `FILE` to write")
	cmd.Flags().StringVar(&c.name, "name", "", "the model's name in reports (default: its channels, such as custom-symbolic)")
	c.format = formatFlag(cmd)
	_ = cmd.MarkFlagFilename("output")
	_ = cmd.MarkFlagRequired("output")
	return cmd
}

func (c *trainCommand) run(cmd *cobra.Command, args []string) error {
	if c.out == "" {
		return badInput(errors.New("--output needs the name of a file"))
	}
	if err := checkOutputs([]string{c.out}, slices.Concat(args, c.data.files())); err != nil {
		return badInput(err)
	}
	bar := newProgress(cmd)
	defer bar.finish()
	options, release, err := c.open(cmd, bar)
	if err != nil {
		return err
	}
	defer release()
	sets, err := c.data.load(cmd, args)
	if err != nil {
		return err
	}
	corpus, err := eval.Prepare(cmd.Context(), sets[0], sets[1:], options)
	if bar.finish(); err != nil {
		return dataError(cmd, err)
	}
	warnOfProblems(cmd, corpus.Sets...)
	trained, err := corpus.Train(cmd.Context(), cmp.Or(c.name, "custom-"+*c.model))
	if bar.finish(); err != nil {
		return dataError(cmd, fmt.Errorf("training on %s: %w", strings.Join(args, ", "), err))
	}
	if err := trained.Save(c.out); err != nil {
		return err
	}
	document := trainDocument{1, c.out, trained.Info(), corpus.Sets, options.Negatives, options.SampleSeed, options.Augment}
	if *c.format == "json" {
		return writeJSON(cmd.OutOrStdout(), document)
	}
	return document.writeText(cmd.OutOrStdout())
}

func (d trainDocument) writeText(w io.Writer) error {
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
