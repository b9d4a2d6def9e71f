package huntreport

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/hunt"
	"neuroflake/internal/testutil/browsertest"
)

const hostile = "<img src=x onerror=alert(1)> | [a](b) \x1b[2J\n::error::forged"

func sample(text string) *hunt.Report {
	r := hunt.NewReport()
	failures := []hunt.Failure{{Message: text, Text: text}}
	r.Tests, r.Seconds = 40, 12
	for _, id := range []string{"p.ATest#reads" + text, "p.ATest#readsToo"} {
		r.Results = append(r.Results, hunt.Result{Test: hunt.Test{ID: id}, Verdict: core.Flake, Failures: failures,
			Findings: []hunt.Finding{{Cause: core.Ordering, Evidence: "fails after " + text, Reproduce: "neuroflake reproduce " + text, RootKey: "x", Failures: 1, Runs: 1}}})
	}
	r.RootCauses = []hunt.RootCause{{Cause: core.Ordering, Place: hunt.Place{File: "huntreport_test.go", Line: 15}, Message: text, Key: "x",
		Tests: []string{r.Results[0].ID, r.Results[1].ID}, Evidence: text, Failure: text, Reproduce: text}}
	r.Results = append(r.Results, hunt.Result{Test: hunt.Test{ID: "p.BTest#fails", File: "B.java"}, Verdict: core.Broken, Failures: failures})
	r.Unconfirmed = []hunt.Unconfirmed{{Test: hunt.Test{ID: text}, Condition: "reverse order", Message: text}}
	r.NotReached = []hunt.Unreached{{Test: hunt.Test{ID: text}, Reason: text}}
	r.Coverage = []hunt.Coverage{{Cause: core.Ordering, Exposed: 40, Covered: 30, Conditions: []string{"reverse order"}}, {Cause: core.Timing, NotPossible: []string{"jest"}}}
	return r
}

func written(t *testing.T, format string, r *hunt.Report) string {
	t.Helper()
	var out strings.Builder
	if err := Write(&out, format, r); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestTextSaysWhatWasProvenAndWhatWasNot(t *testing.T) {
	t.Parallel()
	text := written(t, "text", sample("x"))
	for _, want := range []string{"2 of 40 tests are flaky, for 1 reason; 1 is broken (12s).", "ORDERING  huntreport_test.go:15", "BROKEN", "without proof",
		"Not reached", "30 of 40 exposed tests", "not possible with jest"} {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in:\n%s", want, text)
		}
	}
}

func TestUsersTextStaysText(t *testing.T) {
	t.Parallel()
	for format, forbidden := range map[string][]string{
		"text": {"\x1b", "\n::error"}, "github": {"\x1b", "\n::error::forged"}, "markdown": {"\x1b", "\n::error", "- <img", "\n<img"}, "html": {"<img"},
	} {
		for _, text := range forbidden {
			if out := written(t, format, sample(hostile)); strings.Contains(out, text) {
				t.Errorf("%s holds %q:\n%s", format, text, out)
			}
		}
	}
}

func TestSARIFHasOneResultForEachRootCauseAndBrokenTest(t *testing.T) {
	t.Parallel()
	var log struct {
		Runs []struct {
			Results []struct{ RuleID, Level string }
		}
	}
	if err := json.Unmarshal([]byte(written(t, "sarif", sample(hostile))), &log); err != nil {
		t.Fatal(err)
	}
	if got := log.Runs[0].Results; len(got) != 2 || got[0].RuleID != "ORDERING" || got[1].RuleID != "BROKEN" || got[0].Level != "error" {
		t.Errorf("got %+v", got)
	}
}

func TestPageInABrowser(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "hunt.html")
	if err := os.WriteFile(path, []byte(written(t, "html", sample(hostile))), 0o600); err != nil {
		t.Fatal(err)
	}
	page := browsertest.Open(t, "file://"+path)
	page.Expect(`String(document.querySelectorAll("article details").length + " " + document.images.length)`, "2 0")
	page.Expect(`document.querySelector("mark").textContent.slice(0, 13)`, "const hostile")
	page.ExpectToFitAPhone("hunt-phone")
}
