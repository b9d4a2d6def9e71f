package app

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"path/filepath"

	"neuroflake/internal/lang/languages"
	"neuroflake/internal/project/checkout"
	"neuroflake/internal/track/history"
)

// HistoryLabelsOptions says how recorded results become labels.
type HistoryLabelsOptions struct {
	History HistorySource
	// Project is the project's name in the labels, or empty for its folder's.
	Project string
	// MinPasses is how many passes without a failure label a test as non-flaky.
	MinPasses int
	Warn      Warn
}

// HistoryLabels returns the labels one by one, since each carries a source file. No label at all is an error.
func HistoryLabels(ctx context.Context, o HistoryLabelsOptions) (iter.Seq2[history.Label, error], error) {
	project, err := checkout.Open(ctx, ".")
	if err != nil {
		return nil, err
	}
	var records []*history.Record
	err = o.History.read(ctx, ".", func(store history.JobStore) (err error) {
		records, err = store.Load(ctx, history.Filter{})
		return err
	})
	if err != nil {
		return nil, err
	}
	labeller := &history.Labeller{Project: project, Name: cmp.Or(o.Project, filepath.Base(project.Root)), MinPasses: o.MinPasses,
		Omit: func(id, reason string) { o.Warn.Printf("no label for %s: %s", id, reason) }}
	return func(yield func(history.Label, error) bool) {
		none := BadInput(fmt.Errorf("the history confirms no %s test as flaky or stable yet", languages.Layouts().Names()))
		for label := range labeller.Labels(ctx, records) {
			none = nil
			if !yield(label, nil) {
				return
			}
		}
		if err := cmp.Or(ctx.Err(), none); err != nil {
			yield(history.Label{}, err)
		}
	}, nil
}
