package app

import (
	"cmp"
	"context"
	"time"

	"neuroflake/internal/project/checkout"
	"neuroflake/internal/track/history"
	"neuroflake/internal/track/quarantine"
)

// usualQuarantineDays is the longest quarantine that gets no warning. It is a judgement: a quarter of a year.
const usualQuarantineDays = 90

// QuarantineAddOptions asks for an entry.
type QuarantineAddOptions struct {
	quarantine.Request
	// File is the quarantine file, or empty for the project's own.
	File    string
	History HistorySource
	Warn    Warn
}

// QuarantineEntryResult is an entry that was added or removed.
type QuarantineEntryResult struct {
	Schema int               `json:"schema"`
	Entry  *quarantine.Entry `json:"entry"`
	// File is the quarantine file that was changed.
	File string `json:"-"`
}

// QuarantineAdd quarantines a test that the history shows to be flaky, or renews its entry.
func QuarantineAdd(ctx context.Context, o QuarantineAddOptions) (*QuarantineEntryResult, error) {
	project, path, err := findQuarantine(ctx, o.File)
	if err != nil {
		return nil, err
	}
	matches := history.NameMatcher(o.Test)
	records, err := o.History.loadIfAny(ctx, ".", history.Filter{Keep: func(key history.Key) bool { return matches(key.ID) }})
	if err != nil {
		return nil, err
	}
	now := time.Now()
	admission := quarantine.Admission{Project: project, Records: records, Branch: currentBranch(ctx, project), Now: now, Warn: o.Warn.Printf}
	var entry *quarantine.Entry
	err = quarantine.Edit(path, func(list *quarantine.List) (err error) {
		entry, err = admission.Admit(ctx, list, o.Request)
		return err
	})
	if err != nil {
		return nil, quarantineError(err)
	}
	if days := entry.DaysLeft(now); days > usualQuarantineDays {
		o.Warn.Printf("the deadline is %d days away", days)
	}
	return &QuarantineEntryResult{1, entry, path}, nil
}

// QuarantineRemoveOptions names an entry.
type QuarantineRemoveOptions struct {
	// File is the quarantine file, or empty for the project's own.
	File         string
	Test, Module string
}

// QuarantineRemove ends a test's quarantine.
func QuarantineRemove(ctx context.Context, o QuarantineRemoveOptions) (*QuarantineEntryResult, error) {
	_, path, err := findQuarantine(ctx, o.File)
	if err := cmp.Or(err, requireQuarantine(o.File)); err != nil {
		return nil, err
	}
	result := &QuarantineEntryResult{Schema: 1, File: path}
	err = quarantine.Edit(path, func(list *quarantine.List) (err error) {
		result.Entry, err = list.Remove(o.Test, checkout.CleanModule(o.Module))
		return err
	})
	if err != nil {
		return nil, quarantineError(err)
	}
	return result, nil
}

// QuarantineReviewOptions serves `quarantine list` and `quarantine check`.
type QuarantineReviewOptions struct {
	// File is the quarantine file, or empty for the project's own.
	File    string
	History HistorySource
	// MinPasses is how many passes since its last failure make a test count as passing.
	MinPasses int
}

// QuarantineReview compares each entry with the sources and the history.
func QuarantineReview(ctx context.Context, o QuarantineReviewOptions) (*quarantine.Review, error) {
	project, list, err := openQuarantine(ctx, o.File)
	if err != nil {
		return nil, err
	}
	reviewer := quarantine.Reviewer{Project: project, Branch: currentBranch(ctx, project), MinPasses: o.MinPasses, Now: time.Now()}
	err = o.History.readIfAny(ctx, ".", func(store history.JobStore) (err error) {
		if reviewer.Records, err = history.Lookup(ctx, store, list.RecordedAs()); err != nil {
			return err
		}
		reviewer.Latest, err = store.LatestReported(ctx)
		return err
	})
	if err != nil {
		return nil, err
	}
	return reviewer.Review(ctx, list), nil
}
