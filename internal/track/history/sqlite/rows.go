package sqlite

import (
	"strings"

	"neuroflake/internal/track/history"
)

// fieldSeparator is never part of a stored key or file. Of the reports, only a Go stream could hold it.
const fieldSeparator = "\x1f"

func storable(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, fieldSeparator, "?"), "\x00", "?")
}

// maxCachedTests bounds the memory of an ingestion.
const maxCachedTests = 200_000

// rowCache remembers the rows of tests and signatures, which are never deleted.
type rowCache struct {
	tests      map[history.Key]knownTest
	signatures map[string]int64
}

type knownTest struct {
	id   int64
	file string
}

// expect reads all known tests at once, if that is cheaper than asking for so many one by one.
func (t *transaction) expect(tests int) error {
	const rowsReadPerLookup = 8 // A judgement: one look-up costs as much as reading so many rows in bulk.
	rows, err := t.row(`SELECT ifnull(max(id), 0) FROM tests`)
	if err != nil || t.known.tests != nil || rows > min(int64(tests)*rowsReadPerLookup, maxCachedTests) {
		return err
	}
	t.known.tests = make(map[history.Key]knownTest, rows)
	return eachTest(t.ctx, t.tx, func(id int64, key history.Key, file string) { t.known.tests[key] = knownTest{id, file} })
}

func (t *transaction) test(key history.Key, file string) (int64, error) {
	key, file = history.Key{ID: storable(key.ID), Case: storable(key.Case), Variant: storable(key.Variant), Module: storable(key.Module)}, storable(file)
	if known, found := t.known.tests[key]; found && (file == "" || file == known.file) {
		return known.id, nil
	}
	id, err := t.insert(`INSERT OR IGNORE INTO tests (name, test_case, variant, module, file) VALUES (?, ?, ?, ?, ?)`, key.ID, key.Case, key.Variant, key.Module, file)
	if id == 0 && err == nil {
		id, err = t.row(`SELECT id FROM tests WHERE name = ? AND test_case = ? AND variant = ? AND module = ?`, key.ID, key.Case, key.Variant, key.Module)
		if file != "" && err == nil {
			_, err = t.row(`UPDATE tests SET file = ?1 WHERE id = ?2 AND file <> ?1`, file, id)
		}
	}
	if t.known.tests == nil {
		t.known.tests = map[history.Key]knownTest{}
	}
	if err == nil && len(t.known.tests) < maxCachedTests {
		t.known.tests[key] = knownTest{id, file}
	}
	return id, err
}

func (t *transaction) signature(text string) (int64, error) {
	if id, known := t.known.signatures[text]; known || text == "" {
		return id, nil
	}
	id, err := t.row(`INSERT INTO signatures (text) VALUES (?) ON CONFLICT DO UPDATE SET text = text RETURNING id`, text)
	if t.known.signatures == nil {
		t.known.signatures = map[string]int64{}
	}
	t.known.signatures[text] = id
	return id, err
}
