package eval

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"neuroflake/features"
	"neuroflake/internal/base/parallel"
	"neuroflake/model"
)

// crossRun is one cross-validation: a model for each fold, and its predictions for the held-out rows.
type crossRun struct {
	corpus      *Corpus
	options     Options
	folds       []Fold
	models      []*model.Model // By position in folds.
	predictions []Prediction   // By outer fold, then by row.
}

func (c *Corpus) crossValidate(ctx context.Context, options Options) (*crossRun, error) {
	folds, err := c.Folds(options.Split)
	if err != nil {
		return nil, err
	}
	run := &crossRun{corpus: c, options: options, folds: folds}
	if err := run.trainFolds(ctx); err != nil {
		return nil, err
	}
	for _, fold := range folds {
		for _, s := range fold.Test {
			run.predictions = append(run.predictions, Prediction{Sample: s, Fold: fold.Number, Outer: fold.Outer})
		}
	}
	slices.SortStableFunc(run.predictions, func(a, b Prediction) int {
		if a.Outer != b.Outer {
			return a.Outer - b.Outer
		}
		return a.Number - b.Number
	})
	done := options.counter("predicting", len(run.predictions))
	return run, parallel.Try(ctx, len(run.predictions), func(i int) (err error) {
		run.predictions[i], err = run.predict(ctx, run.predictions[i], run.predictions[i].Test)
		done()
		return err
	})
}

// trainFolds trains one model for each distinct training side.
func (r *crossRun) trainFolds(ctx context.Context) error {
	var firsts []Fold
	place := map[*trainingSide]int{}
	for _, fold := range r.folds {
		if _, seen := place[fold.side]; !seen {
			place[fold.side], firsts = len(firsts), append(firsts, fold)
		}
	}
	models, failures := make([]*model.Model, len(firsts)), make([]error, len(firsts))
	encoder, done := r.corpus.rememberingEncoder(r.options), r.options.counter("training", len(firsts))
	err := parallel.Try(ctx, len(firsts), func(i int) error {
		models[i], failures[i] = firsts[i].side.train(ctx, fmt.Sprintf("fold-%d", firsts[i].Number), r.options.Config, encoder)
		done()
		return failures[i]
	})
	if i := slices.IndexFunc(failures, func(err error) bool { return err != nil }); i >= 0 {
		return fmt.Errorf("%s: training without fold %d and its relatives: %w", r.corpus.Sets[0].Name, firsts[i].Number, failures[i])
	}
	for _, fold := range r.folds {
		r.models = append(r.models, models[place[fold.side]])
	}
	return err
}

// predict scores a test with the model of the fold that held p out.
func (r *crossRun) predict(ctx context.Context, p Prediction, test *features.Test) (Prediction, error) {
	fold := slices.IndexFunc(r.folds, func(f Fold) bool { return f.Number == p.Fold && f.Outer == p.Outer })
	return Existing{r.models[fold], r.options.Encoder}.predict(ctx, p, test)
}

func (e Existing) predict(ctx context.Context, p Prediction, test *features.Test) (Prediction, error) {
	result, err := e.Model.Predict(ctx, test, e.Encoder)
	if err != nil {
		return p, fmt.Errorf("%s: row %d: %w", p.set.Name, p.Number, err)
	}
	p.Risk, p.Class, p.Cause = result.Risk, result.Class, result.Cause
	return p, nil
}

// memoEncoder embeds a test once, though several folds ask for it at the same time.
type memoEncoder struct {
	model.Encoder
	embeddings sync.Map // From *features.Test to func() ([]float32, error).
	done       func()
}

func (c *Corpus) rememberingEncoder(options Options) model.Encoder {
	// A tuned encoder's vectors differ from fold to fold.
	if options.Encoder == nil || options.Config.Tuning != (model.Tuning{}) {
		return options.Encoder
	}
	return &memoEncoder{Encoder: options.Encoder, done: options.counter("embedding", len(c.data)+len(c.extra)+len(c.copies))}
}

func (m *memoEncoder) Embed(ctx context.Context, test *features.Test) ([]float32, error) {
	embed, _ := m.embeddings.LoadOrStore(test, sync.OnceValues(func() ([]float32, error) {
		defer m.done()
		return m.Encoder.Embed(ctx, test)
	}))
	return embed.(func() ([]float32, error))()
}
