package quarantine

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"neuroflake/internal/base/plaintext"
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
	Latest    *history.Revision
	MinPasses int
	Now       time.Time
}

// Review looks at every entry.
func (r Reviewer) Review(ctx context.Context, list *List) *Review {
	review := &Review{Schema: 1, Entries: []Reviewed{}}
	for _, entry := range list.Entries {
		reviewed := r.review(ctx, entry)
		if review.Entries = append(review.Entries, reviewed); reviewed.Overdue {
			review.Overdue++
		}
	}
	return review
}

func (r Reviewer) review(ctx context.Context, entry *Entry) Reviewed {
	reviewed := Reviewed{Entry: entry, DaysLeft: entry.DaysLeft(r.Now)}
	var streaks []int
	reported := false
	for _, record := range r.Records[entry.Test] {
		if !entry.covers(record.Key) || len(record.Tallies) == 0 {
			continue
		}
		last := record.Tallies[len(record.Tallies)-1]
		streaks = append(streaks, record.PassesSinceFailure())
		reported = reported || r.Latest == nil || last.Revision.Time.After(r.Latest.Time) || last.Revision.Commit == r.Latest.Commit && last.Revision.Edits == r.Latest.Edits
		reviewed.Skipped = reviewed.Skipped || last.Passes+last.Failures == 0
		reviewed.Broken = reviewed.Broken || brokenBecause(record.Stats()) != ""
	}
	if streaks != nil {
		reviewed.PassesInARow = slices.Min(streaks)
	}
	// Sources do not show an inherited or a generated test; for those, the reports decide.
	declared := r.Project.Declaration(ctx, entry.Test, checkout.Place{Module: entry.Module})
	elsewhere := entry.File != "" && r.Project.ModuleOf(declared.File) != r.Project.ModuleOf(entry.File)
	reviewed.Gone = elsewhere || declared.Line == 0 && (entry.File != "" || !reported)
	reviewed.Overdue, reviewed.Passing = reviewed.DaysLeft < 0, !reviewed.Gone && reviewed.PassesInARow >= r.MinPasses
	return reviewed
}

func (r *Reviewed) remarks() []string {
	var remarks []string
	for _, remark := range []struct {
		holds bool
		text  string
	}{
		{r.Overdue, "OVERDUE: fix the test, or agree on a new deadline"},
		{r.Gone, "gone: the test no longer exists; remove the entry"},
		{r.Passing, fmt.Sprintf("passing: %d passes since its last failure; consider removing the entry", r.PassesInARow)},
		{r.Skipped, "skipped: a quarantined test must keep running"},
		{r.Broken, "broken: it now fails every time, and the gate no longer excuses it"},
	} {
		if remark.holds {
			remarks = append(remarks, remark.text)
		}
	}
	return remarks
}

// WriteText lists all entries, or only those that need attention.
func (r *Review) WriteText(w io.Writer, all bool) error {
	var text strings.Builder
	for _, entry := range r.Entries {
		remarks := entry.remarks()
		if all || len(remarks) > 0 {
			fmt.Fprintln(&text, plaintext.Line(fmt.Sprintf("%s  %s, %s, due %s", entry.Name(), entry.Category, entry.Owner, entry.Deadline)))
		}
		for _, remark := range remarks {
			fmt.Fprintf(&text, "    %s\n", remark)
		}
	}
	_, err := fmt.Fprintf(w, "%sEntries: %d, of which %d overdue.\n", &text, len(r.Entries), r.Overdue)
	return err
}
