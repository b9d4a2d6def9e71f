package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"iter"
	"time"

	"neuroflake/internal/track/history"
)

// errStopped ends a query whose reader has had enough.
var errStopped = errors.New("stopped")

// Reports yields every report whole, in the order of recording.
func (db *DB) Reports(ctx context.Context) iter.Seq2[*history.Report, error] {
	return func(yield func(*history.Report, error) bool) {
		err := db.read(ctx, func(tx *sql.Tx) error {
			return eachReport(ctx, tx, func(report *history.Report) error {
				if !yield(report, nil) {
					return errStopped
				}
				return nil
			})
		})
		if err != nil && !errors.Is(err, errStopped) {
			yield(nil, err)
		}
	}
}

func eachReport(ctx context.Context, tx *sql.Tx, visit func(*history.Report) error) error {
	t, err := loadTables(ctx, tx, nil)
	if err != nil {
		return err
	}
	verdicts, err := t.verdictsByReport(ctx, tx)
	if err != nil {
		return err
	}
	var r history.Report
	var id, revision, recorded int64
	var branch string
	var blob sql.RawBytes
	return eachRow(ctx, tx, `SELECT id, identity, stamp, revision, branch, run, source, recorded, attempts FROM reports ORDER BY id`,
		[]any{&id, &r.Identity, &r.Stamp, &revision, &branch, &r.Run, &r.Source, &recorded, &blob}, func() error {
			results, err := t.results(blob)
			if err != nil || t.revisions[revision] == nil {
				return errDamaged
			}
			r.Revision, r.Recorded, r.Results = *t.revisions[revision], time.Unix(0, recorded).UTC(), append(results, verdicts[id]...)
			r.Revision.Branch = branch
			return visit(new(r))
		})
}

func (t *tables) results(blob []byte) ([]history.Result, error) {
	var results []history.Result
	err := unpack(blob, func(p packed) bool {
		test := t.test(p.test)
		if test == nil {
			return false
		}
		if len(results) == 0 || results[len(results)-1].Key != test.Key {
			results = append(results, history.Result{Key: test.Key, File: test.File})
		}
		last := &results[len(results)-1]
		last.Attempts = append(last.Attempts, p.attempt(t.signatures))
		return true
	})
	return results, err
}

func (t *tables) verdictsByReport(ctx context.Context, tx *sql.Tx) (map[int64][]history.Result, error) {
	found := map[int64][]history.Result{}
	var report, test int64
	var verdict, causes, signatures string
	err := eachRow(ctx, tx, `SELECT report, test, verdict, causes, signatures FROM verdicts ORDER BY report, test`,
		[]any{&report, &test, &verdict, &causes, &signatures}, func() error {
			record := t.test(test)
			if record == nil {
				return errDamaged
			}
			found[report] = append(found[report], history.Result{Key: record.Key, File: record.File,
				Verdict: new(verdictOf(verdict, causes, signatures))})
			return nil
		})
	return found, err
}
