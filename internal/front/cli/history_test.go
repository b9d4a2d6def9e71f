package cli

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"neuroflake/internal/predict/scan"
)

// inProject makes a folder of files the working folder, and returns a function that runs commands there.
func inProject(t *testing.T, files map[string]string) func(wantCode int, stdin string, args ...string) string {
	t.Chdir(t.TempDir())
	for name, text := range files {
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, []byte(text), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	return func(wantCode int, stdin string, args ...string) string {
		t.Helper()
		var stdout, stderr bytes.Buffer
		if code := run(t.Context(), args, strings.NewReader(stdin), &stdout, &stderr); code != wantCode {
			t.Fatalf("%v: exit code %d, want %d\n%s%s", args, code, wantCode, &stdout, &stderr)
		}
		return stdout.String()
	}
}

func TestHistoryFeedsScanAndTrain(t *testing.T) {
	var source, report strings.Builder
	for i := range 24 {
		body, failure := fmt.Sprintf("assertEquals(%d, total%d());", i, i), ""
		if i%2 == 0 {
			body, failure = "Thread.sleep(5); "+body, `<flakyFailure message="late"/>`
		}
		fmt.Fprintf(&source, "@Test void t%d() throws Exception { %s }\n", i, body)
		fmt.Fprintf(&report, `<testcase classname="p.ATest" name="t%d">%s</testcase>`, i, failure)
	}
	neuroflake := inProject(t, map[string]string{"src/test/java/p/ATest.java": "package p;\nimport org.junit.jupiter.api.Test;\nclass ATest {\n" + source.String() + "}\n"})
	neuroflake(0, "<testsuite>"+report.String()+"</testsuite>", "ingest", "-")

	var doc scan.Document
	if err := json.Unmarshal([]byte(neuroflake(0, "", "scan", ".", "--format", "json")), &doc); err != nil || len(doc.Tests) != 24 {
		t.Fatalf("%d tests, error %v", len(doc.Tests), err)
	}
	for rank, test := range doc.Tests {
		if flaked := rank < 12; test.Observed == nil || (test.Observed.Flakes == 1) != flaked || (test.Risk > test.Observed.StaticRisk) != flaked {
			t.Errorf("%s: risk %v, observed %+v", test.ID, test.Risk, test.Observed)
		}
	}
	if strings.Contains(neuroflake(0, "", "scan", ".", "--format", "json", "--no-history"), "static_risk") {
		t.Error("--no-history still used it")
	}

	neuroflake(0, "", "history", "labels", "--min-passes", "1", "--output", "labels.jsonl")
	if out := neuroflake(0, "", "train", "labels.jsonl", "--out", "team.model", "--format", "json"); !strings.Contains(out, `"flaky": 12`) {
		t.Errorf("train said %s", out)
	}
}

// everyOtherRun fails on its odd runs, which it counts in a file.
const everyOtherRun = `package m

import (
	"os"
	"testing"
)

func TestToggle(t *testing.T) {
	if os.Remove(os.Getenv("TOGGLE")) != nil {
		os.WriteFile(os.Getenv("TOGGLE"), nil, 0o666)
		t.Fatal("the flag is not set yet")
	}
}
`

func TestRerunsServeTriageAndQuarantine(t *testing.T) {
	if testing.Short() {
		t.Skip("runs go test")
	}
	toggle := filepath.Join(t.TempDir(), "toggle")
	t.Setenv("TOGGLE", toggle)
	neuroflake := inProject(t, map[string]string{"go.mod": "module m\n\ngo 1.22\n", "m_test.go": everyOtherRun})
	cmd := exec.Command("go", "test", "-json", "-count=1", ".")
	failed, _ := cmd.Output() // The first run fails.

	if out := neuroflake(0, string(failed), "triage", "-", "--format", "line"); !strings.HasPrefix(out, "uncertain") {
		t.Errorf("without a rerun: %s", out)
	}
	if out := neuroflake(0, string(failed), "triage", "-", "--format", "line", "--rerun"); !strings.HasPrefix(out, "environment") || !strings.Contains(out, "flaky") {
		t.Errorf("with a rerun: %s", out)
	}

	// The signature that rerun records must be the one that the gate finds in a report.
	neuroflake(1, "", "rerun", "m#TestToggle", "--runs", "2")
	neuroflake(1, string(failed), "quarantine", "gate", "-")
	neuroflake(0, "", "quarantine", "add", "m#TestToggle", "--category", "ENV_LEAK", "--owner", "@handle", "--deadline", "2999-01-01")
	neuroflake(0, string(failed), "quarantine", "gate", "-", "--exit-code", "1")
}
