package cli

import (
	"errors"
	"io"

	"github.com/spf13/cobra"

	"neuroflake/internal/app"
	"neuroflake/internal/render/stressreport"
)

type stressCommand struct {
	evalFlags
	stress app.StressOptions
	flips  int
	output *outputFlags
}

func newStressCommand() *cobra.Command {
	var c stressCommand
	cmd := &cobra.Command{
		Use:   "stress DATA [--extra DATA...]",
		Short: "Measure how far predictions move when tests are perturbed",
		Long: "Perturb tests without changing what they do, and report the predictions that change.\n" +
			"A labelled set is cross-validated as in eval, and each form's drop in F1 is reported.\n" +
			"Any other folder, or a source file, is scored by the embedded model or by --model FILE.",
		Example: "  neuroflake stress src\n" +
			"  neuroflake stress flakebench --extra flakycat idoft --output stress.html\n" +
			"  neuroflake stress flakebench --form surviving,rename+opaque-predicate",
		Args: c.oneData,
		RunE: c.run,
	}
	c.register(cmd)
	flags := cmd.Flags()
	// A source tree takes a model file too, which the list of choices would refuse.
	modelFlag := flags.Lookup("model")
	modelFlag.Value = &openChoice{modelFlag.Value.(*choice)}
	modelFlag.Usage = "symbolic, fused or neural; on a source tree, symbolic, fused, tuned or a `FILE` made by train"
	flags.StringSliceVar(&c.stress.Forms, "form", nil, "forms, combinations, or the groups training, removable and surviving (default all)")
	flags.Uint64Var(&c.stress.FormSeed, "form-seed", 1, "seed of the perturbations")
	flags.BoolVar(&c.stress.FlakyOnly, "flaky-only", false, "leave out the non-flaky rows, and so six_class")
	flags.BoolVar(&c.stress.Unlabelled, "unlabelled", false, "treat DATA as a source tree, though it holds a list of flaky tests")
	flags.IntVar(&c.flips, "flips", 3, "flipped tests shown for each form; JSON has them all")
	c.output = addStudyOutputFlags(cmd)
	_ = cmd.RegisterFlagCompletionFunc("form", completeForms)
	return cmd
}

// openChoice is a choice that takes other words too.
type openChoice struct{ *choice }

func (c *openChoice) Set(value string) error {
	c.value = value
	return nil
}

func (c *stressCommand) run(cmd *cobra.Command, args []string) (err error) {
	if c.flips < 0 {
		return badInput(errors.New("--flips cannot be below 0"))
	}
	if err := c.output.prepare(cmd); err != nil {
		return err
	}
	c.stress.Outputs = c.output.paths()
	bar := newProgress(cmd)
	if c.stress.Training, err = c.crossValidation(cmd, args, bar); err != nil {
		return err
	}
	for _, name := range []string{"extra", "folds", "fold-count", "preset", "symbols", "augment", "raw", "flaky-only"} {
		if cmd.Flags().Changed(name) {
			c.stress.SetOnly = append(c.stress.SetOnly, "--"+name)
		}
	}
	report, err := app.Stress(cmd.Context(), c.stress)
	bar.finish()
	if err != nil {
		return err
	}
	return c.output.write(cmd, func(w io.Writer, format string) error {
		switch format {
		case "json":
			return writeJSON(w, report)
		case "markdown":
			return stressreport.Markdown(w, report, c.flips)
		case "html":
			return stressreport.HTML(w, report, c.flips)
		}
		return stressreport.Text(w, report, c.flips)
	})
}
