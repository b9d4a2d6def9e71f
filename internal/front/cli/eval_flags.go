package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"neuroflake/datasets"
	"neuroflake/eval"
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
	f.scheme = choiceFlag(cmd, "folds", "how to split DATA", "auto", string(eval.Published), string(eval.RoundRobin), string(eval.ByClass))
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

// open loads the sets, of which args names the one under test and then any extra ones.
func (f *evalFlags) open(cmd *cobra.Command, args []string, bar *progress) (data *datasets.Set, extra []*datasets.Set, options eval.Options, release func(), err error) {
	if cmd.Flags().Changed("fold-count") && f.options.Split.Count < 2 {
		return nil, nil, options, nil, badInput(errors.New("--fold-count must be at least 2"))
	}
	if options, release, err = f.trainingFlags.open(cmd, bar); err != nil {
		return nil, nil, options, nil, err
	}
	if options.Split.Seed = f.seed; *f.scheme != "auto" {
		options.Split.Scheme = eval.Scheme(*f.scheme)
	}
	sets, err := f.data.load(cmd, slices.Concat(args[:1], f.extra, args[1:]))
	if err != nil {
		release()
		return nil, nil, options, nil, err
	}
	return sets[0], sets[1:], options, release, nil
}
