package app

import (
	"context"
	"errors"
	"os"
	"slices"

	"neuroflake/internal/project/checkout"
	"neuroflake/internal/track/history"

	"neuroflake/internal/track/history/sqlite"
)

// HistorySource says which history a command uses. Its zero value is the project's own.
type HistorySource struct {
	// Location names another history than the project's own.
	Location string
	// Off makes a command neither read nor write any history.
	Off  bool
	Warn Warn
}

// Path returns the file that holds the history of the project in dir, or "" if it is turned off.
func (s HistorySource) Path(dir string) string {
	switch {
	case s.Off:
		return ""
	case s.Location != "":
		return s.Location
	}
	return sqlite.DefaultPath(checkout.RootOf(dir))
}

// Lookup returns, by id, the records of tests of the project in dir. Without a history it returns nil.
func (s HistorySource) Lookup(ctx context.Context, dir string, ids []string) (map[string][]*history.Record, error) {
	var records map[string][]*history.Record
	err := s.readIfAny(ctx, dir, func(store history.Store) (err error) {
		records, err = history.Lookup(ctx, store, ids)
		return err
	})
	return records, err
}

// ProvenFlakes returns the records of the tests of the project in dir that are known to be flaky. Each one's Proof says why.
func (s HistorySource) ProvenFlakes(ctx context.Context, dir string) ([]*history.Record, error) {
	var records []*history.Record
	err := s.readIfAny(ctx, dir, func(store history.Store) (err error) {
		records, err = store.Load(ctx, history.Filter{})
		return err
	})
	return slices.DeleteFunc(records, func(r *history.Record) bool { return !r.HasFlaked() }), err
}

// RecordReruns stores the runs and verdicts of tests of the project in dir, also after an interrupt.
func (s HistorySource) RecordReruns(ctx context.Context, dir string, reruns []history.Rerun) error {
	return s.recordRuns(ctx, dir, history.RerunSource, reruns)
}

// RecordHunt is RecordReruns for the results of a hunt.
func (s HistorySource) RecordHunt(ctx context.Context, dir string, results []history.Rerun) error {
	return s.recordRuns(ctx, dir, history.HuntSource, results)
}

func (s HistorySource) recordRuns(ctx context.Context, dir, source string, reruns []history.Rerun) error {
	if s.Off || len(reruns) == 0 {
		return nil
	}
	ctx = context.WithoutCancel(ctx)
	project, err := checkout.Open(ctx, dir)
	if err != nil {
		return err
	}
	return s.write(ctx, dir, func(store history.Store) error {
		return history.RecordReruns(ctx, store, source, project, project.Origin(ctx, checkout.Origin{}, os.Getenv, nil), reruns)
	})
}

// open returns a history that must exist.
func (s HistorySource) open(ctx context.Context, dir string) (history.Store, error) {
	store, err := sqlite.Open(ctx, s.Path(dir))
	if err != nil {
		return nil, historyError(err)
	}
	return store, nil
}

// read hands work a history that must exist.
func (s HistorySource) read(ctx context.Context, dir string, work func(history.Store) error) error {
	store, err := s.open(ctx, dir)
	if err != nil {
		return err
	}
	defer store.Close()
	return historyError(work(store))
}

// readIfAny is read for a command that can do without a history.
func (s HistorySource) readIfAny(ctx context.Context, dir string, work func(history.Store) error) error {
	if s.Off {
		return nil
	}
	err := s.read(ctx, dir, work)
	if errors.Is(err, history.ErrNoHistory) {
		// A CI cache is empty on its first run, so this cannot be an error.
		if s.Location != "" {
			s.Warn.Printf("there is no history at %s, so no earlier result is known", s.Location)
		}
		return nil
	}
	return err
}

// write hands work the history, which it makes first if there is none.
func (s HistorySource) write(ctx context.Context, dir string, work func(history.Store) error) error {
	if info, err := os.Stat(s.Path(dir)); err == nil && info.Size() == 0 {
		s.Warn.Printf("%s is empty, so a new history starts there; if it had results, merge a copy into it", s.Path(dir))
	}
	store, err := sqlite.Create(ctx, s.Path(dir))
	if err != nil {
		return historyError(err)
	}
	defer store.Close()
	return historyError(work(store))
}

// historyError blames the input for a history that is missing or unusable.
func historyError(err error) error {
	if errors.Is(err, history.ErrNoHistory) || errors.Is(err, history.ErrUnusable) {
		return BadInput(err)
	}
	return err
}
