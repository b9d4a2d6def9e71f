package evalreport

import (
	"io"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"neuroflake/augment"
	"neuroflake/datasets"
	"neuroflake/eval"
	"neuroflake/features"
	"neuroflake/internal/base/atomicfile"
	"neuroflake/internal/testutil/browsertest"
)

const markup = `<img src=x onerror="document.title='ran'">`

func sampleReport() *eval.Report {
	var predictions []eval.Prediction
	for i := range 60 {
		row := datasets.Row{Project: []string{markup, "shop"}[i/30], Label: features.NonFlaky, Weight: 1}
		p := eval.Prediction{Risk: float64(i%30) / 60, Class: features.NonFlaky, Cause: features.Causes()[i%5]}
		if i%3 == 0 {
			row.Label, p.Class, p.Risk = p.Cause, p.Cause, p.Risk+0.3
		}
		p.Sample = &eval.Sample{Row: row}
		predictions = append(predictions, p)
	}
	none, some := 0.0, 1.5
	return &eval.Report{
		Data: eval.SetSummary{Name: markup, Labels: map[features.Class]int{features.Flaky: 20, features.NonFlaky: 40}}, Figures: eval.Score(predictions),
		MinedTokens: []eval.MinedToken{{Cause: features.Time, Text: "now", ChiSquare: 40}, {Cause: features.Time, Text: markup, ChiSquare: 10}},
		Perturbations: []eval.Perturbation{
			{Name: "rename", Group: augment.Training, PerturbedTests: 60, DropPP: &none}, {Name: "unused-lambda", Group: augment.Surviving, PerturbedTests: 60, DropPP: &some},
			{Name: "invert-if", Group: augment.Surviving, DropPP: &none}},
	}
}

func TestThePageDrawsItsPlotsInABrowser(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "report.html")
	if err := atomicfile.Write(path, func(w io.Writer) error { return HTML(w, sampleReport()) }); err != nil {
		t.Fatal(err)
	}
	page := browsertest.Open(t, "file://"+filepath.ToSlash(path))
	page.Expect(`document.querySelector("h1").textContent`, "Evaluation on "+markup)
	page.Expect(`String(document.querySelectorAll("img, script, link").length)`, "0")
	page.Expect(`[...document.querySelectorAll("figcaption")].map(c => c.textContent).join()`,
		"Precision by recall,Calibration,Recall by rerun budget,Drop by perturbation,time")
	page.Expect(`String([...document.querySelectorAll("polyline")].filter(l => l.getTotalLength() > 100).length)`, "6")
	page.Expect(`[...document.querySelectorAll(".bars i")].map(i => i.style.width).join()`, "0%,100%,100%,25%")
	page.Expect(`getComputedStyle(document.querySelector(".heat")).getPropertyValue("--shade")`, "60")
	page.Expect(`document.querySelector("article").innerText.includes("On 20 flaky tests.")`, "true")
	page.Screenshot("evaluation")
	page.ExpectToFitAPhone("evaluation")
}

func TestTheTextExplainsItsFiguresAndMeasuresOnlyFormsThatApplied(t *testing.T) {
	t.Parallel()
	var out strings.Builder
	if err := Text(&out, sampleReport()); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{`cause.macro_f1 +20 flaky tests +1.000`, `20 flaky of 60 tests, in 2 projects`, `- Naming the cause`, `With only 20 flaky tests`,
		`rename +training +no +60 +0 +0.00`, `invert-if +surviving +no +0 +0 +not measured`} {
		if !regexp.MustCompile(want).MatchString(out.String()) {
			t.Errorf("no %q in:\n%s", want, &out)
		}
	}
}
