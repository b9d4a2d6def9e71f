package app

import (
	"context"
	"errors"
	"os"

	"neuroflake/internal/project/checkout"
	"neuroflake/internal/track/history"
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
	return history.DefaultPath(checkout.RootOf(dir))
}

// Lookup returns, by id, the records of tests of the project in dir. Without a history it returns nil.
func (s HistorySource) Lookup(ctx context.Context, dir string, ids []string) (map[string][]*history.Record, error) {
	if s.Off {
		return nil, nil
	}
	db, err := history.Open(ctx, s.Path(dir))
	if errors.Is(err, history.ErrNoHistory) {
		return nil, nil
	} else if err != nil {
		return nil, historyError(err)
	}
	defer db.Close()
	records, err := db.Lookup(ctx, ids)
	return records, historyError(err)
}

// RecordReruns stores the runs and verdicts of tests of the project in dir, also after an interrupt.
func (s HistorySource) RecordReruns(ctx context.Context, dir string, reruns []history.Rerun) error {
	if s.Off || len(reruns) == 0 {
		return nil
	}
	ctx = context.WithoutCancel(ctx)
	project, err := checkout.Open(ctx, dir)
	if err != nil {
		return err
	}
	db, err := history.Create(ctx, s.Path(dir))
	if err != nil {
		return historyError(err)
	}
	defer db.Close()
	return db.RecordReruns(ctx, project, project.Origin(ctx, checkout.Origin{}, os.Getenv, nil), reruns)
}

// historyError blames the input for a history that is missing or unusable.
func historyError(err error) error {
	if errors.Is(err, history.ErrNoHistory) || errors.Is(err, history.ErrUnusable) {
		return BadInput(err)
	}
	return err
}
