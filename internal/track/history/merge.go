package history

import (
	"context"
	"database/sql"
	"os"
	"slices"
	"time"
)

// eachReport unpacks every stored report, in the order of recording.
func (db *DB) eachReport(ctx context.Context, visit func(*header, []result) error) error {
	return db.read(ctx, func(tx *sql.Tx) error {
		t, err := loadTables(ctx, tx, nil)
		if err != nil {
			return err
		}
		verdicts, err := t.verdictsByReport(ctx, tx)
		if err != nil {
			return err
		}
		var h header
		var id, revision, recorded int64
		var branch string
		var blob sql.RawBytes
		return eachRow(ctx, tx, `SELECT id, identity, stamp, revision, branch, run, source, recorded, attempts FROM reports ORDER BY id`,
			[]any{&id, &h.identity, &h.stamp, &revision, &branch, &h.run, &h.source, &recorded, &blob}, func() error {
				results, err := t.results(blob)
				if err != nil || t.revisions[revision] == nil {
					return errDamaged
				}
				h.revision, h.recorded = *t.revisions[revision], time.Unix(0, recorded).UTC()
				h.revision.Branch = branch
				return visit(&h, append(results, verdicts[id]...))
			})
	})
}

func (t *tables) results(blob []byte) ([]result, error) {
	var results []result
	err := unpack(blob, func(p packed) bool {
		test := t.test(p.test)
		if test == nil {
			return false
		}
		if len(results) == 0 || results[len(results)-1].key != test.Key {
			results = append(results, result{key: test.Key, file: test.File})
		}
		last := &results[len(results)-1]
		last.attempts = append(last.attempts, attempt{outcomeOfCode[p.code], p.duration, t.signatures[p.signature]})
		return true
	})
	return results, err
}

func (t *tables) verdictsByReport(ctx context.Context, tx *sql.Tx) (map[int64][]result, error) {
	found := map[int64][]result{}
	var report, test int64
	var verdict, causes, signatures string
	err := eachRow(ctx, tx, `SELECT report, test, verdict, causes, signatures FROM verdicts ORDER BY report, test`,
		[]any{&report, &test, &verdict, &causes, &signatures}, func() error {
			record := t.test(test)
			if record == nil {
				return errDamaged
			}
			found[report] = append(found[report], result{key: record.Key, file: record.File,
				verdict: &Verdict{Verdict: verdict, Causes: lines(causes), Signatures: lines(signatures)}})
			return nil
		})
	return found, err
}

// Merged counts the reports that were new to a history, and those that it had.
type Merged struct {
	Recorded   int `json:"recorded"`
	Duplicates int `json:"duplicates"`
}

// Merge copies the reports of another history that this one lacks: all, or none if it fails.
func (db *DB) Merge(ctx context.Context, path string) (Merged, error) {
	source, err := Open(ctx, path)
	if err != nil {
		return Merged{}, err
	}
	defer source.Close()
	var merged Merged
	if SameFile(db.path, path) {
		err := source.eachReport(ctx, func(*header, []result) error { merged.Duplicates++; return nil })
		return merged, err
	}
	err = db.record(ctx, &rowCache{}, func(w *writer) error {
		var writeErr error
		readErr := source.eachReport(ctx, func(h *header, results []result) error {
			var stored bool
			if stored, writeErr = w.has(h, false); stored || writeErr != nil {
				merged.Duplicates++
			} else {
				merged.Recorded++
				writeErr = w.add(h, slices.Values(results))
			}
			return writeErr
		})
		if writeErr != nil {
			return writeErr
		}
		return readErr
	})
	if err != nil {
		return Merged{}, err
	}
	return merged, nil
}

// SameFile reports whether two paths lead to one existing file.
func SameFile(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}
