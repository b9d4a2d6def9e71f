package history

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"iter"
	"strings"
)

// maxCachedTests bounds the memory of an ingestion.
const maxCachedTests = 200_000

// rowCache remembers the rows of tests and signatures, which are never deleted.
type rowCache struct {
	tests      map[Key]knownTest
	signatures map[string]int64
}

type knownTest struct {
	id   int64
	file string
}

// writer adds reports within a transaction.
type writer struct {
	ctx        context.Context
	tx         *sql.Tx
	known      *rowCache
	statements map[string]*sql.Stmt
}

func (w *writer) prepared(query string) (statement *sql.Stmt, err error) {
	if w.statements[query] == nil {
		w.statements[query], err = w.tx.PrepareContext(w.ctx, query)
	}
	return w.statements[query], cmp.Or(w.ctx.Err(), err)
}

// insert returns the id of the new row, or 0 if the statement added none.
func (w *writer) insert(query string, args ...any) (int64, error) {
	statement, err := w.prepared(query)
	if err != nil {
		return 0, err
	}
	result, err := statement.Exec(args...)
	if err != nil {
		return 0, err
	}
	if added, err := result.RowsAffected(); added == 0 || err != nil {
		return 0, err
	}
	return result.LastInsertId()
}

// row runs a statement that gives at most one number, and returns 0 for none.
func (w *writer) row(query string, args ...any) (int64, error) {
	statement, err := w.prepared(query)
	if err != nil {
		return 0, err
	}
	var id int64
	if err := statement.QueryRow(args...).Scan(&id); err != nil && !errors.Is(err, sql.ErrNoRows) {
		return 0, err
	}
	return id, nil
}

// has reports whether the report is stored. With byStamp, an untouched file counts
// as stored whatever the code's state was then.
func (w *writer) has(h *header, byStamp bool) (bool, error) {
	id, err := w.row(`SELECT id FROM reports WHERE identity = ?`, h.identity)
	if id == 0 && err == nil && byStamp {
		id, err = w.row(`SELECT id FROM reports WHERE stamp = ? LIMIT 1`, h.stamp)
	}
	return id != 0, err
}

func (w *writer) add(h *header, results iter.Seq[result]) error {
	blob := []byte{}
	verdicts := map[int64]*Verdict{}
	for r := range results {
		test, err := w.test(r.key, r.file)
		if err == nil {
			blob, err = w.appendAttempts(blob, test, r.attempts)
		}
		if err != nil {
			return err
		}
		if r.verdict != nil {
			verdicts[test] = r.verdict
		}
	}
	report, err := w.report(h, blob)
	for test, v := range verdicts {
		if err == nil {
			_, err = w.row(`INSERT INTO verdicts VALUES (?, ?, ?, ?, ?)`, report, test, v.Verdict, strings.Join(v.Causes, "\n"), strings.Join(v.Signatures, "\n"))
		}
	}
	return err
}

func (w *writer) report(h *header, attempts []byte) (int64, error) {
	r := h.revision
	revision, err := w.row(`INSERT INTO revisions (commit_id, edits, environment, time, first_seen) VALUES (?, ?, ?, ?, ?)
		ON CONFLICT DO UPDATE SET time = min(time, excluded.time), first_seen = min(first_seen, excluded.first_seen) RETURNING id`,
		r.Commit, r.Edits, r.Environment, r.Time.Unix(), h.recorded.UnixNano())
	if err != nil {
		return 0, err
	}
	return w.row(`INSERT INTO reports (identity, stamp, revision, branch, run, source, recorded, attempts) VALUES (?, ?, ?, ?, ?, ?, ?, ?) RETURNING id`,
		h.identity, h.stamp, revision, r.Branch, h.run, h.source, h.recorded.UnixNano(), attempts)
}

func (w *writer) appendAttempts(blob []byte, test int64, attempts []attempt) ([]byte, error) {
	for _, a := range attempts {
		signature, err := w.signature(a.signature)
		if err != nil {
			return nil, err
		}
		blob = packed{test, signature, codeOf(a.outcome), a.duration}.appendTo(blob)
	}
	return blob, nil
}

// expect reads all known tests at once, if that is cheaper than asking for so many one by one.
func (w *writer) expect(tests int) error {
	const rowsReadPerLookup = 8
	rows, err := w.row(`SELECT ifnull(max(id), 0) FROM tests`)
	if err != nil || w.known.tests != nil || rows > min(int64(tests)*rowsReadPerLookup, maxCachedTests) {
		return err
	}
	w.known.tests = make(map[Key]knownTest, rows)
	return eachTest(w.ctx, w.tx, func(id int64, key Key, file string) { w.known.tests[key] = knownTest{id, file} })
}

func (w *writer) test(key Key, file string) (int64, error) {
	key, file = Key{storable(key.ID), storable(key.Case), storable(key.Variant), storable(key.Module)}, storable(file)
	if known, found := w.known.tests[key]; found && (file == "" || file == known.file) {
		return known.id, nil
	}
	id, err := w.insert(`INSERT OR IGNORE INTO tests (name, test_case, variant, module, file) VALUES (?, ?, ?, ?, ?)`, key.ID, key.Case, key.Variant, key.Module, file)
	if id == 0 && err == nil {
		id, err = w.row(`SELECT id FROM tests WHERE name = ? AND test_case = ? AND variant = ? AND module = ?`, key.ID, key.Case, key.Variant, key.Module)
		if file != "" && err == nil {
			_, err = w.row(`UPDATE tests SET file = ?1 WHERE id = ?2 AND file <> ?1`, file, id)
		}
	}
	if w.known.tests == nil {
		w.known.tests = map[Key]knownTest{}
	}
	if err == nil && len(w.known.tests) < maxCachedTests {
		w.known.tests[key] = knownTest{id, file}
	}
	return id, err
}

func (w *writer) signature(text string) (int64, error) {
	if id, known := w.known.signatures[text]; known || text == "" {
		return id, nil
	}
	id, err := w.row(`INSERT INTO signatures (text) VALUES (?) ON CONFLICT DO UPDATE SET text = text RETURNING id`, text)
	if w.known.signatures == nil {
		w.known.signatures = map[string]int64{}
	}
	w.known.signatures[text] = id
	return id, err
}
