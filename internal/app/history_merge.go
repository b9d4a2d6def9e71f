package app

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"strings"

	"neuroflake/internal/track/history"
	"neuroflake/internal/track/history/bundle"
)

// HistoryMergeOptions names histories to add to another.
type HistoryMergeOptions struct {
	History HistorySource
	// Sources are histories, or the files of a spool.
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
	p, err := o.History.place(".")
	if err != nil {
		return nil, err
	}
	result := &HistoryMergeResult{Schema: 1}
	err = o.History.write(ctx, p, func(target history.JobStore) error {
		for _, location := range o.Sources {
			err := readWhole(ctx, HistorySource{Location: location, Warn: o.History.Warn}, func(reports history.Reports) error {
				merged, err := mergeHistory(ctx, target, reports, p.isAt(location))
				result.Add(merged)
				return err
			})
			result.Failures = errors.Join(result.Failures, err)
		}
		return nil
	})
	return result, err
}

// HistoryCopy adds all that one history holds to another, which it makes only once the first has opened.
func HistoryCopy(ctx context.Context, from, to HistorySource) (*HistoryMergeResult, error) {
	p, err := to.place(".")
	if err != nil {
		return nil, err
	}
	if p.isAt(from.Location) {
		return nil, BadInput(errors.New("both are the same history"))
	}
	result := &HistoryMergeResult{Schema: 1}
	return result, readWhole(ctx, from, func(reports history.Reports) error {
		return to.write(ctx, p, whole(func(target history.Store) (err error) {
			result.Merged, err = target.Import(ctx, reports)
			return err
		}))
	})
}

// readWhole hands work all reports of a history, or of a file from a spool.
func readWhole(ctx context.Context, source HistorySource, work func(history.Reports) error) error {
	if path := source.Path("."); strings.HasSuffix(path, bundle.Extension) {
		err := work(bundle.ReadFile(path))
		if errors.Is(err, fs.ErrNotExist) {
			return BadInput(err)
		}
		return historyError(err)
	}
	return source.read(ctx, ".", whole(func(store history.Store) error { return work(store.Reports(ctx)) }))
}

func mergeHistory(ctx context.Context, target history.JobStore, reports history.Reports, same bool) (merged history.Merged, err error) {
	if !same {
		return target.Import(ctx, reports)
	}
	// A pattern such as *.db takes in the target too.
	for report, err := range reports {
		if err != nil {
			return merged, err
		}
		if report.IsWhole() {
			merged.Duplicates++
		}
	}
	return merged, nil
}

// isAt reports whether a location leads to this place.
func (p *historyPlace) isAt(location string) bool {
	other, err := HistorySource{Location: location}.place(".")
	if err != nil || p.kind != history.InFile {
		return err == nil && other.name == p.name
	}
	own, ownErr := os.Stat(p.name)
	file, fileErr := os.Stat(other.name)
	return ownErr == nil && fileErr == nil && os.SameFile(own, file)
}
