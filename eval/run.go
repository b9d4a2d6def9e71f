package eval

import (
	"context"
	"errors"
	"fmt"

	"neuroflake/datasets"
)

// Run cross-validates a model on data, training also on the extra sets, and applies every protocol that data supports.
func Run(ctx context.Context, data *datasets.Set, extra []*datasets.Set, options Options) (*Report, error) {
	if options.Stress && data.Kind == datasets.Checkouts {
		return nil, fmt.Errorf("%s: the tests of whole checkouts cannot be perturbed", data.Name)
	}
	run, err := prepareAndValidate(ctx, data, extra, options)
	if err != nil {
		return nil, err
	}
	report := run.report()
	if len(report.Headline()) == 0 {
		return nil, fmt.Errorf("%s: %w", data.Name, errNoProtocol)
	}
	study := study{data, extra, run, report}
	for _, part := range []func(context.Context) error{study.checkLeaks, study.compareExisting, study.repeat, study.compareCallees, study.stress, study.ablate} {
		if err := part(ctx); err != nil {
			return nil, err
		}
	}
	report.Notes = notes(report)
	return report, nil
}

func prepareAndValidate(ctx context.Context, data *datasets.Set, extra []*datasets.Set, options Options) (*crossRun, error) {
	corpus, err := Prepare(ctx, data, extra, options)
	if err != nil {
		return nil, err
	}
	return corpus.crossValidate(ctx, options)
}

var errNoProtocol = errors.New("its labels support no protocol: that takes tests with causes, " +
	"or flaky and non-flaky tests, or a checkout with at least 5 listed tests that were found")

func (r *crossRun) report() *Report {
	report := &Report{
		Schema: 1, Validation: "out-of-fold", Data: r.corpus.Sets[0], Extra: r.corpus.Sets[1:],
		Settings: r.settings(), Folds: r.foldSummaries(), Figures: Score(r.predictions),
		ByOuterFold: r.outerFigures(), Rules: rulePrecisions(r.predictions), MinedTokens: r.minedTokens(), Predictions: [][]Prediction{r.predictions},
	}
	if r.options.Split.Inner {
		report.Validation = "inner"
	}
	return report
}

// study adds further measurements to the report of a first run.
type study struct {
	data   *datasets.Set
	extra  []*datasets.Set
	first  *crossRun
	report *Report
}

func (s study) checkLeaks(ctx context.Context) (err error) {
	if !s.first.options.Split.Inner {
		s.report.Leaks, err = s.first.corpus.CheckLeaks(ctx)
	}
	return err
}

func (s study) repeat(ctx context.Context) error {
	options, headlines := s.first.options, [][]Measure{s.report.Headline()}
	for range options.Repeats - 1 {
		options.Split.Seed++
		options.Config.Seed++
		// Copies are drawn anew, so that each repeat equals a single run on its seed.
		reseeded := *s.first.corpus
		reseeded.options = options
		corpus, err := reseeded.augmented(ctx, options.Augment)
		if err != nil {
			return err
		}
		run, err := corpus.crossValidate(ctx, options)
		if err != nil {
			return err
		}
		headlines = append(headlines, Score(run.predictions).Headline())
		s.report.Predictions = append(s.report.Predictions, run.predictions)
	}
	s.report.Repeats = spreads(headlines)
	return nil
}

func (s study) stress(ctx context.Context) error {
	if !s.first.options.Stress {
		return nil
	}
	// An encoder would need hours for every form of every non-flaky row.
	stressed, err := s.first.stressWith(ctx, StressOptions{Seed: s.first.options.Config.Seed, FlakyOnly: s.first.options.Encoder != nil})
	if err == nil {
		s.report.Perturbations = stressed.Perturbations
	}
	return err
}

// Comparison holds the ranking of the same model, on the same folds, without the code under test.
type Comparison struct {
	Ranking *Ranking `json:"ranking"`
	// AUCGain is what that code adds to the mean AUC. Its interval pairs the two runs by project.
	AUCGain         float64   `json:"auc_gain"`
	AUCGainInterval *Interval `json:"auc_gain_interval,omitempty"`
}

func (s study) compareCallees(ctx context.Context) error {
	options, with := s.first.options, s.report.Ranking
	if !options.CompareCallees || options.Features.SkipCallees || s.data.Kind != datasets.Checkouts || with == nil {
		return nil
	}
	options.Features.SkipCallees = true
	run, err := prepareAndValidate(ctx, s.data, s.extra, options)
	if err != nil {
		return err
	}
	ranked := keep(run.predictions, Prediction.ranked)
	without := rankingFigures(ranked)
	if without == nil || len(without.Projects) != len(with.Projects) {
		return fmt.Errorf("%s changed while it was being evaluated", s.data.Name)
	}
	gains := make([]float64, len(with.Projects))
	for i := range gains {
		gains[i] = with.Projects[i].AUC - without.Projects[i].AUC
	}
	s.report.WithoutCallees = &Comparison{without, with.MeanAUC - without.MeanAUC, meanInterval(rankedProjects(ranked), gains)}
	return nil
}
