package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"neuroflake/eval"
	"neuroflake/internal/app"
)

// evalFlags says how a set is cross-validated, for eval and stress.
type evalFlags struct {
	trainingFlags
	extra  []string
	scheme *string
}

func (f *evalFlags) register(cmd *cobra.Command) {
	f.trainingFlags.register(cmd)
	flags := cmd.Flags()
	flags.StringArrayVar(&f.extra, "extra", nil, "further `DATA` to train on (repeatable, or followed by several)")
	f.scheme = choiceFlag(cmd, "folds", "how to split DATA", "auto", string(eval.Published), string(eval.RoundRobin), string(eval.ByClass), string(eval.Whole))
	flags.IntVar(&f.options.Split.Count, "fold-count", 0, fmt.Sprintf("number of folds to deal (default %d)", eval.DefaultFolds))
	flags.BoolVar(&f.options.Features.Raw, "raw", false, "use tokens as written, in place of the canonical form and its facts")
	flags.BoolVar(&f.options.Features.SkipCallees, "skip-callees", false, "do not follow calls into the code under test")
	_ = cmd.MarkFlagFilename("extra")
}

// oneData accepts DATA, and more arguments only as the rest of `--extra A B C`.
func (f *evalFlags) oneData(cmd *cobra.Command, args []string) error {
	if len(args) == 0 || len(args) > 1 && len(f.extra) == 0 {
		return fmt.Errorf("%s takes one DATA; name further training sets after --extra", cmd.Name())
	}
	return nil
}

// crossValidation returns the options, for args that name the set under test and then any extra ones.
func (f *evalFlags) crossValidation(cmd *cobra.Command, args []string, bar *progress) (app.Training, error) {
	t := f.training(cmd, slices.Concat(args[:1], f.extra, args[1:]), bar)
	if cmd.Flags().Changed("fold-count") && t.Options.Split.Count < 2 {
		return t, badInput(errors.New("--fold-count must be at least 2"))
	}
	t.Options.Split.Seed = f.seed
	if *f.scheme != "auto" {
		t.Options.Split.Scheme = eval.Scheme(*f.scheme)
	}
	return t, nil
}

// addStudyOutputFlags serves the commands that run for long: their files come on top of what stdout gets.
func addStudyOutputFlags(cmd *cobra.Command) *outputFlags {
	f := addOutputFlags(cmd, "markdown", "html")
	f.keepsStdout = true
	cmd.Flags().Lookup("output").Usage = "also write the report to this .txt, .json, .md or .html `FILE` (repeatable)"
	return f
}
