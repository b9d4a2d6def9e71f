package historyreport

import (
	"bytes"
	"encoding/json"
	"errors"
	"iter"
	"strings"
	"testing"

	"neuroflake/internal/core"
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
