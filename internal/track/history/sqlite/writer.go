package sqlite

import (
	"cmp"
	"context"
	"database/sql"
	"iter"
	"strings"

	"neuroflake/internal/track/history"
)

// writer packs the results of a report as its parts come, and stores it with the last one.
type writer struct {
	db    *DB
	known rowCache
	// attempts and verdicts are those of the current report's parts so far.
	attempts []byte
	verdicts map[int64]*history.Verdict
}

// NewWriter starts a series of writes.
func (db *DB) NewWriter() history.Writer { return &writer{db: db} }

func (w *writer) Write(ctx context.Context, reports []*history.Report) (history.Merged, error) {
	return w.transact(ctx, func(tx *transaction, merged *history.Merged) error {
		tests := 0
		for _, report := range reports {
			tests += len(report.Results)
		}
		if err := tx.expect(tests); err != nil {
			return err
		}
		for _, report := range reports {
			if err := w.add(tx, report, merged); err != nil {
				return err
			}
		}
		return nil
	})
}

func (w *writer) DiscardParts() { w.attempts, w.verdicts = nil, nil }

// Import stores the reports that are not stored yet, in one transaction.
// They must not be read from this same file, whose readers the commit waits for.
func (db *DB) Import(ctx context.Context, reports iter.Seq2[*history.Report, error]) (history.Merged, error) {
	w := &writer{db: db}
	var readErr error
	merged, err := w.transact(ctx, func(tx *transaction, merged *history.Merged) error {
		for report, err := range reports {
			if err != nil {
				readErr = err
				return err
			}
			if err := w.add(tx, report, merged); err != nil {
				return err
			}
		}
		return nil
	})
	// A fault of the source must not be laid at this file's door.
	return merged, cmp.Or(readErr, err)
}

func (w *writer) transact(ctx context.Context, work func(*transaction, *history.Merged) error) (history.Merged, error) {
	var merged history.Merged
	err := w.db.write(ctx, func(tx *sql.Tx) error {
		return work(&transaction{ctx: ctx, tx: tx, known: &w.known, statements: map[string]*sql.Stmt{}}, &merged)
	})
	if err != nil {
		// The rows that the writer learned of were rolled back.
		*w = writer{db: w.db}
		return history.Merged{}, err
	}
	return merged, nil
}

func (w *writer) add(tx *transaction, report *history.Report, merged *history.Merged) error {
	if report.Partial {
		return w.pack(tx, report.Results)
	}
	defer w.DiscardParts()
	if stored, err := tx.has(report); stored || err != nil {
		merged.Duplicates++
		return err
	}
	merged.Recorded++
	if err := w.pack(tx, report.Results); err != nil {
		return err
	}
	return tx.report(report, w.attempts, w.verdicts)
}

func (w *writer) pack(tx *transaction, results []history.Result) error {
	if w.attempts == nil {
		// A nil slice would be stored as NULL.
		w.attempts, w.verdicts = []byte{}, map[int64]*history.Verdict{}
	}
	for _, result := range results {
		test, err := tx.test(result.Key, result.File)
		if err != nil {
			return err
		}
		for _, attempt := range result.Attempts {
			signature, err := tx.signature(attempt.Signature)
			if err != nil {
				return err
			}
			w.attempts = packed{test, signature, codeOf(attempt.Outcome), attempt.Duration}.appendTo(w.attempts)
		}
		if result.Verdict != nil {
			w.verdicts[test] = result.Verdict
		}
	}
	return nil
}

func (t *transaction) has(report *history.Report) (bool, error) {
	id, err := t.row(`SELECT id FROM reports WHERE identity = ?`, report.Identity)
	if id == 0 && err == nil && report.MatchStamp {
		id, err = t.row(`SELECT id FROM reports WHERE stamp = ? LIMIT 1`, report.Stamp)
	}
	return id != 0, err
}

func (t *transaction) report(report *history.Report, attempts []byte, verdicts map[int64]*history.Verdict) error {
	r, recorded := report.Revision, report.Recorded.UnixNano()
	revision, err := t.row(`INSERT INTO revisions (commit_id, edits, environment, time, first_seen) VALUES (?, ?, ?, ?, ?)
		ON CONFLICT DO UPDATE SET time = min(time, excluded.time), first_seen = min(first_seen, excluded.first_seen) RETURNING id`,
		r.Commit, r.Edits, r.Environment, r.Time.Unix(), recorded)
	if err != nil {
		return err
	}
	id, err := t.row(`INSERT INTO reports (identity, stamp, revision, branch, run, source, recorded, attempts) VALUES (?, ?, ?, ?, ?, ?, ?, ?) RETURNING id`,
		report.Identity, report.Stamp, revision, r.Branch, report.Run, report.Source, recorded, attempts)
	for test, v := range verdicts {
		if err == nil {
			_, err = t.row(`INSERT INTO verdicts VALUES (?, ?, ?, ?, ?)`, id, test, string(v.Verdict), strings.Join(v.CauseNames(), "\n"), strings.Join(v.Signatures, "\n"))
		}
	}
	return err
}
