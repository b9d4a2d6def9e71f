package eval

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"neuroflake/datasets"
	"neuroflake/features"
)

func predicted(project string, label features.Class, risk float64) Prediction {
	row := datasets.Row{Project: project, Label: label, Origin: features.Reported, Weight: 1}
	return Prediction{Sample: &Sample{Row: row, Test: &features.Test{}}, Risk: risk, Class: features.NonFlaky, Cause: features.Time}
}

func smallTable() []Prediction {
	const labels, classes, causes = "aaacctuuooonnnnnnnnn", "acncntuooonnnnannunn", "acacatuoootactauouaa"
	class := map[byte]features.Class{}
	for i, letter := range []byte("actuon") {
		class[letter] = features.Classes()[i]
	}
	var table []Prediction
	for i, risk := range []float64{.9, .8, .3, .8, .1, .7, .6, .5, .9, .5, .3, .3, .1, .05, .8, .2, .01, .5, .3, .02} {
		p := predicted("only", class[labels[i]], risk)
		p.Class, p.Cause = class[classes[i]], class[causes[i]]
		table = append(table, p)
	}
	return table
}

func near(t *testing.T, name string, got, want float64) {
	t.Helper()
	if !(math.Abs(got-want) < 1e-9) {
		t.Errorf("%s is %v, want %v", name, got, want)
	}
}

// The wanted values come from scikit-learn 1.9.1: f1_score, precision_recall_fscore_support,
// average_precision_score, roc_auc_score and brier_score_loss, with and without sample_weight.
func TestFiguresEqualScikitLearns(t *testing.T) {
	t.Parallel()
	table := smallTable()
	f := Score(table)
	near(t, "cause", f.Cause.MacroF1, 0.6333333333333332)
	near(t, "comparable", f.Comparable.MacroF1, (5*f.Cause.MacroF1+1)/6)
	near(t, "six_class", f.SixClass.MacroF1, 0.6339181286549708)
	near(t, "precision of async-wait", f.SixClass.Classes[0].Precision, 0.5)
	near(t, "recall of async-wait", f.SixClass.Classes[0].Recall, 1.0/3)
	near(t, "F1 of async-wait", f.SixClass.Classes[0].F1, 0.4)
	near(t, "average precision", f.Detection.AveragePrecision, 0.8151005856888209)
	near(t, "AUC", f.Ranking.MeanAUC, 0.8232323232323233)
	near(t, "Brier score", f.Calibration.Brier, 0.18815)
	// The riskiest 4 are two flaky tests and two thirds of a tie that holds two more.
	near(t, "recall at 20%", f.Ranking.MeanRecallAt20, (2+2*2.0/3)/11)
	near(t, "precision at the threshold", f.Detection.Precision, 8.0/10)
	if want := []float64{1, 1, 0, 0, 0, 1}; !slices.Equal(f.SixClass.Confusion[0], want) {
		t.Errorf("async-wait is predicted as %v", f.SixClass.Confusion[0])
	}

	for _, p := range table[11:] {
		p.Weight = 2.5
	}
	f = Score(table)
	near(t, "weighted six_class", f.SixClass.MacroF1, 0.6086581377279051)
	near(t, "weighted average precision", f.Detection.AveragePrecision, 0.659742218565748)
	near(t, "weighted Brier score", f.Calibration.Brier, 0.16261194029850748)
}

func TestTiesCountAsChance(t *testing.T) {
	t.Parallel()
	table := smallTable()
	for i := range table {
		table[i].Risk = 0.5
	}
	f := Score(table)
	near(t, "AUC", f.Ranking.MeanAUC, 0.5)
	near(t, "recall at 20%", f.Ranking.MeanRecallAt20, 0.2)
	near(t, "average precision", f.Detection.AveragePrecision, 11.0/20)
}

func TestWhichRowsEachProtocolCounts(t *testing.T) {
	t.Parallel()
	table := smallTable()
	table[0].Excluded, table[11].Excluded = "unclean", "unclean"
	table[1].Label, table[12].Origin, table[13].Origin = features.Flaky, features.Repaired, features.Unlabelled
	f := Score(table)
	got := []int{f.Cause.Tests, f.Comparable.Tests, f.SixClass.Tests, f.Detection.Tests, f.Ranking.Projects[0].Tests}
	if want := []int{10, 17, 15, 16, 17}; !slices.Equal(got, want) {
		t.Errorf("cause, comparable, six_class, detection and ranking count %v rows, want %v", got, want)
	}
	for _, p := range table[11:] {
		p.Origin = features.Repaired
	}
	if f := Score(table); len(f.Headline()) != 1 || f.Comparable != nil || f.Calibration != nil {
		t.Errorf("repairs were taken for true negatives: %+v", f)
	}
}

func TestRankingAveragesProjectsWithFiveFlakyTests(t *testing.T) {
	t.Parallel()
	var table []Prediction
	add := func(project string, label features.Class, risk float64, times int) {
		for range times {
			table = append(table, predicted(project, label, risk))
		}
	}
	add("right", features.Time, 0.2, 5)
	add("right", features.NonFlaky, 0.1, 95)
	add("half", features.Time, 0.9, 5)
	add("half", features.Flaky, 0.3, 5)
	add("half", features.NonFlaky, 0.5, 15)
	add("few", features.Time, 0, 4)
	add("few", features.NonFlaky, 1, 10)
	add("all flaky", features.Time, 0, 9)
	r := Score(table).Ranking
	near(t, "mean AUC", r.MeanAUC, 0.75)
	near(t, "mean recall", r.MeanRecallAt20, 0.75)
	near(t, "recall at full budget", r.RecallByBudget[99], 1)
	near(t, "AUC of time", r.ByCause[0].MeanAUC, 1)
	near(t, "AUC of other causes", r.ByCause[1].MeanAUC, 0)
	if len(r.Projects) != 2 || *r.AUCInterval != (Interval{0.5, 1}) {
		t.Errorf("got %+v, %v", r.Projects, r.AUCInterval)
	}
}

func TestFiguresIgnoreTheOrderOfRows(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	var table []Prediction
	for i := range 300 {
		p := predicted(fmt.Sprint(i%7), features.Classes()[random.IntN(6)], float64(random.IntN(8))/8)
		p.Class, p.Cause = features.Classes()[random.IntN(6)], features.Causes()[random.IntN(5)]
		table = append(table, p)
	}
	before := Score(table)
	random.Shuffle(len(table), func(i, j int) { table[i], table[j] = table[j], table[i] })
	if after := Score(table); !reflect.DeepEqual(before, after) {
		t.Errorf("got %+v, then %+v", before.Headline(), after.Headline())
	}
}

func TestIntervalsResampleWholeProjects(t *testing.T) {
	t.Parallel()
	var table []Prediction
	for range 500 {
		wrong := predicted("wrong", features.Time, 0)
		wrong.Cause = features.Concurrency
		table = append(table, predicted("right", features.Time, 0), wrong)
	}
	// Resampling rows would give about 0.64 to 0.69.
	if got := *Score(table).Cause.Interval; got != (Interval{0, 1}) {
		t.Errorf("got %v", got)
	}
}
