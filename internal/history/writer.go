package history

import (
	"context"
	"database/sql"
	"errors"
	"iter"
	"slices"
	"strings"
)

// maxCachedTests bounds the memory of an ingestion.
const maxCachedTests = 250_000

// rowCache remembers the rows of tests and signatures, which are never deleted.
type rowCache struct {
	tests      map[Key]int64
	signatures map[string]int64
}

// writer adds reports within a transaction.
type writer struct {
	ctx        context.Context
	tx         *sql.Tx
	known      *rowCache
	statements map[string]*sql.Stmt
}

// row runs a statement that gives at most one number, and returns 0 for none.
func (w *writer) row(query string, args ...any) (int64, error) {
	if err := w.ctx.Err(); err != nil {
		return 0, err
	}
	statement := w.statements[query]
	if statement == nil {
		var err error
		if statement, err = w.tx.Prepare(query); err != nil {
			return 0, err
		}
		w.statements[query] = statement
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
		if err != nil {
			return err
		}
		for _, a := range r.attempts {
			signature, err := w.signature(a.signature)
			if err != nil {
				return err
			}
			blob = packed{test, signature, slices.Index(outcomeOfCode[:], a.outcome), a.duration}.appendTo(blob)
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

func (w *writer) test(key Key, file string) (int64, error) {
	if id, known := w.known.tests[key]; known {
		return id, nil
	}
	id, err := w.row(`INSERT INTO tests (name, test_case, variant, module, file) VALUES (?1, ?2, ?3, ?4, ?5)
		ON CONFLICT DO UPDATE SET file = iif(?5 = '', file, ?5) RETURNING id`, key.ID, key.Case, key.Variant, key.Module, file)
	if w.known.tests == nil {
		w.known.tests = map[Key]int64{}
	}
	if err == nil && len(w.known.tests) < maxCachedTests {
		w.known.tests[key] = id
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
