package app

import (
	"cmp"
	"context"
	"errors"

	"neuroflake/internal/predict/encoder"
	"neuroflake/internal/predict/encoder/pytorch"
	"neuroflake/internal/tuning"
	"neuroflake/model"
)

// TuneChoice says whether and how the encoder is fine-tuned.
type TuneChoice struct {
	Enabled bool
	// Settings replace those of the preset, where they are not zero.
	Settings model.Tuning
	// Python names an interpreter that has PyTorch.
	Python string
	// Say is told of each epoch.
	Say func(message string)
}

func (t TuneChoice) applyTo(config model.Config) (model.Config, error) {
	if config.Channels == model.Symbolic {
		return config, errors.New("--tune trains the encoder, which a symbolic model does not have; use --model fused or neural")
	}
	config = config.Tuned()
	preset, given := &config.Tuning, t.Settings
	preset.Input, preset.Length = cmp.Or(given.Input, preset.Input), given.Length
	preset.Depth, preset.Layers, preset.Rank = given.Depth, given.Layers, cmp.Or(given.Rank, preset.Rank)
	preset.Epochs, preset.LearningRate = cmp.Or(given.Epochs, preset.Epochs), cmp.Or(given.LearningRate, preset.LearningRate)
	return config, nil
}

func (t Training) openTuner(ctx context.Context, base *encoder.Encoder) (model.Encoder, error) {
	tuner, err := encoder.NewTuner(ctx, base, encoder.TuneOptions{Python: t.Tune.Python, Install: t.Encoder.Pull, Say: t.Tune.Say, Progress: t.Options.Progress})
	if errors.Is(err, pytorch.ErrMissing) {
		err = BadInput(err)
	}
	return blamedTuner{blamedEncoder{base}, tuner}, err
}

// blamedTuner marks its failures as blamedEncoder does.
type blamedTuner struct {
	blamedEncoder
	tuner *encoder.Tuner
}

func (t blamedTuner) Tune(ctx context.Context, job tuning.Job) (*tuning.Result, error) {
	result, err := t.tuner.Tune(ctx, job)
	if err != nil && !errors.As(err, &encoder.InputError{}) {
		err = encoderError{err}
	}
	return result, err
}
