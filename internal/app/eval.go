package app

import (
	"cmp"
	"context"
	"errors"

	"neuroflake/datasets"
	"neuroflake/eval"
)

// EvalOptions are the options of Eval.
type EvalOptions struct {
	Training
	// Against is a model to score on the same tests: one of BuiltInModels, or a file made by train.
	Against string
	// NoTraining scores only that model, or else the symbolic one.
	NoTraining bool
	// Outputs are the files to which the caller will write the result.
	Outputs []string
}

// Eval cross-validates a model, scores an existing one, or both, and reports every protocol that the labels support.
func Eval(ctx context.Context, options EvalOptions) (*eval.Report, error) {
	if options.Options.Repeats < 1 {
		return nil, BadInput(errors.New("--repeats must be at least 1"))
	}
	if err := CheckOutputs(options.Outputs, append(options.inputs(), options.Against)); err != nil {
		return nil, err
	}
	if options.Against != "" || options.NoTraining {
		existing, closeEncoder, err := options.openExisting(ctx)
		if err != nil {
			return nil, err
		}
		defer closeEncoder()
		options.Options.Against = existing
		if sample := datasets.DefaultNegatives; existing.Encoder != nil && options.Negatives == nil {
			options.Negatives = &sample
		}
	}
	training, err := options.open(ctx)
	if err != nil {
		return nil, err
	}
	defer training.close()
	var report *eval.Report
	if options.NoTraining {
		report, err = eval.Assess(ctx, training.data, *options.Options.Against, training.options)
	} else {
		report, err = eval.Run(ctx, training.data, training.extra, training.options)
	}
	return report, blameData(ctx, err)
}

func (o EvalOptions) openExisting(ctx context.Context) (existing *eval.Existing, closeEncoder func(), err error) {
	loaded, err := loadModel(cmp.Or(o.Against, SymbolicModel))
	if err != nil {
		return nil, nil, BadInput(err)
	}
	name := loaded.Info().Encoder
	if name == "" {
		return &eval.Existing{Model: loaded}, func() {}, nil
	}
	encoder, err := o.Encoder.open(ctx, name)
	if err != nil {
		return nil, nil, err
	}
	return &eval.Existing{Model: loaded, Encoder: blamedEncoder{encoder}}, func() { _ = encoder.Close() }, nil
}
