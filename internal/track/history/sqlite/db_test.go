package sqlite

import (
	"bytes"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"neuroflake/internal/core"
	"neuroflake/internal/track/history"
)

// The tests that hold for any database are in package sqlstore.

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newDB(t *testing.T) *DB {
	db := must(Create(t.Context(), filepath.Join(t.TempDir(), "a ?#%.db")))
	t.Cleanup(func() { db.Close() })
	return db
}

// add records a pass of so many tests on a commit.
func add(t *testing.T, db *DB, commit string, tests int) (history.Merged, error) {
	report := &history.Report{Identity: []byte(commit), Stamp: []byte(commit), Revision: history.Revision{Commit: commit}}
	for i := range tests {
		report.Results = append(report.Results, history.Result{Key: history.Key{ID: fmt.Sprint("p.A#t", i)}, Attempts: []history.Attempt{{Outcome: core.Passed}}})
	}
	return db.Import(t.Context(), history.Stream(report))
}

func summary(t *testing.T, db *DB) history.Summary {
	return must(db.Overview(t.Context(), history.Filter{}, history.View{})).Summary
}

func TestAFullDiskKeepsEarlierResults(t *testing.T) {
	t.Parallel()
	db := newDB(t)
	must(add(t, db, "a", 5))
	// SQLite raises this to the present size, and then fails as it does on a full disk.
	must(db.sql.Exec("PRAGMA max_page_count = 1"))
	if _, err := add(t, db, "b", 500); err == nil || !strings.Contains(err.Error(), "free some space") {
		t.Fatalf("error %v", err)
	}
	if got := summary(t, db); got.Runs != 5 {
		t.Errorf("after the failure: %+v", got)
	}
	must(db.sql.Exec("PRAGMA max_page_count = 100000"))
	must(add(t, db, "b", 500))
	if got := summary(t, db); got.Runs != 505 {
		t.Errorf("after the retry: %+v", got)
	}
}

func TestUnusableFilesAreLeftAlone(t *testing.T) {
	t.Parallel()
	newer, foreign, text := newDB(t), filepath.Join(t.TempDir(), "other.db"), filepath.Join(t.TempDir(), "notes.txt")
	must(newer.sql.Exec("PRAGMA user_version = " + strconv.Itoa(schemaVersion+1)))
	other := must(sql.Open("sqlite", foreign))
	must(other.Exec("CREATE TABLE t (a)"))
	must(0, errors.Join(other.Close(), os.WriteFile(text, bytes.Repeat([]byte("notes "), 100), 0o666)))
	for path, want := range map[string]string{newer.path: "upgrade", foreign: "another program", text: "not a database"} {
		before := must(os.ReadFile(path))
		if _, err := Create(t.Context(), path); !errors.Is(err, history.ErrUnusable) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: error %v", path, err)
		}
		if !bytes.Equal(before, must(os.ReadFile(path))) {
			t.Errorf("%s was changed", path)
		}
	}
}

func TestADamagedHistoryIsRefusedUntouched(t *testing.T) {
	t.Parallel()
	db := newDB(t)
	must(add(t, db, "a", 400))
	whole := must(os.ReadFile(db.path))
	const page = 4096
	var damages [][]byte
	for _, length := range []int{1, 50, 100, page, len(whole) / 2, len(whole) - page, len(whole) - 1} {
		damages = append(damages, whole[:length])
	}
	for start := 0; start < len(whole); start += page {
		zeroed := bytes.Clone(whole)
		clear(zeroed[start : start+page])
		damages = append(damages, zeroed)
	}
	for i, content := range damages {
		path := filepath.Join(t.TempDir(), "h.db")
		must(0, os.WriteFile(path, content, 0o666))
		_, err := Create(t.Context(), path)
		if !errors.Is(err, history.ErrUnusable) || !strings.Contains(err.Error(), "move the file away") || !bytes.Equal(content, must(os.ReadFile(path))) {
			t.Errorf("damage %d, of %d bytes: error %v", i, len(content), err)
		}
	}
}

func sample(t *testing.T, name string) (path string, content []byte) {
	path, content = filepath.Join(t.TempDir(), name), must(os.ReadFile("../testdata/"+name))
	must(0, os.WriteFile(path, content, 0o666))
	return path, content
}

// Each sample was written by the release that brought its version. Never write one again.
func TestEveryVersionStillOpens(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"version1.db", "version2.db"} {
		path, content := sample(t, name)
		check := func(db *DB) {
			defer db.Close()
			s := must(db.Load(t.Context(), history.Filter{}))[0].Stats()
			if s.ID != "p.A#t0" || s.Passes != 3 || s.Flakes != 1 || s.Skips != 1 || s.LostSeconds != 2 || s.Signatures[0] != "late" || s.Verdict.Causes[0] != "TIMING" {
				t.Errorf("%s: %+v", name, s)
			}
		}
		read := must(Open(t.Context(), path))
		var reports []*history.Report
		for report, err := range read.Reports(t.Context()) {
			reports = append(reports, must(report, err))
		}
		check(read)
		if !bytes.Equal(content, must(os.ReadFile(path))) {
			t.Errorf("reading changed %s", name)
		}
		written := must(Create(t.Context(), path))
		var version int
		must(0, written.sql.QueryRow("PRAGMA user_version").Scan(&version))
		if merged := must(written.Import(t.Context(), history.Stream(reports...))); version != schemaVersion || merged != (history.Merged{Duplicates: len(reports)}) {
			t.Errorf("%s has version %d, and took its own reports as %+v", name, version, merged)
		}
		check(written)
	}
}

func TestAFailedMigrationChangesNothing(t *testing.T) {
	t.Parallel()
	path, _ := sample(t, "version1.db")
	old := must(sql.Open("sqlite", path))
	must(old.Exec("UPDATE reports SET attempts = x'ff' WHERE id = (SELECT max(id) FROM reports)"))
	must(0, old.Close())
	before := must(os.ReadFile(path))
	if _, err := Create(t.Context(), path); !errors.Is(err, history.ErrUnusable) || !bytes.Equal(before, must(os.ReadFile(path))) {
		t.Errorf("error %v", err)
	}
}
