package historyreport

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"iter"
	"path/filepath"
	"strings"
	"testing"

	"neuroflake/internal/base/atomicfile"
	"neuroflake/internal/core"
	"neuroflake/internal/testutil/browsertest"
	"neuroflake/internal/track/history"
)

var (
	pass    = history.Attempt{Outcome: core.Passed}
	failure = history.Attempt{Outcome: core.Failed, Signature: "late"}
)

// overviewOf makes one test with the attempts of each revision.
func overviewOf(id string, revisions ...[]history.Attempt) *history.Overview {
	record := &history.Record{Key: history.Key{ID: id}}
	for i, attempts := range revisions {
		revision := &history.Revision{Commit: string(rune('a' + i)), Order: i}
		for _, attempt := range attempts {
			record.Count(revision, attempt)
		}
	}
	return history.NewOverview([]*history.Record{record}, history.View{})
}

func reportsOf(results ...history.Result) iter.Seq2[*history.Report, error] {
	return func(yield func(*history.Report, error) bool) { yield(&history.Report{Results: results}, nil) }
}

func TestJSONIsValid(t *testing.T) {
	t.Parallel()
	var export, overview bytes.Buffer
	var both struct {
		Results []Row
		Tests   []history.Stats
	}
	attempts := []history.Attempt{failure, pass}
	err := errors.Join(ExportJSON(&export, reportsOf(history.Result{Attempts: attempts}), true), WriteJSON(&overview, overviewOf("a#b", attempts)))
	if err := errors.Join(err, json.Unmarshal(export.Bytes(), &both), json.Unmarshal(overview.Bytes(), &both)); err != nil {
		t.Fatal(err)
	}
	if len(both.Results) != 2 || both.Results[0].Signature != "late" || len(both.Tests) != 1 || both.Tests[0].FlakeRate != 0.5 {
		t.Errorf("%+v", both)
	}
}

func TestPageKeepsNamesAsText(t *testing.T) {
	t.Parallel()
	var page strings.Builder
	if err := WriteHTML(&page, overviewOf(`a#<script>alert(1)</script>`, []history.Attempt{pass}, []history.Attempt{failure, pass}, []history.Attempt{failure})); err != nil {
		t.Fatal(err)
	}
	for want, times := range map[string]int{"<script": 0, "&lt;script&gt;": 1, `<rect class="flake" width=".9" height="50"/>`: 2, "c: 0 passed, 0 flaked, 1 failed": 2} {
		if got := strings.Count(page.String(), want); got != times {
			t.Errorf("%s appears %d times, want %d", want, got, times)
		}
	}
}

func TestExportKeepsControlCharactersFromTheTerminal(t *testing.T) {
	t.Parallel()
	const hostile = "a#\x1b[2J\a\x7f\u009b31m\u202e\ré"
	result := history.Result{Key: history.Key{ID: hostile, Module: hostile}, Attempts: []history.Attempt{{Outcome: core.Failed, Signature: hostile}}}
	var asCSV, asJSON bytes.Buffer
	var row Row
	if err := errors.Join(ExportCSV(&asCSV, reportsOf(result)), ExportJSON(&asJSON, reportsOf(result), false), json.Unmarshal(asJSON.Bytes(), &row)); err != nil {
		t.Fatal(err)
	}
	if both := asCSV.String() + asJSON.String(); strings.ContainsAny(both, "\x1b\a\x7f\u009b\u202e\r") || row.ID != hostile {
		t.Errorf("%q reads back as %q", both, row.ID)
	}
}

func TestPageOfARegressionInABrowser(t *testing.T) {
	t.Parallel()
	broken := history.Attempt{Outcome: core.Failed, Signature: "wrong " + strings.Repeat("x", 300)}
	overview := overviewOf("a.Long"+strings.Repeat("Name", 30)+"#b", []history.Attempt{failure, pass}, []history.Attempt{broken, broken})
	file := filepath.Join(t.TempDir(), "page.html")
	if err := atomicfile.Write(file, func(w io.Writer) error { return WriteHTML(w, overview) }); err != nil {
		t.Fatal(err)
	}
	page := browsertest.Open(t, "file://"+file)
	page.Expect(`document.querySelector(".message").innerText.slice(0, 17)`, "Fails with: wrong")
	page.Expect(`document.querySelector("[data-label=Failures]").innerText`, "3")
	page.Expect(`[...document.querySelectorAll(".scale span")].map(mark => mark.innerText)`, "100%,50%,0%")
	page.ExpectToFitAPhone("history")
}
