package quarantine

import (
	"context"
	"slices"
	"time"

	"neuroflake/internal/project/checkout"
	"neuroflake/internal/track/history"
)

// Review is the state of every entry.
type Review struct {
	Schema  int        `json:"schema"`
	Overdue int        `json:"overdue"`
	Entries []Reviewed `json:"entries"`
}

// Reviewed is an entry with what became of its test.
type Reviewed struct {
	*Entry
	DaysLeft int  `json:"days_left"`
	Overdue  bool `json:"overdue"`
	Gone     bool `json:"gone"`
	// Passing is true once PassesInARow reaches the reviewer's threshold.
	Passing      bool `json:"passing"`
	PassesInARow int  `json:"passes_in_a_row"`
	// Skipped is true when the test did not run on its latest revision.
	Skipped bool `json:"skipped"`
	Broken  bool `json:"broken"`
}

// Reviewer compares entries with the sources and the history.
type Reviewer struct {
	Project *checkout.Checkout
	Records map[string][]*history.Record
	// Latest is the newest revision with reports, or nil.
	Latest *history.Revision
	// Branch is the current one. Failures on others do not make a test broken.
	Branch    string
	MinPasses int
	Now       time.Time
}

// Review looks at every entry.
func (r Reviewer) Review(ctx context.Context, list *List) *Review {
	review := &Review{Schema: 1, Entries: []Reviewed{}}
	for _, entry := range list.Entries {
		reviewed := r.review(ctx, entry)
		review.Entries = append(review.Entries, reviewed)
		if reviewed.Overdue {
			review.Overdue++
		}
	}
	return review
}

func (r Reviewer) review(ctx context.Context, entry *Entry) Reviewed {
	reviewed := Reviewed{Entry: entry, DaysLeft: entry.DaysLeft(r.Now)}
	var streaks []int
	// Without any report, nothing says that a test is missing from them.
	reported := r.Latest == nil
	var records []*history.Record
	for _, id := range entry.recordedAs() {
		records = append(records, r.Records[id]...)
	}
	for _, record := range records {
		if !entry.Covers(record.Key) || len(record.Tallies) == 0 {
			continue
		}
		last := record.Tallies[len(record.Tallies)-1]
		streaks = append(streaks, record.PassesSinceFailure())
		reported = reported || r.isLatest(last.Revision)
		reviewed.Skipped = reviewed.Skipped || last.Passes+last.Failures == 0
		reviewed.Broken = reviewed.Broken || entry.brokenBecause(record, history.Lane{Branch: r.Branch}) != ""
	}
	if streaks != nil {
		reviewed.PassesInARow = slices.Min(streaks)
	}
	// Sources do not show an inherited or a generated test; for those, the reports decide.
	declared := r.Project.Declaration(ctx, entry.Test, checkout.Place{Module: entry.Module})
	elsewhere := entry.File != "" && r.Project.ModuleOf(declared.File) != r.Project.ModuleOf(entry.File)
	reviewed.Gone = elsewhere || !isDeclared(entry.Test, declared) && (entry.File != "" || !reported)
	reviewed.Overdue, reviewed.Passing = reviewed.DaysLeft < 0, !reviewed.Gone && reviewed.PassesInARow >= r.MinPasses
	return reviewed
}

// isLatest reports whether a revision has the newest reported code, in whichever environment.
func (r Reviewer) isLatest(revision *history.Revision) bool {
	if r.Latest == nil || revision.Time.After(r.Latest.Time) {
		return true
	}
	return revision.Commit == r.Latest.Commit && revision.Edits == r.Latest.Edits
}
