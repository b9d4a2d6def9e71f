package sqlstore_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"neuroflake/internal/core"
	"neuroflake/internal/project/checkout"
	"neuroflake/internal/track/history"
)

// randomRuns makes runs of tests in two blocks, on commits that come in any order, again, and on several branches.
// Times are whole seconds, so that sums are exact.
func randomRuns(seed uint64, runs int) []*history.Report {
	random := rand.New(rand.NewPCG(seed, 1))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	var reports []*history.Report
	for run := range runs {
		commit, r := random.IntN(runs), single(fmt.Sprint(run))
		r.Recorded, r.Run, r.RunURL = someDay.Add(time.Duration(run)).UTC(), fmt.Sprint(run), fmt.Sprint("https://ci.example/", run)
		r.Revision = history.Revision{Commit: fmt.Sprint(commit), Time: someDay.Add(time.Duration(commit) * 7 * time.Hour).UTC(),
			Edits: pick("", "", "", "", "", "x"), Branch: pick("main", "main", "main", "mine", ""), Environment: pick("", "", "", "windows")}
		for test := random.IntN(2) * random.IntN(100); test < 270; test++ {
			result := history.Result{Key: history.Key{ID: fmt.Sprintf("C%d#t%03d", test/100, test)}}
			for range 1 + random.IntN(8)/7 {
				attempt := history.Attempt{Outcome: core.Passed, Duration: time.Duration(2*random.IntN(2)) * time.Second}
				if draw := random.IntN(100); draw < test%5*(test%7) || test%90 == 1 {
					attempt.Outcome, attempt.Signature, attempt.Trace = core.Failed, pick("late", "late", "wrong"), pick("", "at line 1")
				} else if draw > 95 || test == 5 {
					attempt.Outcome = core.Skipped
				}
				result.Attempts = append(result.Attempts, attempt)
			}
			r.Results = append(r.Results, result)
		}
		if run%9 == 0 {
			r.Source, r.Results = history.HuntSource, append(r.Results, history.Result{Key: history.Key{ID: fmt.Sprintf("C2#t2%02d", run%70)},
				Verdict: &history.Verdict{Verdict: core.Verdict(pick("FLAKE", "BROKEN", "STABLE")), Reproduce: "neuroflake reproduce"}})
		}
		reports = append(reports, r)
	}
	return reports
}

// recordsOf is the plain way to load: it counts every attempt of the reports that a filter admits.
func recordsOf(reports []*history.Report, filter history.Filter) []*history.Record {
	revisions, of := map[[3]string]*history.Revision{}, map[*history.Report]*history.Revision{}
	var order []*history.Revision
	for _, r := range reports {
		key := [3]string{r.Revision.Commit, r.Revision.Edits, r.Revision.Environment}
		if revisions[key] == nil {
			revisions[key] = new(r.Revision)
			revisions[key].Branch, order = "", append(order, revisions[key])
		}
		if (filter.Branch == "" || r.Revision.Branch == filter.Branch) && (filter.Environment == "" || r.Revision.Environment == filter.Environment) && !r.Revision.Time.Before(filter.Since) {
			of[r] = revisions[key]
			of[r].SeenOn(r.Revision.Branch)
		}
	}
	slices.SortStableFunc(order, func(a, b *history.Revision) int { return a.Time.Compare(b.Time) })
	byKey := map[history.Key]*history.Record{}
	var records []*history.Record
	for i, revision := range order {
		revision.Order = i
		for _, r := range reports {
			for j := 0; of[r] == revision && j < len(r.Results); j++ {
				result := r.Results[j]
				if byKey[result.Key] == nil {
					byKey[result.Key] = &history.Record{Key: result.Key}
					records = append(records, byKey[result.Key])
				}
				if record := byKey[result.Key]; result.Verdict == nil {
					record.Count(revision, result.Attempts...)
				} else {
					v := *result.Verdict
					v.Source, v.Revision = r.Source, revision
					record.Verdicts = append(record.Verdicts, v)
				}
			}
		}
	}
	slices.SortFunc(records, func(a, b *history.Record) int { return a.Compare(b.Key) })
	return slices.DeleteFunc(records, func(r *history.Record) bool { return filter.Keep != nil && !filter.Keep(r.Key) })
}

func expectSame(t *testing.T, what string, got, want any) {
	t.Helper()
	g, w, at := asJSON(got), asJSON(want), 0
	for at < min(len(g), len(w)) && g[at] == w[at] {
		at++
	}
	if at = max(0, at-200); g != w {
		t.Errorf("%s differs:\n got %.400s\nwant %.400s", what, g[at:], w[at:])
	}
}

func answersLikeAllResults(t *testing.T, e engine) {
	db, reports := e.newStore(t), randomRuns(1, 40)
	for _, report := range reports {
		must(db.Import(t.Context(), history.Stream(report)))
	}
	if statuses := summary(t, db).Statuses; len(statuses) != len(history.Statuses()) {
		t.Fatalf("the runs show only %v", statuses)
	}
	views := []history.View{{}, {Sort: "rate", Limit: 7}, {Sort: "cost", Limit: 200, OnlyTroubled: true}, {Sort: "name", Limit: 3, Status: history.Suspected}}
	for i, filter := range []history.Filter{{}, {Branch: "main"}, {Environment: "windows", Since: someDay.AddDate(0, 0, 3)},
		{Keep: func(key history.Key) bool { return strings.Contains(key.ID, "5") }}} {
		want := recordsOf(reports, filter)
		expectSame(t, fmt.Sprint("load ", i), must(db.Load(t.Context(), filter)), want)
		for _, view := range views {
			expectSame(t, fmt.Sprint("overview ", i, view), must(db.Overview(t.Context(), filter, view)), history.NewOverview(want, view))
		}
		filter.Brief = true
		for j, brief := range must(db.Load(t.Context(), filter)) {
			got, want := brief.Stats(), want[j].Stats()
			got.Seconds, got.Trend = want.Seconds, want.Trend
			expectSame(t, "a brief record", []any{got, brief.PassesSinceFailure()}, []any{want, want.Record.PassesSinceFailure()})
		}
	}
}

func allOf(t *testing.T, db history.Store) (reports []*history.Report) {
	for report, err := range db.Reports(t.Context()) {
		reports = append(reports, must(report, err))
	}
	return reports
}

func copiesWhole(t *testing.T, e engine) {
	first, there, back, reports := engine(newFile).newStore(t), e.newStore(t), engine(newFile).newStore(t), randomRuns(2, 10)
	reports = append(reports, history.NewIngestion(checkout.Without(), checkout.Origin{Commit: "built", Time: someDay.AddDate(1, 0, 0).UTC()}, "").Build(&history.Build{Job: "j", Tests: map[string]int{"": 3}}))
	reports[10].Recorded = someDay.UTC()
	must(first.Import(t.Context(), history.Stream(reports...)))
	for i, report := range allOf(t, first) {
		slices.SortStableFunc(report.Results, func(a, b history.Result) int { return a.Key.Compare(b.Key) })
		slices.SortStableFunc(reports[i].Results, func(a, b history.Result) int { return a.Key.Compare(b.Key) })
		expectSame(t, "a stored report", report, reports[i])
	}
	if pruned := must(first.Prune(t.Context(), history.Pruning{Before: someDay.AddDate(0, 0, 1)})); pruned.Days == 0 {
		t.Fatal("no daily totals to copy")
	}
	for range 2 {
		must(there.Import(t.Context(), first.Reports(t.Context())))
	}
	must(back.Import(t.Context(), there.Reports(t.Context())))
	expectSame(t, "the copy", []any{overview(t, back), len(allOf(t, back))}, []any{overview(t, first), len(allOf(t, first))})
}

func prunes(t *testing.T, e engine) {
	db, backup, reports := e.newStore(t), e.newStore(t), randomRuns(3, 20)
	gone := single("gone", history.Result{Key: history.Key{ID: "Gone#t"}, Attempts: []history.Attempt{{Outcome: core.Failed, Signature: "gone"}}})
	gone.Revision, reports = history.Revision{Commit: "old", Time: someDay}, append(reports, gone)
	for _, r := range reports {
		r.Recorded = time.Now().Add(-time.Hour)
	}
	must(db.Import(t.Context(), history.Stream(reports...)))
	must(backup.Import(t.Context(), db.Reports(t.Context())))
	how := history.Pruning{Before: someDay.AddDate(0, 0, 3), DryRun: true, Shrink: true}
	before, kept := overview(t, db), must(db.Overview(t.Context(), history.Filter{Since: how.Before}, history.View{}))
	planned := must(db.Prune(t.Context(), how))
	expectSame(t, "the history after a dry run", overview(t, db), before)

	how.DryRun = false
	if pruned := must(db.Prune(t.Context(), how)); pruned != planned || pruned.Runs == 0 || pruned.Runs != before.Summary.Runs-kept.Summary.Runs {
		t.Errorf("pruned %+v, planned %+v", pruned, planned)
	}
	must(db.Load(t.Context(), history.Filter{Keep: func(key history.Key) bool {
		if key.ID == "Gone#t" {
			t.Error("a test without results is still stored")
		}
		return false
	}}))
	// Neither an old copy nor the daily totals may count twice.
	must(db.Import(t.Context(), backup.Reports(t.Context())))
	must(backup.Import(t.Context(), db.Reports(t.Context())))
	expectSame(t, "what is left", []any{overview(t, db).Tests, overview(t, db).Days()}, []any{kept.Tests, before.Days()})
	expectSame(t, "the old copy", overview(t, backup), before)
}

func sparesLastCommit(t *testing.T, e engine) {
	db, now := e.newStore(t), time.Now()
	for commit, days := range map[string]int{"older": 200, "last": 100} {
		must(ingest(t, db, checkout.Origin{Commit: commit, Branch: "main", Time: now.AddDate(0, 0, -days)}, report(1, "p")))
	}
	abandoned := passes("abandoned", "p.A", 1)
	abandoned.Revision, abandoned.Recorded = history.Revision{Commit: "x", Branch: "old", Time: now.AddDate(0, 0, -50)}, now.AddDate(0, 0, -50)
	must(db.Import(t.Context(), history.Stream(abandoned)))
	must(db.Prune(t.Context(), history.Pruning{Before: now.AddDate(0, 0, -30)}))
	if left := overview(t, db).Revisions; len(left) != 1 || left[0].Revision.Commit != "last" {
		t.Errorf("left: %s", asJSON(left))
	}
}
