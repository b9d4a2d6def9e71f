package sqlite

import (
	"context"
	"database/sql"
	"slices"
	"strconv"
	"strings"
	"time"

	"neuroflake/internal/core"
	"neuroflake/internal/track/history"
)

// tables holds the rows to which reports refer.
type tables struct {
	// tests is indexed by row id, and has nil for those left out. The ids have no gaps, for no test is ever deleted.
	tests      []*history.Record
	signatures map[int64]string
	revisions  map[int64]*history.Revision
}

func (t *tables) test(id int64) *history.Record {
	if id < 0 || id >= int64(len(t.tests)) {
		return nil
	}
	return t.tests[id]
}

// Load returns the records of the tests that have results, ordered by key.
func (db *DB) Load(ctx context.Context, filter history.Filter) ([]*history.Record, error) {
	var records []*history.Record
	err := db.read(ctx, func(tx *sql.Tx) error {
		t, err := loadTables(ctx, tx, keepOf(filter))
		if err == nil {
			err = t.loadAttempts(ctx, tx, filter)
		}
		if err == nil {
			err = t.loadVerdicts(ctx, tx, filter)
		}
		for _, record := range t.tests {
			if record != nil && len(record.Tallies)+len(record.Verdicts) > 0 {
				records = append(records, record)
			}
		}
		return err
	})
	slices.SortFunc(records, func(a, b *history.Record) int { return a.Compare(b.Key) })
	return records, err
}

// keepOf joins a filter's two ways to select tests.
func keepOf(filter history.Filter) func(history.Key) bool {
	if filter.IDs == nil {
		return filter.Keep
	}
	wanted := make(map[string]bool, len(filter.IDs))
	for _, id := range filter.IDs {
		wanted[id] = true
	}
	return func(key history.Key) bool { return wanted[key.ID] && (filter.Keep == nil || filter.Keep(key)) }
}

// eachTest reads the tests as a few long texts, since the driver's cost for each column of each row would dominate.
func eachTest(ctx context.Context, tx *sql.Tx, visit func(id int64, key history.Key, file string)) error {
	const rowsAtOnce, fieldsPerRow = 5000, 6
	for after := int64(0); ; {
		var text sql.NullString
		err := tx.QueryRowContext(ctx, `SELECT group_concat(concat_ws(?1, id, name, test_case, variant, module, file), ?1)
			FROM (SELECT * FROM tests WHERE id > ?2 ORDER BY id LIMIT ?3)`, fieldSeparator, after, rowsAtOnce).Scan(&text)
		if err != nil || !text.Valid {
			return err
		}
		for row := range slices.Chunk(strings.Split(text.String, fieldSeparator), fieldsPerRow) {
			id, err := strconv.ParseInt(row[0], 10, 64)
			after++
			if err != nil || id != after || len(row) < fieldsPerRow {
				return errDamaged
			}
			visit(id, history.Key{ID: row[1], Case: row[2], Variant: row[3], Module: row[4]}, row[5])
		}
	}
}

func loadTables(ctx context.Context, tx *sql.Tx, keep func(history.Key) bool) (*tables, error) {
	t := &tables{[]*history.Record{nil}, map[int64]string{}, map[int64]*history.Revision{}}
	var id, seconds int64
	err := eachTest(ctx, tx, func(_ int64, key history.Key, file string) {
		var record *history.Record
		if keep == nil || keep(key) {
			record = &history.Record{Key: key, File: file}
		}
		t.tests = append(t.tests, record)
	})
	if err != nil {
		return t, err
	}
	var text string
	err = eachRow(ctx, tx, `SELECT id, text FROM signatures`, []any{&id, &text}, func() error {
		t.signatures[id] = text
		return nil
	})
	if err != nil {
		return t, err
	}
	var r history.Revision
	return t, eachRow(ctx, tx, `SELECT id, commit_id, edits, environment, time FROM revisions ORDER BY time, first_seen, commit_id`,
		[]any{&id, &r.Commit, &r.Edits, &r.Environment, &seconds}, func() error {
			r.Time, r.Order = time.Unix(seconds, 0).UTC(), len(t.revisions)
			t.revisions[id] = new(r)
			return nil
		})
}

func admits(f history.Filter, revision *history.Revision, branch string) bool {
	return (f.Branch == "" || f.Branch == branch) && (f.Environment == "" || f.Environment == revision.Environment) && !revision.Time.Before(f.Since)
}

func (t *tables) loadAttempts(ctx context.Context, tx *sql.Tx, filter history.Filter) error {
	byRevision := make([][]byte, len(t.revisions))
	revisions := make([]*history.Revision, len(t.revisions))
	var id int64
	var branch, source string
	var blob sql.RawBytes
	setups, err := t.findSetups(ctx, tx)
	if err != nil {
		return err
	}
	err = eachRow(ctx, tx, `SELECT revision, branch, source, attempts FROM reports`, []any{&id, &branch, &source, &blob}, func() error {
		revision := t.revisions[id]
		if revision == nil {
			return errDamaged
		}
		if admits(filter, revision, branch) {
			revision.SeenOn(branch)
			i := revision.Order
			revisions[i], byRevision[i] = revision, append(byRevision[i], blob...)
			return setups.read(blob, source, i)
		}
		return nil
	})
	if err != nil {
		return err
	}
	setups.addTo(byRevision)
	if err := t.reserveTallies(byRevision); err != nil {
		return err
	}
	for i, attempts := range byRevision {
		// reserveTallies has checked the same bytes.
		_ = unpack(attempts, func(p packed) bool {
			if record := t.test(p.test); record != nil {
				record.Count(revisions[i], p.attempt(t.signatures))
			}
			return true
		})
	}
	return nil
}

// reserveTallies sizes each record once, which halves the time and the memory of a load.
func (t *tables) reserveTallies(byRevision [][]byte) error {
	attempts, total := make([]int, len(t.tests)), 0
	for _, blob := range byRevision {
		err := unpack(blob, func(p packed) bool {
			if t.test(p.test) != nil && attempts[p.test] < len(byRevision) {
				attempts[p.test]++
				total++
			}
			return p.test < int64(len(t.tests))
		})
		if err != nil {
			return err
		}
	}
	tallies := make([]history.Tally, total)
	for id, record := range t.tests {
		if record != nil {
			record.Tallies, tallies = tallies[:0:attempts[id]], tallies[attempts[id]:]
		}
	}
	return nil
}

func (t *tables) loadVerdicts(ctx context.Context, tx *sql.Tx, filter history.Filter) error {
	var test, revision int64
	var branch, source, verdict, causes, signatures string
	return eachRow(ctx, tx, `SELECT test, revision, branch, source, verdict, causes, signatures
		FROM verdicts CROSS JOIN reports ON reports.id = report CROSS JOIN revisions ON revisions.id = revision ORDER BY time, first_seen, recorded`,
		[]any{&test, &revision, &branch, &source, &verdict, &causes, &signatures}, func() error {
			if record := t.test(test); record != nil && admits(filter, t.revisions[revision], branch) {
				v := verdictOf(verdict, causes, signatures)
				v.Source, v.Revision = source, t.revisions[revision]
				record.Verdicts = append(record.Verdicts, v)
			}
			return nil
		})
}

func verdictOf(verdict, causes, signatures string) history.Verdict {
	v := history.Verdict{Verdict: core.Verdict(verdict), Signatures: lines(signatures)}
	for _, cause := range lines(causes) {
		v.Causes = append(v.Causes, core.Cause(cause))
	}
	return v
}

func lines(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(text, "\n")
}

// LatestReported returns the newest revision that has a runner's report, or nil.
func (db *DB) LatestReported(ctx context.Context) (*history.Revision, error) {
	var latest *history.Revision
	var r history.Revision
	var seconds int64
	err := db.read(ctx, func(tx *sql.Tx) error {
		return eachRow(ctx, tx, `SELECT commit_id, edits, environment, time FROM revisions
			WHERE id IN (SELECT revision FROM reports WHERE source NOT IN (?, ?)) ORDER BY time DESC, first_seen DESC LIMIT 1`,
			[]any{&r.Commit, &r.Edits, &r.Environment, &seconds}, func() error {
				r.Time, latest = time.Unix(seconds, 0).UTC(), &r
				return nil
			}, history.RerunSource, history.HuntSource)
	})
	return latest, err
}
