package sqlite

import (
	"context"
	"encoding/binary"
	"errors"
	"time"

	"neuroflake/internal/core"
	"neuroflake/internal/track/history"
	"neuroflake/internal/track/history/sqlstore"
)

// Version 1, which release 1.0.0 wrote, has a row for each report with all of its attempts. Each is three
// unsigned varints: the test's id; the signature's id * 4 + the outcome; microseconds.

// migrateVersion1 rewrites the file within t, so that it is migrated whole or not at all.
func migrateVersion1(ctx context.Context, t *sqlstore.Tx) error {
	if err := checkPages(t); err != nil {
		return err
	}
	copied, err := copyVersion1(ctx, t)
	if err != nil {
		return err
	}
	defer copied.Close()
	if err := t.Exec(`DROP TABLE verdicts; DROP TABLE reports; DROP TABLE signatures; DROP TABLE tests; DROP TABLE revisions`); err != nil {
		return err
	}
	if err := createSchema(t); err != nil {
		return err
	}
	return t.Import(copied.Reports(ctx))
}

// copyVersion1 returns a history in memory with all that old holds.
func copyVersion1(ctx context.Context, old *sqlstore.Tx) (*DB, error) {
	db, err := connectTo(":memory:", "")
	if err != nil {
		return nil, err
	}
	if err = db.Write(ctx, createSchema); err == nil {
		_, err = db.Import(ctx, history.Walk(func(visit func(*history.Report) error) error { return eachVersion1Report(old, visit) }))
	}
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

// version1 holds the rows to which reports refer.
type version1 struct {
	tests      map[uint64]history.Result
	signatures map[uint64]string
	verdicts   map[uint64][]history.Result
}

func readVersion1(t *sqlstore.Tx) (*version1, error) {
	v := &version1{map[uint64]history.Result{}, map[uint64]string{}, map[uint64][]history.Result{}}
	var id, report uint64
	var test history.Result
	var text, causes, signatures string
	testsErr := t.EachRow(`SELECT id, name, test_case, variant, module, file FROM tests`,
		[]any{&id, &test.Key.ID, &test.Key.Case, &test.Key.Variant, &test.Key.Module, &test.File}, func() error {
			v.tests[id] = test
			return nil
		})
	signaturesErr := t.EachRow(`SELECT id, text FROM signatures`, []any{&id, &text}, func() error {
		v.signatures[id] = text
		return nil
	})
	verdictsErr := t.EachRow(`SELECT report, test, verdict, causes, signatures FROM verdicts`, []any{&report, &id, &text, &causes, &signatures}, func() error {
		result, known := v.tests[id]
		if !known {
			return sqlstore.ErrDamaged
		}
		result.Verdict = new(sqlstore.VerdictOf(text, causes, signatures))
		v.verdicts[report] = append(v.verdicts[report], result)
		return nil
	})
	return v, errors.Join(testsErr, signaturesErr, verdictsErr)
}

func eachVersion1Report(t *sqlstore.Tx, visit func(*history.Report) error) error {
	v, err := readVersion1(t)
	if err != nil {
		return err
	}
	var r history.Report
	var id uint64
	var seconds, recorded int64
	var attempts []byte
	return t.EachRow(`SELECT reports.id, identity, stamp, commit_id, edits, environment, time, branch, run, source, recorded, attempts
		FROM reports LEFT JOIN revisions ON revisions.id = revision ORDER BY reports.id`, []any{&id, &r.Identity, &r.Stamp, &r.Revision.Commit, &r.Revision.Edits,
		&r.Revision.Environment, &seconds, &r.Revision.Branch, &r.Run, &r.Source, &recorded, &attempts}, func() error {
		results, err := v.results(attempts)
		if err != nil {
			return err
		}
		r.Revision.Time, r.Recorded, r.Results = time.Unix(seconds, 0), time.Unix(0, recorded), append(results, v.verdicts[id]...)
		return visit(new(r))
	})
}

func (v *version1) results(packed []byte) ([]history.Result, error) {
	outcomes := [4]core.Outcome{core.Passed, core.Failed, core.Errored, core.Skipped}
	var results []history.Result
	for len(packed) > 0 {
		var values [3]uint64
		for i := range values {
			value, size := binary.Uvarint(packed)
			if size <= 0 {
				return nil, sqlstore.ErrDamaged
			}
			values[i], packed = value, packed[size:]
		}
		test, known := v.tests[values[0]]
		if !known {
			return nil, sqlstore.ErrDamaged
		}
		if len(results) == 0 || results[len(results)-1].Key != test.Key {
			results = append(results, test)
		}
		last := &results[len(results)-1]
		last.Attempts = append(last.Attempts, history.Attempt{Outcome: outcomes[values[1]%4], Signature: v.signatures[values[1]/4], Duration: time.Duration(values[2]) * time.Microsecond})
	}
	return results, nil
}
