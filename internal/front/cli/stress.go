package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"neuroflake/augment"
	"neuroflake/datasets"
	"neuroflake/eval"
	"neuroflake/internal/project/sourcetree"
	"neuroflake/internal/render/stressreport"
)

type stressCommand struct {
	evalFlags
	stress     eval.StressOptions
	forms      []string
	unlabelled bool
	flips      int
	format     *string
}

func newStressCommand() *cobra.Command {
	var c stressCommand
	cmd := &cobra.Command{
		Use:   "stress DATA [--extra DATA...]",
		Short: "Measure how far predictions move when tests are perturbed",
		Long: "Perturb tests without changing what they do, and report the predictions that change.\n" +
			"A labelled set is cross-validated as in eval, and each form's drop in F1 is reported.\n" +
			"Any other folder, or a Java file, is scored by the embedded model or by --model FILE.",
		Example: "  neuroflake stress src\n" +
			"  neuroflake stress flakebench --extra flakycat idoft --format json\n" +
			"  neuroflake stress flakebench --form surviving,rename+opaque-predicate",
		Args: c.oneData,
		RunE: c.run,
	}
	c.register(cmd)
	flags := cmd.Flags()
	// A source tree takes a model file too, which the list of choices would refuse.
	modelFlag := flags.Lookup("model")
	modelFlag.Value = &openChoice{modelFlag.Value.(*choice)}
	modelFlag.Usage = "symbolic, fused or neural; on a source tree, symbolic, fused or a file made by train"
	flags.StringSliceVar(&c.forms, "form", nil, "forms, combinations, or the groups training, removable and surviving (default all)")
	flags.Uint64Var(&c.stress.Seed, "form-seed", 1, "seed of the perturbations")
	flags.BoolVar(&c.stress.FlakyOnly, "flaky-only", false, "leave out the non-flaky rows, and so six_class")
	flags.BoolVar(&c.unlabelled, "unlabelled", false, "treat DATA as a source tree, though it holds a list of flaky tests")
	flags.IntVar(&c.flips, "flips", 3, "flipped tests shown for each form; JSON has them all")
	c.format = formatFlag(cmd, "markdown")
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
	if c.stress.Forms, err = chooseForms(c.forms); err != nil {
		return err
	}
	bar := newProgress(cmd)
	var report *eval.StressReport
	if isTree := c.unlabelled || sourcetree.IsJava(args[0]) || isNoSet(args[0], c.data.options); isTree {
		report, err = c.onTree(cmd, args, bar)
	} else {
		report, err = c.onSet(cmd, args, bar)
	}
	if bar.finish(); err != nil {
		return dataError(cmd, err)
	}
	warnOfUnperturbed(cmd, report.Skipped)
	switch *c.format {
	case "json":
		return writeJSON(cmd.OutOrStdout(), report)
	case "markdown":
		return stressreport.Markdown(cmd.OutOrStdout(), report, c.flips)
	}
	return stressreport.Text(cmd.OutOrStdout(), report, c.flips)
}

func isNoSet(path string, options datasets.Options) bool {
	_, err := datasets.Load(path, options)
	return errors.Is(err, datasets.ErrNotASet)
}

func chooseForms(names []string) ([]augment.Form, error) {
	var chosen []augment.Form
	for _, name := range names {
		forms := slices.DeleteFunc(augment.Forms(), func(f augment.Form) bool { return string(f.Group) != name })
		if len(forms) == 0 {
			form, err := lookUpForm(name)
			if err != nil {
				return nil, err
			}
			forms = append(forms, form)
		}
		chosen = append(chosen, slices.DeleteFunc(forms, func(f augment.Form) bool { return slices.Contains(chosen, f) })...)
	}
	return chosen, nil
}

func (c *stressCommand) onSet(cmd *cobra.Command, args []string, bar *progress) (*eval.StressReport, error) {
	if channels := cmd.Flags().Lookup("model").Value.(*openChoice); channels.choice.Set(*c.model) != nil {
		return nil, fmt.Errorf("--model %s: a labelled set trains its own models, so use symbolic, fused or neural", *c.model)
	}
	data, extra, options, release, err := c.open(cmd, args, bar)
	if err != nil {
		return nil, err
	}
	defer release()
	if data.Kind == datasets.Checkouts {
		return nil, fmt.Errorf("%s: a checkout is stressed as a source tree, without its labels: add --unlabelled", args[0])
	}
	return eval.Stress(cmd.Context(), data, extra, options, c.stress)
}

func (c *stressCommand) onTree(cmd *cobra.Command, args []string, bar *progress) (*eval.StressReport, error) {
	for _, name := range []string{"extra", "folds", "fold-count", "preset", "symbols", "augment", "raw", "flaky-only"} {
		if cmd.Flags().Changed(name) {
			warn(cmd, "--%s has no effect on a source tree", name)
		}
	}
	m, err := loadScanModel(*c.model)
	if err != nil {
		return nil, err
	}
	options := eval.Options{Progress: bar.update}
	options.Features.SkipCallees = c.options.Features.SkipCallees
	if options.Features.Library, err = c.readLibrary(); err != nil {
		return nil, err
	}
	if name := m.Info().Encoder; name != "" {
		encoder, err := c.encoder.open(cmd, name)
		if err != nil {
			return nil, err
		}
		defer encoder.Close()
		options.Encoder = blamedEncoder{encoder}
	}
	return eval.StressTree(cmd.Context(), args[0], m, options, c.stress)
}

func warnOfUnperturbed(cmd *cobra.Command, skipped []eval.Problem) {
	const shown = 5
	for _, problem := range skipped[:min(shown, len(skipped))] {
		warn(cmd, "%s: not perturbed: %s", problem.Name, problem.Reason)
	}
	if len(skipped) > shown {
		warn(cmd, "%d more were not perturbed; --format json lists them", len(skipped)-shown)
	}
}
