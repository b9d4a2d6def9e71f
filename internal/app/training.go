package app

import (
	"context"
	"errors"
	"slices"

	"neuroflake/datasets"
	"neuroflake/eval"
	"neuroflake/features"
	"neuroflake/internal/tuning"
	"neuroflake/model"
)

// Training says on which data and how a model is trained, for train, eval and stress.
type Training struct {
	// Data names the labelled sets. The first is the one under test, and the rest only add to training.
	Data    []string
	Loading datasets.Options
	// Options get their Config, Encoder and library from the fields below.
	Options eval.Options
	// Model is "symbolic", "fused" or "neural", and Symbols is "preset", "all", "mined" or "fixed".
	Model, Preset, Symbols string
	Seed                   uint64
	// Augment and Negatives are nil to follow the preset and the model.
	Augment   *bool
	Negatives *int
	// Library is a file that adds to the table of library behaviour.
	Library       string
	Encoder       EncoderOptions
	EncoderChoice EncoderChoice
	Tune          TuneChoice
	Warn          Warn
}

var (
	channelsByName = map[string]model.Channels{"symbolic": model.Symbolic, "fused": model.Fused, "neural": model.Neural}
	symbolsByName  = map[string]model.Symbols{"all": model.AllSymbols, "mined": model.MinedSymbols, "fixed": model.FixedSymbols}
)

// openTraining is a Training with its sets loaded and its encoder open.
type openTraining struct {
	data    *datasets.Set
	extra   []*datasets.Set
	options eval.Options
	close   func()
}

func (t Training) open(ctx context.Context) (*openTraining, error) {
	options, err := t.evalOptions()
	if err != nil {
		return nil, BadInput(err)
	}
	opened := &openTraining{options: options, close: func() {}}
	if options.Config.Channels != model.Symbolic {
		encoder, err := t.Encoder.openSpec(ctx, t.Encoder.specOf(t.EncoderChoice))
		if err != nil {
			return nil, err
		}
		opened.options.Encoder, opened.close = blamedEncoder{encoder}, func() { _ = encoder.Close() }
		if t.Tune.Enabled {
			if opened.options.Encoder, err = t.openTuner(ctx, encoder); err != nil {
				opened.close()
				return nil, err
			}
		}
	}
	sets, err := loadSets(t.Data, t.Loading, t.Warn)
	if err != nil {
		opened.close()
		return nil, err
	}
	opened.data, opened.extra = sets[0], sets[1:]
	return opened, nil
}

func (t Training) evalOptions() (options eval.Options, err error) {
	options = t.Options
	switch {
	case t.Negatives != nil && *t.Negatives < 0:
		return options, errors.New("--negatives cannot be below 0")
	case t.Negatives != nil:
		options.Negatives = *t.Negatives
	case channelsByName[t.Model] != model.Symbolic && t.Preset != "light":
		options.Negatives = datasets.DefaultNegatives
	}
	options.Augment = t.Preset == "paper"
	if t.Augment != nil {
		options.Augment = *t.Augment
	}
	if options.Config, err = model.Preset(t.Preset); err != nil {
		return options, err
	}
	options.Config.Seed, options.Config.Channels = t.Seed, channelsByName[t.Model]
	if t.Tune.Enabled {
		if options.Config, err = t.Tune.applyTo(options.Config); err != nil {
			return options, err
		}
	}
	if symbols, given := symbolsByName[t.Symbols]; given {
		options.Config.Symbols = symbols
	}
	options.Features.Library, _, err = readLibrary(t.Library)
	return options, err
}

// inputs lists the files that the sets are read from.
func (t Training) inputs() []string {
	files := append([]string{t.Loading.FlakyList}, t.Loading.Families...)
	for _, path := range t.Data {
		files = append(files, datasets.Files(path)...)
	}
	return files
}

func loadSets(paths []string, options datasets.Options, warn Warn) ([]*datasets.Set, error) {
	sets, err := datasets.LoadAll(paths, options)
	for _, set := range sets {
		for _, warning := range set.Warnings {
			warn.Printf("%s", warning)
		}
	}
	return sets, BadInput(err)
}

// blamedEncoder marks its failures, so that blameData leaves them alone.
type blamedEncoder struct{ model.Encoder }

type encoderError struct{ error }

func (e encoderError) Unwrap() error { return e.error }

func (e blamedEncoder) Embed(ctx context.Context, test *features.Test) ([]float32, error) {
	embedding, err := e.Encoder.Embed(ctx, test)
	if err != nil {
		return nil, encoderError{err}
	}
	return embedding, nil
}

// Adapt serves tuned models. The encoders of this package all take adapters.
func (e blamedEncoder) Adapt(adapters *tuning.Adapters) tuning.Encoder {
	return blamedEncoder{e.Encoder.(tuning.Adaptable).Adapt(adapters)}
}

// blameData takes a failure to train or evaluate for bad input, unless the run was interrupted or the encoder failed.
func blameData(ctx context.Context, err error) error {
	if ctx.Err() != nil || errors.As(err, new(encoderError)) {
		return err
	}
	return BadInput(err)
}

// problemsShown is how many problems of a kind get a warning each: a judgement of what fits above a report.
const problemsShown = 5

// WarnOfProblems names the first few rows, files and listed tests of each set that could not be used.
func WarnOfProblems(warn Warn, sets ...eval.SetSummary) {
	for _, set := range sets {
		problems := slices.Concat(set.NotFound, set.Skipped)
		for _, p := range problems[:min(problemsShown, len(problems))] {
			warn.Printf("%s: %s: %s", p.Project, p.Name, p.Reason)
		}
		if len(problems) > problemsShown {
			warn.Printf("%s: in all, %d listed tests were not found and %d rows or files were not analysed; --format json lists them",
				set.Name, len(set.NotFound), len(set.Skipped))
		}
	}
}
