package sqlite

import (
	"bytes"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"neuroflake/internal/project/checkout"
	"neuroflake/internal/track/testreport"

	"neuroflake/internal/core"
	"neuroflake/internal/track/history"
)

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

// report holds tests that each had the attempts: p a pass, f a failure, g a failure of another kind, s a skip.
func report(tests int, attempts string) *testreport.Report {
	bodies := map[rune]string{'f': `<failure message="late"/>`, 'g': `<failure message="wrong"/>`, 's': "<skipped/>"}
	var text strings.Builder
	for i := range tests {
		for _, attempt := range attempts {
			fmt.Fprintf(&text, `<testcase classname="p.A" name="t%d" time="2">%s</testcase>`, i, bodies[attempt])
		}
	}
	return must(testreport.Read("r.xml", strings.NewReader("<testsuite>"+text.String()+"</testsuite>")))
}

func ingest(t *testing.T, db *DB, origin checkout.Origin, reports ...*testreport.Report) (history.Ingested, error) {
	if origin.Time.IsZero() {
		origin.Time = time.Unix(1_800_000_000, 0)
	}
	in := history.NewIngestion(db, &checkout.Checkout{Root: filepath.Dir(db.path)}, origin, "")
	for _, r := range reports {
		if err := in.Add(t.Context(), r); err != nil {
			return history.Ingested{}, err
		}
	}
	return in.Finish(t.Context())
}

func summary(t *testing.T, db *DB) history.Summary {
	return history.NewOverview(must(db.Load(t.Context(), history.Filter{})), history.View{}).Summary
}

func TestAReportCountsOncePerRun(t *testing.T) {
	t.Parallel()
	db := newDB(t)
	first := must(ingest(t, db, checkout.Origin{Commit: "a"}, report(3, "fp"), report(3, "fp")))
	again := must(ingest(t, db, checkout.Origin{Commit: "a"}, report(3, "fp")))
	if first.Merged != (history.Merged{Recorded: 1, Duplicates: 1}) || again.Merged != (history.Merged{Duplicates: 1}) || again.Flaky != 3 || summary(t, db).Runs != 6 {
		t.Errorf("first %+v, again %+v, stored %+v", first, again, summary(t, db))
	}
	must(ingest(t, db, checkout.Origin{Commit: "a", Run: "2"}, report(3, "fp")))
	if got := summary(t, db).Runs; got != 12 {
		t.Errorf("%d runs after an equal report of another run", got)
	}
}

func TestConcurrentWritersLoseNothing(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "h.db")
	var writers sync.WaitGroup
	for writer := range 6 {
		writers.Go(func() {
			db := must(Create(t.Context(), path))
			defer db.Close()
			// Each run is offered by two writers.
			for run := range 3 {
				must(ingest(t, db, checkout.Origin{Commit: "a", Run: fmt.Sprint(writer/2, run)}, report(10, "p")))
			}
		})
	}
	writers.Wait()
	db := must(Open(t.Context(), path))
	defer db.Close()
	if got := summary(t, db); got.Tests != 10 || got.Runs != 90 {
		t.Errorf("%+v", got)
	}
}

func TestAFullDiskKeepsEarlierResults(t *testing.T) {
	t.Parallel()
	db := newDB(t)
	must(ingest(t, db, checkout.Origin{Commit: "a"}, report(5, "p")))
	// SQLite raises this to the present size, and then fails as it does on a full disk.
	must(db.sql.Exec("PRAGMA max_page_count = 1"))
	if _, err := ingest(t, db, checkout.Origin{Commit: "b"}, report(500, "p")); err == nil || !strings.Contains(err.Error(), "free some space") {
		t.Fatalf("error %v", err)
	}
	if got := summary(t, db); got.Runs != 5 {
		t.Errorf("after the failure: %+v", got)
	}
	must(db.sql.Exec("PRAGMA max_page_count = 100000"))
	must(ingest(t, db, checkout.Origin{Commit: "b"}, report(500, "p")))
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

func TestMergeEqualsIngestingTogether(t *testing.T) {
	t.Parallel()
	together, merged, shards := newDB(t), newDB(t), []*DB{newDB(t), newDB(t)}
	for i, attempts := range []string{"p", "gp", "f", "s"} {
		for _, db := range []*DB{together, shards[i%2], shards[0]} {
			must(ingest(t, db, checkout.Origin{Commit: fmt.Sprint(i / 2), Branch: "main"}, report(4-i, attempts)))
		}
	}
	for _, db := range []*DB{together, shards[1]} {
		must(0, history.RecordReruns(t.Context(), db, history.RerunSource, &checkout.Checkout{Root: t.TempDir()}, checkout.Origin{Commit: "1", Time: time.Unix(1_800_000_000, 0)},
			[]history.Rerun{{ID: "p.A#t0", Attempts: report(1, "pp").Tests[0].Attempts, Verdict: history.Verdict{Verdict: core.Flake, Causes: []core.Cause{core.Clock}, Signatures: []string{"zone"}}}}))
	}
	for _, source := range []*DB{shards[1], shards[0], shards[1]} {
		must(merged.Import(t.Context(), source.Reports(t.Context())))
	}
	describe := func(db *DB) string {
		return string(must(json.Marshal(history.NewOverview(must(db.Load(t.Context(), history.Filter{})), history.View{}))))
	}
	if got, want := describe(merged), describe(together); got != want || !strings.Contains(got, "CLOCK") {
		t.Errorf("merged:\n%s\nwant:\n%s", got, want)
	}
}

// The sample was written by the first release. Never write it again.
func TestVersionOneStillOpens(t *testing.T) {
	t.Parallel()
	db := newDB(t)
	must(0, os.WriteFile(db.path+"1", must(os.ReadFile("../testdata/version1.db")), 0o666))
	old := must(Open(t.Context(), db.path+"1"))
	defer old.Close()
	must(db.Import(t.Context(), old.Reports(t.Context())))
	s := must(db.Load(t.Context(), history.Filter{}))[0].Stats()
	if s.ID != "p.A#t0" || s.Passes != 3 || s.Flakes != 1 || s.Skips != 1 || s.LostSeconds != 2 || s.Signatures[0] != "late" || s.Verdict.Causes[0] != "TIMING" {
		t.Errorf("%+v", s)
	}
}

func FuzzUnpack(f *testing.F) {
	f.Add(packed{7, 3, codeOf(core.Errored), time.Second}.appendTo(nil))
	f.Fuzz(func(t *testing.T, blob []byte) {
		_ = unpack(blob, func(p packed) bool {
			if err := unpack(p.appendTo(nil), func(again packed) bool { return again == p }); err != nil {
				t.Errorf("%+v does not survive packing", p)
			}
			return true
		})
	})
}

func TestPartsAddUpToTheWhole(t *testing.T) {
	t.Parallel()
	var text strings.Builder
	for i := range 60 {
		fmt.Fprintf(&text, `<testcase classname="p.C%d" name="t%d"><flakyFailure/></testcase>`, i/7%5, i%7)
	}
	broken, whole := filepath.Join(t.TempDir(), "broken.xml"), filepath.Join(t.TempDir(), "whole.xml")
	must(0, errors.Join(os.WriteFile(broken, []byte("<testsuite>"+text.String()+"</wrong>"), 0o666),
		os.WriteFile(whole, []byte("<testsuite>"+text.String()+"</testsuite>"), 0o666)))
	db, files, parts := newDB(t), testreport.Find([]string{broken, whole}), 0
	files.PartSize = 10
	in := history.NewIngestion(db, &checkout.Checkout{Root: t.TempDir()}, checkout.Origin{Commit: "a"}, "")
	for part, err := range files.Reports(nil) {
		parts++
		if err != nil {
			in.DiscardParts()
		} else {
			must(0, in.Add(t.Context(), part))
		}
	}
	got := must(in.Finish(t.Context()))
	if stored := summary(t, db); parts < 6 || got.Tests != 35 || got.Flaky != 35 || got.Recorded != 1 || stored.Runs != 120 {
		t.Errorf("%d parts gave %+v, stored as %+v", parts, got, stored)
	}
}

func TestOnlyTheSameCodeMakesAFlake(t *testing.T) {
	t.Parallel()
	for name, origins := range map[string][2]checkout.Origin{
		"commits":      {{Commit: "a"}, {Commit: "b"}},
		"edits":        {{Commit: "a"}, {Commit: "a", Edits: "1"}},
		"environments": {{Commit: "a", Environment: "linux"}, {Commit: "a", Environment: "windows"}},
		"no commit":    {{}, {}},
		"same":         {{Commit: "a", Run: "1"}, {Commit: "a", Run: "2"}},
	} {
		db := newDB(t)
		must(ingest(t, db, origins[0], report(1, "f")))
		must(ingest(t, db, origins[1], report(1, "p")))
		if got := summary(t, db).Flakes; (got == 1) != (name == "same") {
			t.Errorf("%s: %d flakes", name, got)
		}
	}
}

func TestADamagedHistoryIsRefusedUntouched(t *testing.T) {
	t.Parallel()
	db := newDB(t)
	must(ingest(t, db, checkout.Origin{Commit: "a"}, report(400, "fp")))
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

func TestASetupPassesWhereItsTestsRanWithoutIt(t *testing.T) {
	t.Parallel()
	const setup, test = `<testcase classname="p.A" name=""><error message="no port"/></testcase>`, `<testcase classname="p.A" name="t"/>`
	for name, c := range map[string]struct {
		second string
		want   history.Status
	}{
		"its test ran":         {test, history.Flaky},
		"its teardown failed":  {test + setup, history.Failing},
		"its test was skipped": {`<testcase classname="p.A" name="t"><skipped/></testcase>`, history.Failing},
		"another class ran":    {`<testcase classname="p.B" name="t"/>`, history.Failing},
	} {
		db := newDB(t)
		for _, body := range []string{setup, c.second} {
			must(ingest(t, db, checkout.Origin{Commit: "a"}, must(testreport.Read("r.xml", strings.NewReader("<testsuite>"+body+"</testsuite>")))))
		}
		id := core.SetupID("p.A")
		if got := must(history.Lookup(t.Context(), db, []string{id}))[id][0].Stats().Status; got != c.want {
			t.Errorf("%s: %s, want %s", name, got, c.want)
		}
	}
}

func TestAHuntsVerdictIsProofThatSurvivesAnEdit(t *testing.T) {
	t.Parallel()
	db, root := newDB(t), t.TempDir()
	failureAt := func(line int) *testreport.Failure {
		source := "class A {" + strings.Repeat("\n", line-1) + "assertTrue(cart.isEmpty());\n}"
		must(0, os.WriteFile(filepath.Join(root, "A.java"), []byte(source), 0o666))
		return testreport.NewFailure("java.lang.AssertionError", "", fmt.Sprintf("java.lang.AssertionError\n\tat A.t(A.java:%d)", line))
	}
	found := history.Rerun{ID: "A#t", Failures: []*testreport.Failure{failureAt(3)}, Verdict: history.Verdict{Verdict: core.Flake, Causes: []core.Cause{core.Ordering}}}
	must(0, history.RecordReruns(t.Context(), db, history.HuntSource, &checkout.Checkout{Root: root}, checkout.Origin{Commit: "a"}, []history.Rerun{found}))
	proof := must(db.Load(t.Context(), history.Filter{}))[0].Proof()
	moved := failureAt(4)
	moved.Pin(t.Context(), &checkout.Checkout{Root: root}, "A.java")
	if proof.Verdict.Sentence() != "hunt said FLAKE ORDERING on a" || !moved.Matches(proof.Signatures) {
		t.Errorf("%s, with %q, for %q", proof.Verdict.Sentence(), proof.Signatures, moved.Signature())
	}
}
