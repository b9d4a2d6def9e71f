package app

import (
	"context"
	"errors"

	"neuroflake/eval"
)

// EvalOptions are the options of Eval.
type EvalOptions struct {
	Training
	// Outputs are the files to which the caller will write the result.
	Outputs []string
}

// Eval cross-validates a model, and reports every protocol that the labels support.
func Eval(ctx context.Context, options EvalOptions) (*eval.Report, error) {
	if options.Options.Repeats < 1 {
		return nil, BadInput(errors.New("--repeats must be at least 1"))
	}
	if err := CheckOutputs(options.Outputs, options.inputs()); err != nil {
		return nil, err
	}
	training, err := options.open(ctx)
	if err != nil {
		return nil, err
	}
	defer training.close()
	report, err := eval.Run(ctx, training.data, training.extra, training.options)
	return report, blameData(ctx, err)
}
