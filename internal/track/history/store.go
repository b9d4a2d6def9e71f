// Package history works out from recorded test results which tests are flaky and which
// have regressed. A Store keeps the results; package sqlite has one.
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
	// ErrUnusable means that a place holds no history that this version can read.
	ErrUnusable = errors.New("not a usable history")
)

// Store keeps reports. Several processes may use one history at once, and what a
// method has reported as stored survives a crash.
type Store interface {
	// Load returns the records of the selected tests that have results, ordered by key.
	//
	// Reports list a class set-up only when it fails. So a report in which a test of the class passed, and
	// which does not list the set-up, counts as its pass, if some report of that dialect has listed it.
	Load(ctx context.Context, filter Filter) ([]*Record, error)
	// LatestReported returns the newest revision that has a runner's report, or nil.
	LatestReported(ctx context.Context) (*Revision, error)
	// Reports yields every report whole, in the order of recording, and stops after an error.
	Reports(ctx context.Context) iter.Seq2[*Report, error]
	// Import stores the whole reports that are not stored yet: all of them, or none if it fails.
	Import(ctx context.Context, reports iter.Seq2[*Report, error]) (Merged, error)
	// NewWriter starts a series of writes, as one ingestion makes.
	NewWriter() Writer
	Close() error
}

// Writer stores reports that arrive in batches, and large ones in parts. It serves one goroutine.
type Writer interface {
	// Write stores, in one transaction, the reports that are not stored yet.
	// Nothing of a report counts until its last part is written.
	Write(ctx context.Context, reports []*Report) (Merged, error)
	// DiscardParts forgets the parts of a report whose last part will not come.
	DiscardParts()
}

// Merged counts the reports that were new to a history, and those that it had.
type Merged struct {
	Recorded   int `json:"recorded"`
	Duplicates int `json:"duplicates"`
}

// Add adds other's counts.
func (m *Merged) Add(other Merged) {
	m.Recorded += other.Recorded
	m.Duplicates += other.Duplicates
}

// Filter narrows what a Store loads. Its zero value selects everything.
type Filter struct {
	Branch, Environment string
	Since               time.Time
	// IDs, unless nil, selects the tests with these ids.
	IDs []string
	// Keep, unless nil, selects among those. A store asks it before it reads a test's results.
	Keep func(Key) bool
}

// Lookup returns, by id, the records of every case of the tests with the given ids.
func Lookup(ctx context.Context, store Store, ids []string) (map[string][]*Record, error) {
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
