package bundle

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"
	"testing"
	"time"

	"neuroflake/internal/core"
	"neuroflake/internal/track/history"
)

// readAll joins the parts of each report.
func readAll(reports history.Reports) (whole []*history.Report, err error) {
	var parts []history.Result
	for report, err := range reports {
		if err != nil {
			return nil, err
		}
		if parts = append(parts, report.Results...); report.IsWhole() {
			report.Results, parts, whole = parts, nil, append(whole, report)
		}
	}
	return whole, nil
}

func sample(tests int) []*history.Report {
	at := time.Unix(1_800_000_000, 0).UTC()
	revision := history.Revision{Commit: "a", Edits: "e", Environment: "linux", Branch: "main", Time: at}
	report := &history.Report{Identity: []byte{1}, Stamp: []byte{2}, MatchStamp: true, Revision: revision, Run: "7", RunURL: "https://ci.example/7", Source: "hunt", Recorded: at}
	for i := range tests {
		report.Results = append(report.Results, history.Result{Key: history.Key{ID: fmt.Sprint("p.A#t", i), Case: "[1]", Variant: "v", Module: "core"}, File: "A.java",
			Attempts: []history.Attempt{{Outcome: core.Failed, Duration: time.Second, Signature: "late", Trace: "at A.t"}, {Outcome: core.Passed}},
			Verdict:  &history.Verdict{Verdict: core.Flake, Causes: []core.Cause{core.Timing}, Signatures: []string{"late"}, Reproduce: "a line"}})
	}
	return []*history.Report{report, {Identity: []byte{3}, Stamp: []byte{3}, Revision: revision, Source: "run", Build: &history.Build{Job: "j", Tests: map[string]int{"core": tests}}}}
}

func written(t *testing.T, reports []*history.Report) []byte {
	var content bytes.Buffer
	if count, err := Write(&content, history.Stream(reports...)); err != nil || count != len(reports) {
		t.Fatalf("%d reports, error %v", count, err)
	}
	return content.Bytes()
}

func TestReportsComeBackWhole(t *testing.T) {
	t.Parallel()
	want := sample(2*resultsPerLine + 1)
	if got, err := readAll(Read(bytes.NewReader(written(t, want)))); !reflect.DeepEqual(got, want) {
		t.Errorf("%d reports, error %v", len(got), err)
	}
}

func TestHeldReportsComeBackFromMemoryAndFromAFile(t *testing.T) {
	t.Parallel()
	for _, inMemory := range []int{1, 100} {
		held, err := hold(history.Stream(sample(3)...), inMemory)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(held.Close)
		first, firstErr := readAll(held.Reports())
		content, err := held.Bundle()
		second, secondErr := readAll(Read(content))
		if held.Count != 2 || !reflect.DeepEqual(first, sample(3)) || !reflect.DeepEqual(second, sample(3)) {
			t.Errorf("with %d in memory: %d reports, errors %v", inMemory, held.Count, errors.Join(firstErr, err, secondErr))
		}
	}
}

// A spool may outlive the release that wrote it. Never write the sample again.
func TestVersionOneStillOpens(t *testing.T) {
	t.Parallel()
	if got, err := readAll(ReadFile("../testdata/version1.results.gz")); !reflect.DeepEqual(got, sample(2)) {
		t.Errorf("%+v, error %v", got, err)
	}
}

func packed(text string) io.Reader {
	var content bytes.Buffer
	w := gzip.NewWriter(&content)
	_, _ = io.WriteString(w, text)
	w.Close()
	return &content
}

const head = `{"format": "neuroflake-results", "version": 1}` + "\n"

func TestWhatIsNotWholeIsRefused(t *testing.T) {
	t.Parallel()
	content := written(t, sample(3))
	for length := range content {
		if _, err := readAll(Read(bytes.NewReader(content[:length]))); !errors.Is(err, ErrInvalid) {
			t.Errorf("the first %d bytes give %v", length, err)
		}
	}
	for text, want := range map[string]string{
		strings.Replace(head, "1", "2", 1): "upgrade",
		"<testsuite/>":                     "header",
		head + `{"partial": true}`:         "truncated",
		head + `{}`:                        "line 2: a report has no identity",
		head + `{"days": []}`:              "daily totals",
		head + `{"partial": true, "results": [{"attempts": [{"outcome": "implied"}]}]}`: "unknown",
	} {
		if _, err := readAll(Read(packed(text))); !errors.Is(err, ErrInvalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v", text, err)
		}
	}
}
