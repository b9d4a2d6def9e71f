package eval

import (
	"context"
	"fmt"
	"slices"

	"neuroflake/datasets"
	"neuroflake/internal/base/parallel"
	"neuroflake/model"
)

// Existing is a model that was trained earlier.
type Existing struct {
	Model   *model.Model
	Encoder model.Encoder // Nil for a symbolic model.
}

// ExistingFigures holds the figures of an Existing model on the rows of a run.
type ExistingFigures struct {
	Name     string `json:"name"`
	Checksum string `json:"checksum"`
	// TrainedOnData says that the model records this very set among its sources, which flatters it.
	TrainedOnData bool `json:"trained_on_data"`
	Figures
}

// Assess scores an existing model on data, and trains nothing. Of options, only those about analysis and sampling count.
func Assess(ctx context.Context, data *datasets.Set, existing Existing, options Options) (*Report, error) {
	options.Augment = false
	corpus, err := Prepare(ctx, data, nil, options)
	if err != nil {
		return nil, err
	}
	predictions, err := corpus.predictWith(ctx, existing, corpus.data)
	if err != nil {
		return nil, err
	}
	info, figures := existing.Model.Info(), corpus.describeExisting(existing, predictions)
	report := &Report{
		Schema: 1, Validation: "existing", Data: corpus.Sets[0], Extra: []SetSummary{}, Folds: []FoldSummary{},
		Settings: Settings{Config: info.Config, Encoder: info.Encoder, Raw: options.Features.Raw, SkipCallees: options.Features.SkipCallees,
			Negatives: options.Negatives, SampleSeed: options.SampleSeed},
		Figures: figures.Figures, Existing: &figures, Rules: rulePrecisions(predictions), Predictions: [][]Prediction{predictions},
	}
	if len(report.Headline()) == 0 {
		return nil, fmt.Errorf("%s: %w", data.Name, errNoProtocol)
	}
	report.Notes = notes(report)
	return report, nil
}

func (c *Corpus) predictWith(ctx context.Context, existing Existing, samples []*Sample) ([]Prediction, error) {
	predictions, done := make([]Prediction, len(samples)), c.options.counter("predicting", len(samples))
	return predictions, parallel.Try(ctx, len(samples), func(i int) (err error) {
		predictions[i], err = existing.predict(ctx, Prediction{Sample: samples[i]}, samples[i].Test)
		done()
		return err
	})
}

func (c *Corpus) describeExisting(existing Existing, predictions []Prediction) ExistingFigures {
	info := existing.Model.Info()
	return ExistingFigures{Name: info.Name, Checksum: info.Checksum, Figures: Score(predictions),
		TrainedOnData: slices.ContainsFunc(info.Sources, func(s model.Source) bool { return s.SHA256 == c.Sets[0].SHA256 })}
}

// compareExisting scores the existing model on exactly the rows, and in the groups, of the first run.
func (s study) compareExisting(ctx context.Context) error {
	existing, own := s.first.options.Against, s.first.predictions
	if existing == nil {
		return nil
	}
	samples := make([]*Sample, len(own))
	for i := range own {
		samples[i] = own[i].Sample
	}
	predictions, err := s.first.corpus.predictWith(ctx, *existing, samples)
	if err != nil {
		return err
	}
	for i := range own {
		predictions[i].Outer = own[i].Outer
	}
	figures := s.first.corpus.describeExisting(*existing, predictions)
	s.report.Existing = &figures
	return nil
}
