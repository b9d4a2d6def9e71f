package app

import (
	"context"
	"errors"
	"os"

	"neuroflake/internal/track/history"
)

// HistoryMergeOptions names histories to add to another.
type HistoryMergeOptions struct {
	History HistorySource
	Sources []string
}

// HistoryMergeResult counts the sources' reports.
type HistoryMergeResult struct {
	Schema int `json:"schema"`
	history.Merged
	// Failures holds an error for each source that was not merged. Nothing of such a source is stored.
	Failures error `json:"-"`
}

// HistoryMerge copies the reports of other histories that this one lacks.
func HistoryMerge(ctx context.Context, o HistoryMergeOptions) (*HistoryMergeResult, error) {
	result := &HistoryMergeResult{Schema: 1}
	err := o.History.write(ctx, ".", func(target history.Store) error {
		for _, location := range o.Sources {
			err := HistorySource{Location: location}.read(ctx, ".", func(source history.Store) error {
				merged, err := mergeHistory(ctx, target, source, o.History.isAt(location))
				result.Add(merged)
				return err
			})
			result.Failures = errors.Join(result.Failures, err)
		}
		return nil
	})
	return result, err
}

func mergeHistory(ctx context.Context, target, source history.Store, same bool) (history.Merged, error) {
	if !same {
		return target.Import(ctx, source.Reports(ctx))
	}
	// A pattern such as *.db takes in the target too.
	var merged history.Merged
	for _, err := range source.Reports(ctx) {
		if err != nil {
			return merged, err
		}
		merged.Duplicates++
	}
	return merged, nil
}

// isAt reports whether path leads to the history of the working folder's project.
func (s HistorySource) isAt(path string) bool {
	own, ownErr := os.Stat(s.Path("."))
	other, otherErr := os.Stat(path)
	return ownErr == nil && otherErr == nil && os.SameFile(own, other)
}
