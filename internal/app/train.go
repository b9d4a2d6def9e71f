package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"neuroflake/eval"
	"neuroflake/internal/render/modelreport"
)

// TrainOptions are the options of Train.
type TrainOptions struct {
	Training
	// Out is the model file to write, and Name what reports will call the model.
	Out, Name string
}

// TrainResult says what was trained, and on what.
type TrainResult = modelreport.Trained

// Train trains a model and saves it.
func Train(ctx context.Context, options TrainOptions) (*TrainResult, error) {
	if options.Out == "" {
		return nil, BadInput(errors.New("--output needs the name of a file"))
	}
	if err := CheckOutputs([]string{options.Out}, options.inputs()); err != nil {
		return nil, err
	}
	training, err := options.open(ctx)
	if err != nil {
		return nil, err
	}
	defer training.close()
	corpus, err := eval.Prepare(ctx, training.data, training.extra, training.options)
	if err != nil {
		return nil, blameData(ctx, err)
	}
	WarnOfProblems(options.Warn, corpus.Sets...)
	trained, err := corpus.Train(ctx, cmp.Or(options.Name, "custom-"+options.Model))
	if err != nil {
		return nil, blameData(ctx, fmt.Errorf("training on %s: %w", strings.Join(options.Data, ", "), err))
	}
	if err := trained.Save(options.Out); err != nil {
		return nil, err
	}
	return &TrainResult{Schema: 1, Out: options.Out, Model: trained.Info(), Data: corpus.Sets,
		Negatives: training.options.Negatives, SampleSeed: training.options.SampleSeed, Augment: training.options.Augment}, nil
}
