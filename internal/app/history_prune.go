package app

import (
	"context"
	"errors"
	"time"

	"neuroflake/internal/track/history"
)

// HistoryPruneResult says what was pruned, or would be.
type HistoryPruneResult struct {
	Schema int `json:"schema"`
	history.Pruned
	// Before is the first day that is kept.
	Before string `json:"before"`
	DryRun bool   `json:"dry_run"`
}

// HistoryPrune replaces the results from before the source's retention by their daily totals.
func HistoryPrune(ctx context.Context, source HistorySource, dryRun bool) (*HistoryPruneResult, error) {
	if source.RetentionDays == 0 {
		return nil, BadInput(errors.New("say how long to keep results, as in --retention 90d"))
	}
	how := history.Pruning{Before: source.firstDayKept(), DryRun: dryRun, Shrink: true}
	result := &HistoryPruneResult{Schema: 1, Before: history.DateOf(how.Before), DryRun: dryRun}
	prune := whole(func(store history.Store) (err error) {
		result.Pruned, err = store.Prune(ctx, how)
		return err
	})
	if dryRun {
		return result, source.read(ctx, ".", prune)
	}
	p, err := source.place(".")
	if err != nil {
		return nil, err
	}
	// A mistyped name must not become a new history.
	if err := source.use(ctx, p, p.open, func(history.JobStore) error { return nil }); err != nil {
		return nil, err
	}
	return result, source.write(ctx, p, prune)
}

// firstDayKept starts at midnight in UTC, so that days are pruned whole, and only one run a day has work to do.
func (s HistorySource) firstDayKept() time.Time {
	return time.Now().UTC().Truncate(24*time.Hour).AddDate(0, 0, -s.RetentionDays)
}

// retain applies the retention after a write. The results are stored by then, so a failure is only a warning.
func (s HistorySource) retain(ctx context.Context, written history.JobStore) {
	if store, isWhole := written.(history.Store); isWhole && s.RetentionDays > 0 {
		if _, err := store.Prune(ctx, history.Pruning{Before: s.firstDayKept()}); err != nil {
			s.Warn.Printf("old results were not pruned: %v", err)
		}
	}
}
