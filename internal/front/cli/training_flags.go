package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"neuroflake/datasets"
	"neuroflake/eval"
	"neuroflake/features"
	"neuroflake/internal/base/textfile"
	"neuroflake/model"
)

// dataFlags says how labelled sets are loaded.
type dataFlags struct{ options datasets.Options }

func (f *dataFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.options.Families, "families", nil, "CSV `FILE` of project and family, which adds to the built-in families")
	cmd.Flags().StringVar(&f.options.FlakyList, "flaky-list", "", "`FILE` that lists the flaky tests of a DATA that is a checkout")
	_ = cmd.MarkFlagFilename("families")
	_ = cmd.MarkFlagFilename("flaky-list")
}

func (f *dataFlags) files() []string {
	return append([]string{f.options.FlakyList}, f.options.Families...)
}

func (f *dataFlags) load(cmd *cobra.Command, paths []string) ([]*datasets.Set, error) {
	sets, err := datasets.LoadAll(paths, f.options)
	for _, set := range sets {
		for _, warning := range set.Warnings {
			warn(cmd, "%s", warning)
		}
	}
	return sets, badInput(err)
}

// trainingFlags says how a model is trained, for train, eval and stress.
type trainingFlags struct {
	data                   dataFlags
	options                eval.Options
	model, preset, symbols *string
	library                string
	seed                   uint64
	encoder                *encoderFlags
}

func (f *trainingFlags) register(cmd *cobra.Command) {
	f.data.register(cmd)
	f.model = choiceFlag(cmd, "model", "the channels to train", "symbolic", "fused", "neural")
	f.preset = choiceFlag(cmd, "preset", "training settings", "default", "paper")
	f.symbols = choiceFlag(cmd, "symbols", "symbolic inputs", "preset", "all", "mined", "fixed")
	flags := cmd.Flags()
	flags.Uint64Var(&f.seed, "seed", 1, "seed of training, augmentation and dealt folds")
	flags.BoolVar(&f.options.Augment, "augment", false, "also train on perturbed copies (on with --preset paper)")
	flags.IntVar(&f.options.Negatives, "negatives", 0,
		fmt.Sprintf("sample this many rerun or unlabelled non-flaky tests a project; 0 is all (default all, or %d with an encoder)", datasets.DefaultNegatives))
	flags.Uint64Var(&f.options.SampleSeed, "sample-seed", datasets.DefaultSampleSeed, "seed of that sample")
	flags.StringVar(&f.library, "library", "", "`FILE` that adds to the table of library behaviour")
	_ = cmd.MarkFlagFilename("library")
	f.encoder = addEncoderChoiceFlags(cmd)
}

// open returns the options, and a function that releases their encoder.
func (f *trainingFlags) open(cmd *cobra.Command, bar *progress) (options eval.Options, release func(), err error) {
	options, release = f.options, func() {}
	options.Progress = bar.update
	if options.Negatives < 0 {
		return options, release, badInput(errors.New("--negatives cannot be below 0"))
	}
	if options.Config, err = f.config(); err != nil {
		return options, release, badInput(err)
	}
	if options.Features.Library, err = f.readLibrary(); err != nil {
		return options, release, badInput(err)
	}
	if !cmd.Flags().Changed("augment") {
		options.Augment = *f.preset == "paper"
	}
	if options.Config.Channels == model.Symbolic {
		return options, release, nil
	}
	if !cmd.Flags().Changed("negatives") {
		options.Negatives = datasets.DefaultNegatives
	}
	encoder, err := f.encoder.open(cmd, "")
	if err != nil {
		return options, release, err
	}
	options.Encoder = blamedEncoder{encoder}
	return options, func() { _ = encoder.Close() }, nil
}

func (f *trainingFlags) config() (model.Config, error) {
	config, err := model.Preset(*f.preset)
	config.Seed = f.seed
	config.Channels = map[string]model.Channels{"symbolic": model.Symbolic, "fused": model.Fused, "neural": model.Neural}[*f.model]
	if symbols, given := map[string]model.Symbols{"all": model.AllSymbols, "mined": model.MinedSymbols, "fixed": model.FixedSymbols}[*f.symbols]; given {
		config.Symbols = symbols
	}
	return config, err
}

func (f *trainingFlags) readLibrary() (*features.Library, error) {
	if f.library == "" {
		return nil, nil
	}
	text, err := textfile.Read(f.library, maxLibraryBytes)
	if err != nil {
		return nil, err
	}
	return features.ParseLibrary(f.library, text)
}

// blamedEncoder marks its failures as the tool's, so that dataError leaves them alone.
type blamedEncoder struct{ model.Encoder }

func (e blamedEncoder) Embed(ctx context.Context, test *features.Test) ([]float32, error) {
	embedding, err := e.Encoder.Embed(ctx, test)
	return embedding, withCode(exitToolFailed, err)
}

// dataError blames the data for a failure to train or evaluate, unless the run was interrupted.
func dataError(cmd *cobra.Command, err error) error {
	if cmd.Context().Err() != nil {
		return err
	}
	return badInput(err)
}

// warnOfProblems names the first few rows, files and listed tests that could not be used.
func warnOfProblems(cmd *cobra.Command, sets ...eval.SetSummary) {
	const shown = 5
	for _, set := range sets {
		problems := slices.Concat(set.NotFound, set.Skipped)
		for _, p := range problems[:min(shown, len(problems))] {
			warn(cmd, "%s: %s: %s", p.Project, p.Name, p.Reason)
		}
		if len(problems) > shown {
			warn(cmd, "%s: in all, %d listed tests were not found and %d rows or files were not analysed; --format json lists them",
				set.Name, len(set.NotFound), len(set.Skipped))
		}
	}
}
