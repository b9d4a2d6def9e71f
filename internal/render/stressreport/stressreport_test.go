package stressreport

import (
	"io"
	"path/filepath"
	"strings"
	"testing"

	"neuroflake/augment"
	"neuroflake/eval"
	"neuroflake/features"
	"neuroflake/internal/base/atomicfile"
	"neuroflake/internal/testutil/browsertest"
)

func sampleReport() *eval.StressReport {
	drop := func(f1 float64) *eval.Drop {
		return &eval.Drop{OriginalMacroF1: 0.75, MacroF1: f1, DropPP: 100 * (0.75 - f1), Interval: &eval.Interval{Low: 1, High: 40},
			Classes: []eval.ClassDrop{{Class: features.Time, OriginalF1: 0.75, F1: f1, DropPP: 100 * (0.75 - f1)}}}
	}
	flip := eval.Flip{Test: "a|b\x1b", Row: 4, Label: features.Time,
		Before: eval.Verdict{Risk: 0.5, Class: features.Time}, After: eval.Verdict{Risk: 0.1, Class: features.NonFlaky}}
	return &eval.StressReport{Data: "set", Labelled: true, Tests: 9, Perturbations: []eval.Perturbation{
		{Name: "rename", Group: augment.Removable, Unseen: true, PerturbedTests: 8, Cause: drop(0.75)},
		{Name: "unused-lambda", Group: augment.Surviving, Unseen: true, PerturbedTests: 9, ChangedPredictions: 2, ChangedRisks: 7,
			Cause: drop(0.5), Flipped: []eval.Flip{flip, flip}},
	}}
}

func TestText(t *testing.T) {
	t.Parallel()
	const want = `Stressed the held-out tests of set. Tests: 9. Unperturbed cause F1: 0.750. Drops are in points of F1, with 95% intervals.

Stress forms that the canonical form was built to remove
  form    unseen  perturbed  flipped  risk moved  cause F1  drop
  rename  yes     8          0        0           0.750     0.0

Stress forms that the canonical form was not built to remove
  form           unseen  perturbed  flipped  risk moved  cause F1  drop
  unused-lambda  yes     9          2        7           0.500     25.0 (1.0 to 40.0)

F1 (drop) by class on cause, for each form that flipped a test
  form           time
  unperturbed    0.750
  unused-lambda  0.500 (25.0)

Flipped tests, at most 1 for each form
  form           before     after           test
  unused-lambda  time 0.50  non-flaky 0.10  a|b\u001b (row 4, time)
`
	var out strings.Builder
	if err := Text(&out, sampleReport(), 1); err != nil || out.String() != want {
		t.Errorf("got %v:\n%s", err, &out)
	}
}

func TestMarkdownKeepsNamesInTheirCells(t *testing.T) {
	t.Parallel()
	var out strings.Builder
	if err := Markdown(&out, sampleReport(), 1); err != nil || !strings.Contains(out.String(), "|---|---|---|---|\n| unused-lambda | time 0.50 | non-flaky 0.10 | a\\|b") {
		t.Errorf("got %v:\n%s", err, &out)
	}
}

func TestThePageInABrowser(t *testing.T) {
	t.Parallel()
	report, path := sampleReport(), filepath.Join(t.TempDir(), "stress.html")
	report.Data, report.Perturbations[0].PerturbedTests = "<img src=x>", 0
	if err := atomicfile.Write(path, func(w io.Writer) error { return HTML(w, report, 1) }); err != nil {
		t.Fatal(err)
	}
	page := browsertest.Open(t, "file://"+filepath.ToSlash(path))
	page.Expect(`[document.querySelector("h1").textContent, document.images.length]`, "Stress test of <img src=x>,0")
	page.Expect(`[...document.querySelectorAll(".bars > :not(i)")].map(e => e.textContent)`, "unused-lambda,2")
	page.Expect(`[...document.querySelectorAll("#section-1 td")].map(e => e.textContent)`, "rename,yes,0,0,0,-,not measured")
	page.ExpectToFitAPhone("stress")
}
