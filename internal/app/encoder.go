package app

import (
	"context"
	"errors"

	"neuroflake/internal/predict/encoder"
)

// EncoderOptions say where the encoder's files are and how it runs.
type EncoderOptions struct {
	encoder.Settings
	// Pull first installs what is missing, and tells Downloads how that goes.
	Pull      bool
	Downloads Downloads
}

// Downloads follows the installation of an encoder. Any of its functions may be nil.
type Downloads struct {
	Step     func(message string)
	Progress func(file string, done, total int64)
	Finished func()
}

// EncoderChoice is the encoder for which a new head is trained.
type EncoderChoice struct {
	// Name is the encoder's name on the hub. Without one, it is GraphCodeBERT or else a known encoder that is installed.
	Name      string
	Precision encoder.Precision
	// DataFlow is "on", "off", or "auto" for on if the encoder was pretrained with data flow.
	DataFlow string
}

// open returns the encoder that a trained head names.
func (o EncoderOptions) open(ctx context.Context, name string) (*encoder.Encoder, error) {
	spec, err := encoder.ParseSpec(name)
	if err != nil {
		return nil, BadInput(err)
	}
	return o.openSpec(ctx, spec)
}

// openSpec checks that an encoder's parts are installed, and loads nothing.
func (o EncoderOptions) openSpec(ctx context.Context, spec encoder.Spec) (opened *encoder.Encoder, err error) {
	if o.Pull {
		if spec, err = o.install(ctx, spec, encoder.PullOptions{}); err != nil {
			return nil, err
		}
	}
	if opened, err = encoder.Open(o.Settings, spec); err != nil {
		return nil, BadInput(err)
	}
	if o.CUDA && spec.Precision == encoder.Int8 {
		Warn(o.Warn).Printf("CUDA has no int8 layers, so they run on the CPU; for a GPU, train a head with --precision fp32")
	}
	return opened, nil
}

func (o EncoderOptions) specOf(choice EncoderChoice) encoder.Spec {
	name := choice.Name
	if name == "" {
		name = encoder.DefaultModel(o.Settings)
		if name != encoder.GraphCodeBERT {
			Warn(o.Warn).Printf("%s is not installed, so the encoder is %s; choose with --encoder", encoder.GraphCodeBERT, name)
		}
	}
	dataFlow := choice.DataFlow == "on" || choice.DataFlow == "auto" && encoder.KnowsDataFlow(name)
	return encoder.Spec{Model: name, Precision: choice.Precision, DataFlow: dataFlow}
}

func (o EncoderOptions) install(ctx context.Context, spec encoder.Spec, options encoder.PullOptions) (encoder.Spec, error) {
	if o.Downloads.Finished != nil {
		defer o.Downloads.Finished()
	}
	options.Say, options.Progress = o.Downloads.Step, o.Downloads.Progress
	spec, err := encoder.Pull(ctx, o.Settings, spec, options)
	if errors.As(err, &encoder.InputError{}) {
		err = BadInput(err)
	}
	return spec, err
}
