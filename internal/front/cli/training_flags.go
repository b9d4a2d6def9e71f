package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"neuroflake/datasets"
	"neuroflake/eval"
	"neuroflake/internal/app"
)

// dataFlags says how labelled sets are loaded.
type dataFlags struct{ options datasets.Options }

func (f *dataFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.options.Families, "families", nil, "CSV `FILE` of project and family, which adds to the built-in families")
	cmd.Flags().StringVar(&f.options.FlakyList, "flaky-list", "", "`FILE` that lists the flaky tests of a DATA that is a checkout")
	_ = cmd.MarkFlagFilename("families")
	_ = cmd.MarkFlagFilename("flaky-list")
}

// trainingFlags says how a model is trained, for train, eval and stress.
type trainingFlags struct {
	data                   dataFlags
	options                eval.Options
	model, preset, symbols *string
	library                string
	seed                   uint64
	encoder                *encoderFlags
	tune                   *tuneFlags
}

func (f *trainingFlags) register(cmd *cobra.Command) {
	f.data.register(cmd)
	f.model = choiceFlag(cmd, "model", "the channels to train", "symbolic", "fused", "neural")
	f.preset = choiceFlag(cmd, "preset", "training settings", "default", "paper", "light")
	f.symbols = choiceFlag(cmd, "symbols", "symbolic inputs", "preset", "all", "mined", "fixed")
	flags := cmd.Flags()
	flags.Uint64Var(&f.seed, "seed", 1, "seed of training, augmentation and dealt folds")
	flags.BoolVar(&f.options.Augment, "augment", false, "also train on perturbed copies (on with --preset paper)")
	flags.IntVar(&f.options.Negatives, "negatives", 0,
		fmt.Sprintf("sample this many rerun or unlabelled non-flaky tests a project; 0 is all (default all, or %d with an encoder)", datasets.DefaultNegatives))
	flags.Uint64Var(&f.options.SampleSeed, "sample-seed", datasets.DefaultSampleSeed, "seed of that sample")
	flags.StringVar(&f.library, "library", "", "`FILE` that adds to the table of library behaviour")
	_ = cmd.MarkFlagFilename("library")
	addEncodingFlag(cmd, &f.options.Encoding)
	f.encoder = addEncoderChoiceFlags(cmd)
	f.tune = addTuneFlags(cmd)
}

// training returns the options for the labelled sets in data.
func (f *trainingFlags) training(cmd *cobra.Command, data []string, bar *progress) app.Training {
	t := app.Training{Data: data, Loading: f.data.options, Options: f.options, Model: *f.model, Preset: *f.preset, Symbols: *f.symbols,
		Seed: f.seed, Library: f.library, Encoder: f.encoder.options(cmd), EncoderChoice: f.encoder.choice(), Warn: bar.warnings(cmd)}
	t.Options.Progress = bar.update
	f.tune.applyTo(&t, cmd, bar)
	if cmd.Flags().Changed("augment") {
		t.Augment = &f.options.Augment
	}
	if cmd.Flags().Changed("negatives") {
		t.Negatives = &f.options.Negatives
	}
	return t
}
