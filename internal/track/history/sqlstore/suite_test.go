package sqlstore_test

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"neuroflake/internal/core"
	"neuroflake/internal/project/checkout"
	"neuroflake/internal/testutil/postgrestest"
	"neuroflake/internal/track/history"
	"neuroflake/internal/track/history/postgres"
	"neuroflake/internal/track/history/sqlite"
	"neuroflake/internal/track/testreport"
)

// engine names a new place for a history.
type engine func(testing.TB) string

func TestSQLite(t *testing.T) {
	t.Parallel()
	runSuite(t, newFile)
}

func TestPostgreSQL(t *testing.T) {
	t.Parallel()
	// Fewer connections than jobs, so that some must wait for one.
	runSuite(t, postgrestest.Start(t, "fsync=off", "max_connections=40").NewHistory)
}

func runSuite(t *testing.T, e engine) {
	// This one runs alone, since it takes every connection.
	t.Run("fifty jobs lose and double nothing", func(t *testing.T) { servesFiftyJobs(t, e) })
	for name, test := range map[string]func(*testing.T, engine){
		"a report counts once for each run":              countsOnce,
		"merging equals ingesting together":              mergesLikeIngesting,
		"parts add up to the whole":                      addsUpParts,
		"only the same code makes a flake":               comparesSameCode,
		"a set-up passes where its tests ran without it": passesSetups,
		"a hunt's verdict survives an edit":              keepsProof,
		"a test follows its file":                        followsFiles,
		"any text is stored":                             storesAnyText,
		"builds are kept by job and branch":              keepsBuilds,
		"failures keep their traces and runs":            keepsFailures,
		"a killed job leaves nothing":                    survivesAKill,
		"a failed source leaves nothing":                 survivesABadSource,
		"answers equal those from all results":           answersLikeAllResults,
		"a copy is whole":                                copiesWhole,
		"pruning keeps daily totals":                     prunes,
		"pruning spares a quiet branch's last commit":    sparesLastCommit,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, e)
		})
	}
}

func newFile(t testing.TB) string { return filepath.Join(t.TempDir(), "a ?#%.db") }

func create(ctx context.Context, location string) history.Store {
	if must(history.KindOf(location)) == history.InPostgres {
		return must(postgres.Create(ctx, must(postgres.ParseAddress(location))))
	}
	return must(sqlite.Create(ctx, location))
}

func (e engine) newStore(t *testing.T) history.Store {
	db := create(t.Context(), e(t))
	t.Cleanup(func() { db.Close() })
	return db
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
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

var someDay = time.Unix(1_800_000_000, 0)

func ingest(t *testing.T, db history.Store, origin checkout.Origin, reports ...*testreport.Report) (history.Ingested, error) {
	if origin.Time.IsZero() {
		origin.Time = someDay
	}
	in := history.NewIngestion(checkout.Without(), origin, "")
	var converted []*history.Report
	for _, r := range reports {
		converted = append(converted, in.Convert(t.Context(), r))
	}
	merged, err := db.Import(t.Context(), history.Stream(converted...))
	return history.Ingested{Counts: in.Counts(), Merged: merged}, err
}

func overview(t *testing.T, db history.Store) *history.Overview {
	return must(db.Overview(t.Context(), history.Filter{}, history.View{}))
}

func summary(t *testing.T, db history.Store) history.Summary { return overview(t, db).Summary }

func asJSON(value any) string { return string(must(json.Marshal(value))) }

func countsOnce(t *testing.T, e engine) {
	db := e.newStore(t)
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

func mergesLikeIngesting(t *testing.T, e engine) {
	together, merged, shards := e.newStore(t), e.newStore(t), []history.Store{e.newStore(t), e.newStore(t)}
	for i, attempts := range []string{"p", "gp", "f", "s"} {
		for _, db := range []history.Store{together, shards[i%2], shards[0]} {
			must(ingest(t, db, checkout.Origin{Commit: fmt.Sprint(i / 2), Branch: "main"}, report(4-i, attempts)))
		}
	}
	for _, db := range []history.Store{together, shards[1]} {
		must(db.Import(t.Context(), history.Stream(history.RerunReport(t.Context(), history.RerunSource, &checkout.Checkout{Root: t.TempDir()}, checkout.Origin{Commit: "1", Time: someDay},
			[]history.Rerun{{ID: "p.A#t0", Attempts: report(1, "pp").Tests[0].Attempts, Verdict: history.Verdict{Verdict: core.Flake, Causes: []core.Cause{core.Clock}, Signatures: []string{"zone"}}}}))))
	}
	for _, source := range []history.Store{shards[1], shards[0], shards[1]} {
		must(merged.Import(t.Context(), source.Reports(t.Context())))
	}
	if got, want := asJSON(overview(t, merged)), asJSON(overview(t, together)); got != want || !strings.Contains(got, "CLOCK") {
		t.Errorf("merged:\n%s\nwant:\n%s", got, want)
	}
}

func addsUpParts(t *testing.T, e engine) {
	var text strings.Builder
	for i := range 60 {
		fmt.Fprintf(&text, `<testcase classname="p.C%d" name="t%d"><flakyFailure/></testcase>`, i/7%5, i%7)
	}
	broken, whole := filepath.Join(t.TempDir(), "broken.xml"), filepath.Join(t.TempDir(), "whole.xml")
	must(0, errors.Join(os.WriteFile(broken, []byte("<testsuite>"+text.String()+"</wrong>"), 0o666),
		os.WriteFile(whole, []byte("<testsuite>"+text.String()+"</testsuite>"), 0o666)))
	db, files := e.newStore(t), testreport.Find([]string{broken, whole})
	files.PartSize = 10
	in := history.NewIngestion(checkout.Without(), checkout.Origin{Commit: "a"}, "")
	var converted []*history.Report
	for part, err := range files.Reports(nil) {
		if err != nil {
			converted = append(converted, in.Void())
		} else {
			converted = append(converted, in.Convert(t.Context(), part))
		}
	}
	got, parts := history.Ingested{Counts: in.Counts(), Merged: must(db.Import(t.Context(), history.Stream(converted...)))}, len(converted)
	if stored := summary(t, db); parts < 6 || got.Tests != 35 || got.Flaky != 35 || got.Recorded != 1 || stored.Runs != 120 {
		t.Errorf("%d parts gave %+v, stored as %+v", parts, got, stored)
	}
}

func comparesSameCode(t *testing.T, e engine) {
	for name, origins := range map[string][2]checkout.Origin{
		"commits":      {{Commit: "a"}, {Commit: "b"}},
		"edits":        {{Commit: "a"}, {Commit: "a", Edits: "1"}},
		"environments": {{Commit: "a", Environment: "linux"}, {Commit: "a", Environment: "windows"}},
		"no commit":    {{}, {}},
		"same":         {{Commit: "a", Run: "1"}, {Commit: "a", Run: "2"}},
	} {
		db := e.newStore(t)
		must(ingest(t, db, origins[0], report(1, "f")))
		must(ingest(t, db, origins[1], report(1, "p")))
		if got := summary(t, db).Flakes; (got == 1) != (name == "same") {
			t.Errorf("%s: %d flakes", name, got)
		}
	}
}

func passesSetups(t *testing.T, e engine) {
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
		db := e.newStore(t)
		for _, body := range []string{setup, c.second} {
			must(ingest(t, db, checkout.Origin{Commit: "a"}, must(testreport.Read("r.xml", strings.NewReader("<testsuite>"+body+"</testsuite>")))))
		}
		id := core.SetupID("p.A")
		if got := must(history.Lookup(t.Context(), db, []string{id}))[id][0].Stats().Status; got != c.want {
			t.Errorf("%s: %s, want %s", name, got, c.want)
		}
	}
}

func keepsProof(t *testing.T, e engine) {
	db, root := e.newStore(t), t.TempDir()
	failureAt := func(line int) *testreport.Failure {
		source := "class A {" + strings.Repeat("\n", line-1) + "assertTrue(cart.isEmpty());\n}"
		must(0, os.WriteFile(filepath.Join(root, "A.java"), []byte(source), 0o666))
		return testreport.NewFailure("java.lang.AssertionError", "", fmt.Sprintf("java.lang.AssertionError\n\tat A.t(A.java:%d)", line))
	}
	found := history.Rerun{ID: "A#t", Failures: []*testreport.Failure{failureAt(3)}, Verdict: history.Verdict{Verdict: core.Flake, Causes: []core.Cause{core.Ordering}}}
	must(db.Import(t.Context(), history.Stream(history.RerunReport(t.Context(), history.HuntSource, &checkout.Checkout{Root: root}, checkout.Origin{Commit: "a"}, []history.Rerun{found}))))
	proof := must(db.Load(t.Context(), history.Filter{}))[0].Proof()
	moved := failureAt(4)
	moved.Pin(t.Context(), &checkout.Checkout{Root: root}, "A.java")
	if proof.Verdict.Sentence() != "hunt said FLAKE ORDERING on a" || !moved.Matches(proof.Signatures) {
		t.Errorf("%s, with %q, for %q", proof.Verdict.Sentence(), proof.Signatures, moved.Signature())
	}
}

func storesAnyText(t *testing.T, e engine) {
	db, long := e.newStore(t), ""
	for len(long) < 10_000 {
		long += rand.Text()
	}
	for given, want := range map[string]string{"'); DROP TABLE nf_tests; -- $1 \\": "", "é\x00\x1f\xff": "é??\ufffd", long: ""} {
		want = cmp.Or(want, given)
		r := single(given, history.Result{Key: history.Key{ID: given + "#t", Case: given}, File: given, Attempts: []history.Attempt{{Outcome: core.Failed, Signature: given}}})
		r.Revision = history.Revision{Commit: given, Branch: given, Environment: given}
		must(db.Import(t.Context(), history.Stream(r)))
		got := must(db.Load(t.Context(), history.Filter{IDs: []string{given + "#t"}, Branch: given, Environment: given}))
		if len(got) != 1 || got[0].Case != want || got[0].File != want || got[0].Tallies[0].Signatures[0] != want || got[0].Tallies[0].Revision.Commit != want {
			t.Errorf("%.40q came back as %.200s", given, asJSON(got))
		}
	}
}

func followsFiles(t *testing.T, e engine) {
	db := e.newStore(t)
	for i, file := range []string{"Old.java", "New.java", ""} {
		report := passes(fmt.Sprint(i), "p.A", 3)
		report.Results[1].File = file
		must(db.Import(t.Context(), history.Stream(report)))
	}
	if got := must(db.Load(t.Context(), history.Filter{})); len(got) != 3 || got[0].File != "" || got[1].File != "New.java" || got[1].Stats().Runs != 3 {
		t.Error(asJSON(got))
	}
}

func single(identity string, results ...history.Result) *history.Report {
	hash := sha256.Sum256([]byte(identity))
	return &history.Report{Identity: hash[:], Stamp: hash[:], Source: "junit", Recorded: time.Now(), Results: results}
}

func keepsBuilds(t *testing.T, e engine) {
	db := e.newStore(t)
	for i := range 39 {
		origin := checkout.Origin{Commit: fmt.Sprint(i), Branch: []string{"master", "mine", "theirs"}[i%3], Time: someDay}
		in := history.NewIngestion(checkout.Without(), origin, "")
		must(db.Import(t.Context(), history.Stream(in.Build(&history.Build{Job: "unit", Tests: map[string]int{"core": i}}), in.Build(&history.Build{Job: "other"}))))
	}
	builds := must(db.RecentBuilds(t.Context(), "unit", "mine"))
	if len(builds) != 20 || builds[0].Tests["core"] != 37 || builds[1].Revision.Branch != "master" || builds[19].Tests["core"] != 9 {
		t.Errorf("%+v", builds)
	}
	if onMain, latest := must(db.RecentBuilds(t.Context(), "unit", "master")), must(db.LatestReported(t.Context())); len(onMain) != 10 || latest != nil {
		t.Errorf("%d builds on master; a runner reported on %v", len(onMain), latest)
	}
}

func keepsFailures(t *testing.T, e engine) {
	db, key := e.newStore(t), history.Key{ID: "p.A#t1"}
	must(ingest(t, db, checkout.Origin{Commit: "a", Branch: "main", Run: "1", URL: "https://ci.example/1"}, report(3, "fp")))
	must(ingest(t, db, checkout.Origin{Commit: "b", Branch: "mine", Environment: "linux"}, report(3, "gg")))
	all, onMain := must(db.Failures(t.Context(), history.Filter{}, key, 1)), must(db.Failures(t.Context(), history.Filter{Branch: "main"}, key, 9))
	if len(all) != 1 || all[0].Trace != "wrong" || all[0].Flake || len(onMain) != 1 || !onMain[0].Flake || onMain[0].RunURL != "https://ci.example/1" || onMain[0].Signature != "late" {
		t.Errorf("all %+v, on main %+v", all, onMain)
	}
	if lanes := fmt.Sprint(must(db.Lanes(t.Context()))); lanes != "[{mine linux} {main }]" {
		t.Error(lanes)
	}
}
