// Package history works out from recorded test results which tests are flaky and which
// have regressed. A Store keeps the results: packages sqlite and postgres open one.
package history

import (
	"context"
	"errors"
	"iter"
	"time"
)

var (
	// ErrNoHistory means that nothing was recorded in a place yet.
	ErrNoHistory = errors.New("no history yet: record test reports with `neuroflake ingest`")
	// ErrUnusable means that a place holds no history that this version can read, or refuses this user.
	ErrUnusable = errors.New("not a usable history")
	// ErrUnreachable means that a shared history did not answer, and may do so later.
	ErrUnreachable = errors.New("the history cannot be reached")
)

// Reports is a stream of reports that stops after an error.
type Reports = iter.Seq2[*Report, error]

// JobStore is what a CI job needs of a history. Package remote offers it over HTTP.
type JobStore interface {
	// Import stores the reports that are not stored yet: all of them, or none if it fails or is killed.
	Import(ctx context.Context, reports Reports) (Merged, error)
	// Load returns the records of the selected tests that have results, ordered by key.
	//
	// Reports list a class set-up only when it fails. So a report in which a test of the class passed, and
	// which does not list the set-up, counts as its pass, if some report of that dialect has listed it.
	Load(ctx context.Context, filter Filter) ([]*Record, error)
	// LatestReported returns the newest revision that has a runner's report, or nil.
	LatestReported(ctx context.Context) (*Revision, error)
	// RecentBuilds returns a job's last BuildsPerBranch builds on a branch, and as many on the main one, newest first.
	RecentBuilds(ctx context.Context, job, branch string) ([]Build, error)
	Close() error
}

// Store keeps reports. Several processes and goroutines may use one history at once, and
// what a method has reported as stored survives a crash.
type Store interface {
	JobStore
	// Overview is NewOverview of what Load would return, and reads in full only the tests that it lists.
	Overview(ctx context.Context, filter Filter, view View) (*Overview, error)
	// Failures returns the latest failures of one test, newest first.
	Failures(ctx context.Context, filter Filter, test Key, limit int) ([]Failure, error)
	// Lanes returns each pair of branch and environment that has results, the latest first.
	Lanes(ctx context.Context) ([]Lane, error)
	// Reports yields all that is stored, in the order of recording, in the form that Import takes.
	Reports(ctx context.Context) Reports
	// Prune replaces the results of old revisions by their daily totals.
	Prune(ctx context.Context, how Pruning) (Pruned, error)
}

// Merged counts the reports that were new to a history, and those that it had.
type Merged struct {
	Recorded   int `json:"recorded"`
	Duplicates int `json:"duplicates"`
	// Waiting counts the reports that went to the spool instead.
	Waiting int `json:"waiting,omitempty"`
}

// Add adds other's counts.
func (m *Merged) Add(other Merged) {
	m.Recorded += other.Recorded
	m.Duplicates += other.Duplicates
	m.Waiting += other.Waiting
}

// Filter narrows what a Store loads. Its zero value selects everything.
type Filter struct {
	Branch, Environment string
	Since               time.Time
	// IDs, unless nil, selects the tests with these ids.
	IDs []string
	// Keep, unless nil, selects among those. A store asks it before it reads a test's results.
	Keep func(Key) bool
	// Brief lets a store join revisions without a failure, and leave out the time of passes.
	// That is far cheaper, and changes nothing of a record's Stats but Seconds and Trend.
	Brief bool
}

// SelectsTests reports whether the filter may leave out tests.
func (f Filter) SelectsTests() bool { return f.IDs != nil || f.Keep != nil }

// Failure is one unsuccessful attempt, with where it happened.
type Failure struct {
	Revision    *Revision
	Run, RunURL string
	Recorded    time.Time
	// Flake is true if the test also passed on the revision.
	Flake            bool
	Signature, Trace string
}

// Pruning says what to prune.
type Pruning struct {
	// Before is the time of the oldest revision to keep. A branch's newest revision stays too while it is
	// still being tested, or a project without new commits would have no evidence.
	Before time.Time
	// DryRun only counts.
	DryRun bool
	// Shrink returns the freed space to the file system. Otherwise later results reuse it.
	Shrink bool
}

// Pruned counts what a pruning removed.
type Pruned struct {
	Revisions int `json:"revisions"`
	Runs      int `json:"runs"`
	Days      int `json:"days"`
}

// Lookup returns, by id, the records of every case of the tests with the given ids.
func Lookup(ctx context.Context, store JobStore, ids []string) (map[string][]*Record, error) {
	records, err := store.Load(ctx, Filter{IDs: append([]string{}, ids...)})
	return ByID(records), err
}

// ByID groups records by their tests' ids.
func ByID(records []*Record) map[string][]*Record {
	groups := make(map[string][]*Record, len(records))
	for _, record := range records {
		groups[record.ID] = append(groups[record.ID], record)
	}
	return groups
}
