package scanreport

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"neuroflake/features"
	"neuroflake/internal/predict/scan"
)

// hostile is text that would act in each format if it were not escaped.
const hostile = "=1+1,\"%0A\n::error::\x1b[2J|[a](1){0}</script><img src=x onerror=\"window.hit=1\">"

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// sample is a scan that release 1.0.0 saved, whose sources are those of the example project.
func sample(t *testing.T) *Report {
	t.Helper()
	document, err := scan.ReadFile("../../predict/scan/testdata/scan-v1.json")
	check(t, err)
	return &Report{Document: document, View: View{Text: func(path string) ([]byte, error) { return os.ReadFile(filepath.Join("../../../examples/shop", path)) }},
		Locator: scan.NewLocator()}
}

func hostileSample(t *testing.T) *Report {
	r := sample(t)
	r.Text = func(string) ([]byte, error) { return bytes.Repeat([]byte(hostile), 30), nil }
	test := &r.Tests[0]
	test.ID, test.File, test.Fix = hostile, "a b,c:d%#/"+hostile, hostile
	test.Evidence[0].Message, test.Evidence[0].Path = hostile, []scan.Step{{Call: hostile, File: hostile, Line: 1}}
	r.Skipped[0] = scan.Skipped{File: hostile, Reason: hostile}
	return r
}

// large has n tests at risk.
func large(t *testing.T, n int) *Report {
	r := sample(t)
	model := r.Tests[0]
	r.Tests = nil
	for i := range n {
		model.ID = fmt.Sprintf("p.BigTest#case%05d", i)
		model.Observed = nil
		r.Tests = append(r.Tests, model)
	}
	r.Rank()
	return r
}

func render(t *testing.T, r *Report, name string) string {
	t.Helper()
	var out strings.Builder
	check(t, r.Write(&out, name))
	return out.String()
}

// TestGolden compares each format with testdata, for a scan with findings and then one of release 1.0.0. Set UPDATE=1 to refresh that.
func TestGolden(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"text", "github", "gitlab", "markdown", "csv"} {
		got, golden := "", filepath.Join("testdata", name+".golden")
		for _, r := range []*Report{withFindings(t, 1), sample(t)} {
			r.Locator.Root, _ = filepath.EvalSymlinks(must(os.Getwd()))
			got += render(t, r, name)
		}
		if os.Getenv("UPDATE") != "" {
			check(t, os.WriteFile(golden, []byte(got), 0o644))
		}
		if want, _ := os.ReadFile(golden); got != string(want) {
			t.Errorf("%s differs from %s:\n%s", name, golden, got)
		}
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestUsersTextStaysText(t *testing.T) {
	t.Parallel()
	expectTextToStayText(t, hostileSample(t))
	expectTextToStayText(t, hostileFindings(t))
}

func expectTextToStayText(t *testing.T, r *Report) {
	for _, name := range []string{"text", "github", "markdown", "csv"} {
		if out := render(t, r, name); strings.Contains(out, "\x1b") || strings.Contains(out, "\n::error") {
			t.Errorf("%s lets a control sequence through:\n%s", name, out)
		}
	}
	if out := render(t, r, "github"); !strings.Contains(out, "a b%2Cc%3Ad%25#/") {
		t.Errorf("the annotation's file is not escaped:\n%s", out)
	}
	if out := render(t, r, "markdown"); strings.Contains(strings.ReplaceAll(out, `\<`, ""), "<img") || strings.Contains(out, "[a](") {
		t.Errorf("Markdown lets markup through:\n%s", out)
	}
	rows, err := csv.NewReader(strings.NewReader(render(t, r, "csv"))).ReadAll()
	if err != nil || len(rows) != len(r.Tests)+1 || !strings.HasPrefix(rows[1][0], "'=1+1") {
		t.Errorf("CSV rows %q, error %v", rows, err)
	}
}

func TestLimitsOfGitHubAreKeptAndSaid(t *testing.T) {
	t.Parallel()
	r := large(t, 5000)
	if out := render(t, r, "github"); strings.Count(out, "::warning ") != 10 || !strings.Contains(out, "4,990 more findings") {
		t.Errorf("annotations:\n%s", out)
	}
	r.Top = AllFindings
	if out := render(t, r, "markdown"); len(out) >= 1<<20 || !strings.Contains(out, "\nAnd ") {
		t.Errorf("a summary of %d bytes does not say that it was cut", len(out))
	}
}

func TestFingerprintsAreDistinctAndSurviveMovedLines(t *testing.T) {
	t.Parallel()
	fingerprints := func(shift int) map[string]bool {
		r := sample(t)
		r.Tests[1].ID, r.Tests[1].File = r.Tests[0].ID, r.Tests[0].File
		for i := range r.Tests {
			r.Tests[i].Line += shift
		}
		var issues []struct{ Fingerprint string }
		check(t, json.Unmarshal([]byte(render(t, r, "gitlab")), &issues))
		set := map[string]bool{}
		for _, issue := range issues {
			set[issue.Fingerprint] = true
		}
		if len(set) != len(issues) || len(set) < 2 {
			t.Errorf("%d fingerprints for %d issues", len(set), len(issues))
		}
		return set
	}
	if before, after := fmt.Sprint(fingerprints(0)), fmt.Sprint(fingerprints(40)); before != after {
		t.Errorf("fingerprints moved from %s to %s", before, after)
	}
}

func TestEveryFormatNamesTheTestsThatFailTheGate(t *testing.T) {
	t.Parallel()
	for word, failing := range map[string]scan.Test{
		"0.01": {ID: "p.LowTest#barely", Risk: 0.02, Class: features.NonFlaky, Cause: features.Time},
		"time": {ID: "p.LowTest#barely", Risk: 0.001, Class: features.Time, Cause: features.Time},
	} {
		r := large(t, map[string]int{"0.01": 2, "time": 60}[word])
		r.Tests = append(r.Tests, failing, scan.Test{ID: "p.LowTest#accepted", Risk: failing.Risk, Class: failing.Class, Baselined: true})
		r.Rank()
		for _, name := range []string{"github", "gitlab", "sarif", "markdown", "text"} {
			r.Gate = must(scan.ParseGate([]string{word}))
			if out := render(t, r, name); !strings.Contains(out, "barely") || strings.Contains(out, "accepted") {
				t.Errorf("%s with --fail-on %s:\n%.2000s", name, word, out)
			}
			r.Gate = scan.Gate{}
			if out := render(t, r, name); !failing.AtRisk() && name != "text" && strings.Contains(out, "barely") {
				t.Errorf("%s lists a low risk without a gate", name)
			}
		}
	}
}

func TestNothingAtRiskIsStillRanked(t *testing.T) {
	t.Parallel()
	r := sample(t)
	for i := range r.Tests {
		r.Tests[i].Class = features.NonFlaky
	}
	r.Rank()
	if out := render(t, r, "text"); !strings.Contains(out, "0 of 5 tests at risk") || !strings.Contains(out, "Thread.sleep(50);") {
		t.Errorf("text:\n%s", out)
	}
}

func TestTestsThatAreAlikeShareAnEntry(t *testing.T) {
	t.Parallel()
	r := large(t, 30)
	r.Tests[29].Cause = features.Time
	if out := render(t, r, "text"); strings.Count(out, "p.BigTest#") != 2 || !strings.Contains(out, "case00002 and 26 more") || strings.Contains(out, "--top 0 shows") {
		t.Errorf("text:\n%s", out)
	}
	if r.Top = AllFindings; strings.Count(render(t, r, "text"), "p.BigTest#") != 30 {
		t.Error("--top 0 does not list every test")
	}
}

func TestEvidenceOfTheCauseLeadsAndWeakOthersGo(t *testing.T) {
	t.Parallel()
	test := &scan.Test{Cause: features.AsyncWait}
	for line, rule := range []string{"hash-order", "fixed-sleep", "polluted-state", "unawaited-async"} {
		test.Hazards = append(test.Hazards, rule)
		test.Evidence = append(test.Evidence, scan.Evidence{Rule: rule, Line: line, Weight: []float64{4, 2, 0.2, 0.1}[line]})
	}
	var rules []string
	for _, e := range leadingEvidence(test) {
		rules = append(rules, e.Rule)
	}
	if got := strings.Join(rules, " "); got != "fixed-sleep hash-order unawaited-async" {
		t.Errorf("got %s", got)
	}
}
