package eval

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"neuroflake/augment"
	"neuroflake/features"
	"neuroflake/internal/testutil/labeltest"
)

func formsNamed(t *testing.T, names ...string) StressOptions {
	t.Helper()
	options := StressOptions{Seed: 1}
	for _, name := range names {
		form, err := augment.Lookup(name)
		if err != nil {
			t.Fatal(err)
		}
		options.Forms = append(options.Forms, form)
	}
	return options
}

func mustStress(t *testing.T, rows []labeltest.Row, options Options, stress StressOptions) *StressReport {
	t.Helper()
	report, err := Stress(t.Context(), loadRows(t, "data", rows), nil, options, stress)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func TestDropsAgreeWithScoringEachSideAlone(t *testing.T) {
	t.Parallel()
	before, after := smallTable(), smallTable()
	after[0].Cause = features.Time                        // A right cause turns wrong,
	after[2].Class = features.AsyncWait                   // a missed test is found,
	after[19].Cause, after[19].Risk = features.Time, 0.12 // and a stable test stays stable.
	form := formsNamed(t, "rename").Forms[0]
	got := new(crossRun).summariseForm(form, before, func(i int) outcome { return outcome{after[i].verdict(), i < 15} })

	was, now := Score(before), Score(after)
	near(t, "cause drop", got.Cause.DropPP, 100*(was.Cause.MacroF1-now.Cause.MacroF1))
	near(t, "six_class drop", got.SixClass.DropPP, 100*(was.SixClass.MacroF1-now.SixClass.MacroF1))
	near(t, "drop of async-wait", got.SixClass.Classes[0].DropPP, 100*(0.4-2.0/3))
	near(t, "the larger drop", *got.DropPP, got.Cause.DropPP)
	near(t, "largest shift", got.MaxRiskShift, 0.1)
	if got.Cause.DropPP <= 0 || got.SixClass.DropPP >= 0 || got.ChangedPredictions != 2 || got.ChangedRisks != 1 || got.PerturbedTests != 15 {
		t.Errorf("got %+v", got)
	}
}

func TestOnlySurvivingFormsMoveACanonicalModel(t *testing.T) {
	t.Parallel()
	options := seeded(t, 1)
	options.Augment = true
	report := mustStress(t, eightProjects(), options, formsNamed(t, "if-false", "all-removable", "unused-object"))
	for i, p := range report.Perturbations {
		if p.Unseen != (i > 0) || p.PerturbedTests != report.Tests || (p.ChangedRisks > 0) != (p.Group == augment.Surviving) {
			t.Errorf("got %+v", p)
		}
		near(t, "unperturbed F1", p.Cause.OriginalMacroF1, report.Perturbations[0].Cause.MacroF1)
	}
	near(t, "F1 as eval has it", report.Perturbations[0].SixClass.MacroF1, mustRun(t, options, loadRows(t, "data", eightProjects())).SixClass.MacroF1)
}

func TestRawTokensAreMovedByRemovableForms(t *testing.T) {
	t.Parallel()
	options, stress := seeded(t, 1), formsNamed(t, "if-false", "all-removable")
	options.Features.Raw, stress.FlakyOnly = true, true
	report := mustStress(t, eightProjects(), options, stress)
	if unused := report.Perturbations[0]; !unused.Unseen {
		t.Error("a training form counts as seen, though training used none")
	}
	if p := report.Perturbations[1]; *p.DropPP <= 0 || len(p.Flipped) == 0 || p.SixClass != nil || report.Tests != 40 {
		t.Errorf("%d tests gave %+v", report.Tests, p)
	}
}

func TestARowThatCannotBePerturbedIsNamed(t *testing.T) {
	t.Parallel()
	rows := eightProjects()
	rows[2].Code = "@Test public void cut() { long now = clock.millis(; }"
	report := mustStress(t, rows, seeded(t, 1), formsNamed(t, "dead-code"))
	if len(report.Skipped) != 1 || report.Skipped[0].Name != "row 3" || report.Perturbations[0].PerturbedTests != len(rows)-1 {
		t.Errorf("got %+v", report)
	}
}

func TestStressOfASourceTree(t *testing.T) {
	t.Parallel()
	m, err := mustPrepare(t, seeded(t, 1), loadRows(t, "data", eightProjects())).Train(t.Context(), "made-up")
	if err != nil {
		t.Fatal(err)
	}
	folder := t.TempDir()
	labeltest.Checkout(t, folder, labeltest.Rows("owl"))
	labeltest.Write(t, filepath.Join(folder, "Binary.java"), strings.Repeat("\x00", 64))
	labeltest.Write(t, filepath.Join(folder, "OverloadTest.java"),
		"class OverloadTest {\n@Test void a(int n) { go(); Thread.sleep(n); assertTrue(up()); }\n@Test void a(String s) { go(); } }")
	report, err := StressTree(t.Context(), folder, m, Options{}, formsNamed(t, "all-removable", "extract-method"))
	if err != nil {
		t.Fatal(err)
	}
	removed, surviving := report.Perturbations[0], report.Perturbations[1]
	if report.Tests != 14 || len(report.Skipped) != 1 || removed.PerturbedTests != 14 || removed.ChangedRisks != 0 || removed.DropPP != nil {
		t.Errorf("got %+v", report)
	}
	if surviving.ChangedRisks == 0 || slices.ContainsFunc(surviving.Flipped, func(f Flip) bool { return f.After.Class == "" || f.Line == 0 }) {
		t.Errorf("got %+v", surviving)
	}
}
