package history

import (
	"cmp"
	"context"
	"database/sql"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Filter narrows what Load reads. Its zero value selects everything.
type Filter struct {
	Branch, Environment string
	Since               time.Time
	// Keep selects tests. Nil selects all.
	Keep func(Key) bool
}

// Record is all that is known of one test.
type Record struct {
	Key
	File string
	// Tallies has one entry for each revision on which the test was reported, oldest first.
	Tallies []Tally
	// Verdicts are ordered like Tallies.
	Verdicts []Verdict
}

// Tally sums up a test's attempts on one revision.
type Tally struct {
	Revision                *Revision
	Passes, Failures, Skips int32
	PassTime, FailureTime   time.Duration
	// Signatures has that of each failure.
	Signatures []string
}

// Flaked reports whether the test both passed and failed.
func (t *Tally) Flaked() bool { return t.Passes > 0 && t.Failures > 0 }

// tables holds the rows to which reports refer.
type tables struct {
	// tests is indexed by row id, and has nil for those left out. The ids have no gaps, for no test is ever deleted.
	tests      []*Record
	signatures map[int64]string
	revisions  map[int64]*Revision
}

func (t *tables) test(id int64) *Record {
	if id < 0 || id >= int64(len(t.tests)) {
		return nil
	}
	return t.tests[id]
}

// Load returns the records of the tests that have results, ordered by key.
func (db *DB) Load(ctx context.Context, filter Filter) ([]*Record, error) {
	var records []*Record
	err := db.read(ctx, func(tx *sql.Tx) error {
		t, err := loadTables(ctx, tx, filter.Keep)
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
	slices.SortFunc(records, func(a, b *Record) int { return a.compare(b.Key) })
	return records, err
}

func (k Key) compare(other Key) int {
	if order := strings.Compare(k.ID, other.ID); order != 0 {
		return order
	}
	return cmp.Or(strings.Compare(k.Module, other.Module), strings.Compare(k.Case, other.Case), strings.Compare(k.Variant, other.Variant))
}

// eachTest reads the tests as a few long texts, since the driver's cost for each column of each row would dominate.
func eachTest(ctx context.Context, tx *sql.Tx, visit func(id int64, key Key, file string)) error {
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
			if after++; err != nil || id != after || len(row) < fieldsPerRow {
				return errDamaged
			}
			visit(id, Key{row[1], row[2], row[3], row[4]}, row[5])
		}
	}
}

func loadTables(ctx context.Context, tx *sql.Tx, keep func(Key) bool) (*tables, error) {
	t := &tables{[]*Record{nil}, map[int64]string{}, map[int64]*Revision{}}
	var id, seconds int64
	err := eachTest(ctx, tx, func(_ int64, key Key, file string) {
		var record *Record
		if keep == nil || keep(key) {
			record = &Record{Key: key, File: file}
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
	var r Revision
	return t, eachRow(ctx, tx, `SELECT id, commit_id, edits, environment, time FROM revisions ORDER BY time, first_seen, commit_id`,
		[]any{&id, &r.Commit, &r.Edits, &r.Environment, &seconds}, func() error {
			r.Time, r.order = time.Unix(seconds, 0).UTC(), len(t.revisions)
			t.revisions[id] = new(r)
			return nil
		})
}

func (f Filter) admits(revision *Revision, branch string) bool {
	return (f.Branch == "" || f.Branch == branch) && (f.Environment == "" || f.Environment == revision.Environment) && !revision.Time.Before(f.Since)
}

func isMainBranch(branch string) bool {
	return branch == "main" || branch == "master" || branch == "trunk"
}

func (t *tables) loadAttempts(ctx context.Context, tx *sql.Tx, filter Filter) error {
	byRevision := make([][]byte, len(t.revisions))
	revisions := make([]*Revision, len(t.revisions))
	var id int64
	var branch string
	var blob sql.RawBytes
	err := eachRow(ctx, tx, `SELECT revision, branch, attempts FROM reports`, []any{&id, &branch, &blob}, func() error {
		revision := t.revisions[id]
		if revision == nil {
			return errDamaged
		}
		if filter.admits(revision, branch) {
			if revision.Branch == "" || isMainBranch(branch) {
				revision.Branch = branch
			}
			i := revision.order
			revisions[i], byRevision[i] = revision, append(byRevision[i], blob...)
		}
		return nil
	})
	if err != nil {
		return err
	}
	if err := t.reserveTallies(byRevision); err != nil {
		return err
	}
	for i, attempts := range byRevision {
		// reserveTallies has checked the same bytes.
		_ = unpack(attempts, func(p packed) bool {
			if record := t.test(p.test); record != nil {
				record.count(revisions[i], p, t.signatures)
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
	tallies := make([]Tally, total)
	for id, record := range t.tests {
		if record != nil {
			record.Tallies, tallies = tallies[:0:attempts[id]], tallies[attempts[id]:]
		}
	}
	return nil
}

func (r *Record) count(revision *Revision, p packed, signatures map[int64]string) {
	if len(r.Tallies) == 0 || r.Tallies[len(r.Tallies)-1].Revision != revision {
		r.Tallies = append(r.Tallies, Tally{Revision: revision})
	}
	switch tally := &r.Tallies[len(r.Tallies)-1]; p.code {
	case codePassed:
		tally.Passes++
		tally.PassTime += p.duration
	case codeSkipped:
		tally.Skips++
	case codeFailed, codeErrored:
		tally.Failures++
		tally.FailureTime += p.duration
		tally.Signatures = append(tally.Signatures, signatures[p.signature])
	}
}

func (t *tables) loadVerdicts(ctx context.Context, tx *sql.Tx, filter Filter) error {
	var test, revision int64
	var branch, verdict, causes, signatures string
	return eachRow(ctx, tx, `SELECT test, revision, branch, verdict, causes, signatures
		FROM verdicts CROSS JOIN reports ON reports.id = report CROSS JOIN revisions ON revisions.id = revision ORDER BY time, first_seen, recorded`,
		[]any{&test, &revision, &branch, &verdict, &causes, &signatures}, func() error {
			if record := t.test(test); record != nil && filter.admits(t.revisions[revision], branch) {
				record.Verdicts = append(record.Verdicts, Verdict{verdict, lines(causes), lines(signatures), t.revisions[revision]})
			}
			return nil
		})
}

func lines(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(text, "\n")
}

// Lookup returns the records of every case of the tests with the given ids.
func (db *DB) Lookup(ctx context.Context, ids []string) (map[string][]*Record, error) {
	wanted := make(map[string]bool, len(ids))
	for _, id := range ids {
		wanted[id] = true
	}
	return db.Select(ctx, func(id string) bool { return wanted[id] })
}

// Select returns, by id, the records of every case of the tests that are wanted.
func (db *DB) Select(ctx context.Context, wanted func(id string) bool) (map[string][]*Record, error) {
	records, err := db.Load(ctx, Filter{Keep: func(key Key) bool { return wanted(key.ID) }})
	found := make(map[string][]*Record, len(records))
	for _, record := range records {
		found[record.ID] = append(found[record.ID], record)
	}
	return found, err
}

// LatestReported returns the newest revision that has a runner's report, or nil.
func (db *DB) LatestReported(ctx context.Context) (*Revision, error) {
	var latest *Revision
	var r Revision
	var seconds int64
	err := db.read(ctx, func(tx *sql.Tx) error {
		return eachRow(ctx, tx, `SELECT commit_id, edits, environment, time FROM revisions
			WHERE id IN (SELECT revision FROM reports WHERE source <> ?) ORDER BY time DESC, first_seen DESC LIMIT 1`,
			[]any{&r.Commit, &r.Edits, &r.Environment, &seconds}, func() error {
				r.Time, latest = time.Unix(seconds, 0).UTC(), &r
				return nil
			}, rerunSource)
	})
	return latest, err
}
