package eval

import (
	"slices"
	"strings"
	"testing"

	"neuroflake/datasets"
	"neuroflake/features"
)

func withRisk(project, name string, label features.Class, origin features.Origin, risk float64, findings ...features.Finding) Prediction {
	row := datasets.Row{Project: project, Name: name, Label: label, Origin: origin, Weight: 1}
	p := Prediction{Sample: &Sample{Row: row, Test: &features.Test{Findings: findings}}, Risk: risk, Class: features.NonFlaky, Cause: features.Time}
	if risk >= 0.5 {
		p.Class = p.Cause
	}
	return p
}

func TestTheTopTwentyAndTheTestsAtRisk(t *testing.T) {
	t.Parallel()
	var all []Prediction
	add := func(project string, count int, label features.Class, risk float64) {
		all = append(all, slices.Repeat([]Prediction{withRisk(project, "", label, features.Reported, risk)}, count)...)
	}
	// Ten places are left for a tie of 5 flaky tests and 35 others.
	add("tied", 4, features.Flaky, 0.9)
	add("tied", 6, features.NonFlaky, 0.8)
	add("tied", 5, features.Flaky, 0.1)
	add("tied", 35, features.NonFlaky, 0.1)
	add("small", 5, features.Flaky, 0.2)
	add("small", 5, features.NonFlaky, 0.1)
	r := Score(all).Ranking
	small, tied := r.Projects[0], r.Projects[1]
	near(t, "top twenty with a tie", tied.PrecisionInTop20, (4+10.0/8)/20)
	near(t, "top twenty of ten tests", small.PrecisionInTop20, 0.5)
	near(t, "median", r.MedianPrecisionInTop20, (0.5+(4+10.0/8)/20)/2)
	near(t, "precision at risk", tied.AtRiskPrecision, 0.4)
	near(t, "recall at risk", tied.AtRiskRecall, 4.0/9)
	near(t, "median precision, where one project has no test at risk", r.MedianAtRiskPrecision, 0.2)
}

func TestRepairsPairByProjectAndNameInOrder(t *testing.T) {
	t.Parallel()
	flaky := func(project, name string, risk float64) Prediction {
		return withRisk(project, name, features.Flaky, features.Reported, risk)
	}
	fixed := func(project, name string, risk float64) Prediction {
		return withRisk(project, name, features.NonFlaky, features.Repaired, risk)
	}
	r := Score([]Prediction{
		flaky("a", "twice", 0.9), fixed("a", "twice", 0.5), flaky("a", "twice", 0.2), fixed("a", "twice", 0.3),
		fixed("a", "same", 0.4), flaky("a", "same", 0.4), flaky("a", "alone", 0.9), fixed("b", "alone", 0.1),
	}).Repairs
	if r.Pairs != 3 || r.Lower != 1 || r.Equal != 1 || r.Higher != 1 || r.LowerShare != 1.0/3 {
		t.Errorf("got %+v", r)
	}
}

func TestARuleCountsOnceATestAtItsHighestTier(t *testing.T) {
	t.Parallel()
	sure, doubtful := features.Finding{Rule: "fixed-port", Definite: true}, features.Finding{Rule: "fixed-port"}
	sampled := withRisk("b", "", features.NonFlaky, features.Rerun, 0, sure)
	sampled.Weight = 3
	got := rulePrecisions([]Prediction{
		withRisk("a", "", features.Flaky, features.Rerun, 0, doubtful, sure, sure), sampled,
		withRisk("a", "", features.NonFlaky, features.Rerun, 0, doubtful), withRisk("a", "", features.NonFlaky, features.Repaired, 0, sure),
	})
	for i := range got {
		got[i].Interval = nil
	}
	want := []RulePrecision{{Rule: "fixed-port", Definite: true, Tests: 2, Flaky: 1, Projects: 2, Precision: 0.25}, {Rule: "fixed-port", Tests: 1, Projects: 1}}
	if !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestAnExistingModelScoresAlikeAloneAndBesideTraining(t *testing.T) {
	t.Parallel()
	data, options := loadRows(t, "data", eightProjects()), seeded(t, 1)
	corpus, err := Prepare(t.Context(), data, nil, options)
	if err != nil {
		t.Fatal(err)
	}
	trained, err := corpus.Train(t.Context(), "ours")
	if err != nil {
		t.Fatal(err)
	}
	options.Against = &Existing{Model: trained}
	alone, err := Assess(t.Context(), data, *options.Against, options)
	if err != nil {
		t.Fatal(err)
	}
	beside := mustRun(t, options, data).Existing
	near(t, "average precision", beside.Detection.AveragePrecision, alone.Detection.AveragePrecision)
	near(t, "Brier score", beside.Calibration.Brier, alone.Calibration.Brier)
	if beside.Name != "ours" || !beside.TrainedOnData || !strings.Contains(alone.Notes[0], "trained on this very set") || len(alone.Folds) > 0 {
		t.Errorf("beside %+v, notes %q", beside, alone.Notes)
	}
}

func TestAWholeSetIsHeldOutWithItsFamilies(t *testing.T) {
	t.Parallel()
	rows, options := eightProjects(), seeded(t, 1)
	options.Split = Split{Scheme: Whole}
	data, extra := loadRows(t, "data", rows[:len(rows)/2]), loadRows(t, "extra", rows[len(rows)/4:])
	report, err := Run(t.Context(), data, []*datasets.Set{extra}, options)
	if err != nil {
		t.Fatal(err)
	}
	if f := report.Folds; len(f) != 1 || f[0].Tests != len(rows)/2 || f[0].Related != len(rows)/4 {
		t.Errorf("got %+v", f)
	}
	if _, err := Run(t.Context(), data, nil, options); err == nil || !strings.Contains(err.Error(), "--extra") {
		t.Errorf("without extra sets: %v", err)
	}
}
