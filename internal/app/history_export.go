package app

import (
	"context"
	"io"
	"iter"

	"neuroflake/internal/track/history"
)

// HistoryExportResult streams a history, which stays open until Close.
type HistoryExportResult struct {
	Reports iter.Seq2[*history.Report, error]
	io.Closer
}

// HistoryExport opens a history to read all of its reports.
func HistoryExport(ctx context.Context, source HistorySource) (*HistoryExportResult, error) {
	store, err := source.open(ctx, ".")
	if err != nil {
		return nil, err
	}
	reports := func(yield func(*history.Report, error) bool) {
		for report, err := range store.Reports(ctx) {
			if !yield(report, historyError(err)) {
				return
			}
		}
	}
	return &HistoryExportResult{reports, store}, nil
}
