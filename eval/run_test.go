package eval

import (
	"context"
	"errors"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"neuroflake/datasets"
	"neuroflake/features"
	"neuroflake/internal/testutil/labeltest"
	"neuroflake/model"
)

func seeded(t *testing.T, seed uint64) Options {
	t.Helper()
	config, err := model.Preset("default")
	if err != nil {
		t.Fatal(err)
	}
	config.Seed = seed
	return Options{Config: config, Split: Split{Seed: seed, Count: 2}}
}

func mustRun(t *testing.T, options Options, data *datasets.Set) *Report {
	t.Helper()
	report, err := Run(t.Context(), data, nil, options)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func risks(predictions []Prediction) []float64 {
	var all []float64
	for _, p := range predictions {
		all = append(all, p.Risk)
	}
	return all
}

func TestARepeatEqualsASingleRunOnItsSeed(t *testing.T) {
	t.Parallel()
	data, options := loadRows(t, "data", eightProjects()), seeded(t, 1)
	options.Repeats = 2
	repeated, single := mustRun(t, options, data), mustRun(t, seeded(t, 2), data)
	if !slices.Equal(risks(repeated.Predictions[1]), risks(single.Predictions[0])) {
		t.Error("the second repeat differs from a run on the second seed")
	}
	near(t, "mean", repeated.Repeats[0].Mean, (repeated.Cause.MacroF1+single.Cause.MacroF1)/2)
	if single.Cause.MacroF1 < 0.9 || single.Ranking.MeanAUC < 0.9 {
		t.Errorf("plain hazards were not learned: %+v", single.Headline())
	}
}

func TestAFoldsOwnLabelsDoNotReachItsPredictions(t *testing.T) {
	t.Parallel()
	data := loadRows(t, "data", eightProjects())
	for i := range data.Rows {
		data.Rows[i].Fold = i/(2*labeltest.PerProject) + 1
	}
	options, inner := seeded(t, 1), seeded(t, 1)
	options.Split, inner.Split = Split{}, Split{Inner: true}
	firstFold := func() [2][]float64 {
		return [2][]float64{
			risks(keep(mustRun(t, options, data).Predictions[0], func(p Prediction) bool { return p.Fold == 1 })),
			risks(keep(mustRun(t, inner, data).Predictions[0], func(p Prediction) bool { return p.Outer == 1 })),
		}
	}
	before := firstFold()
	for i := range 2 * labeltest.PerProject {
		data.Rows[i].Label = features.Classes()[(i+3)%6]
	}
	if after := firstFold(); !reflect.DeepEqual(before, after) || len(before[0]) != 24 || len(before[1]) != 72 {
		t.Errorf("got %v, then %v", before, after)
	}
}

func TestARowThatCannotBeAnalysedIsReportedAndStillCounts(t *testing.T) {
	t.Parallel()
	rows := eightProjects()
	rows[2].Code = "// nothing but a comment"
	report := mustRun(t, seeded(t, 1), loadRows(t, "data", rows))
	if skipped := report.Data.Skipped; len(skipped) != 1 || skipped[0].Name != "row 3" || report.Cause.Tests != 40 {
		t.Errorf("skipped %v, and scored %d causes", skipped, report.Cause.Tests)
	}
}

func TestCheckouts(t *testing.T) {
	t.Parallel()
	folder, list := t.TempDir(), "project,test,label\nant,ant.Gone#check,time\nlost,lost.Gone#check,time\n"
	for _, project := range []string{"ant", "bee", "cat", "dog", "eel", "fox"} {
		for _, line := range labeltest.Checkout(t, filepath.Join(folder, project), labeltest.Rows(project)) {
			list += project + "," + line
		}
	}
	labeltest.Checkout(t, filepath.Join(folder, "lost"), labeltest.Rows("lost"))
	labeltest.Write(t, filepath.Join(folder, "ant", "Binary.java"), strings.Repeat("\x00", 64))
	labeltest.Write(t, filepath.Join(folder, "checkouts.csv"), list)
	options := seeded(t, 1)
	options.CompareCallees, options.Negatives = true, 4
	r := mustRun(t, options, loadPath(t, folder))
	if len(r.Data.NotFound) != 2 || len(r.Data.Skipped) != 2 || r.Data.Skipped[0].Name != "Binary.java" || r.Data.Tests != 6*9 || r.Data.Unsampled != 6*3 {
		t.Errorf("got %+v", r.Data)
	}
	if len(r.Ranking.Projects) != 6 || len(r.Ranking.ByCause) != 5 || r.Detection != nil || !strings.Contains(r.Notes[0], "unlabelled") {
		t.Errorf("got %+v, notes %q", r.Figures, r.Notes)
	}
	near(t, "gain", r.WithoutCallees.AUCGain, r.Ranking.MeanAUC-r.WithoutCallees.Ranking.MeanAUC)
}

// lengthEncoder stands in for the real one, whose own tests run it.
type lengthEncoder struct {
	calls   atomic.Int64
	failure error
}

func (*lengthEncoder) Name() string { return "length" }

func (e *lengthEncoder) Embed(_ context.Context, test *features.Test) ([]float32, error) {
	e.calls.Add(1)
	embedding := make([]float32, 1536)
	for i := range embedding {
		embedding[i] = float32((i * len(test.Tokens)) % 7)
	}
	return embedding, e.failure
}

func TestEncoder(t *testing.T) {
	t.Parallel()
	data, options, encoder := loadRows(t, "data", eightProjects()), seeded(t, 1), &lengthEncoder{}
	options.Config.Channels, options.Encoder, options.Split.Count = model.Neural, encoder, 3
	report := mustRun(t, options, data)
	// Each row is embedded once for all the folds that train on it, and once to be predicted.
	if calls := int(encoder.calls.Load()); report.Settings.Encoder != "length" || calls <= len(data.Rows) || calls > 2*len(data.Rows) {
		t.Errorf("%d calls to the encoder %q", calls, report.Settings.Encoder)
	}
	encoder.failure = errors.New("no runtime")
	if _, err := Run(t.Context(), data, nil, options); !errors.Is(err, encoder.failure) {
		t.Errorf("got %v", err)
	}
}

func TestVariants(t *testing.T) {
	t.Parallel()
	options := seeded(t, 7)
	options.Config.Channels, options.Encoder = model.Fused, &lengthEncoder{}
	all, err := variants(options)
	if err != nil || len(all) != 8 {
		t.Fatal(all, err)
	}
	for i, v := range all {
		same := func(other variant) bool { return reflect.DeepEqual(other.options, v.options) }
		if same(variant{options: options}) || slices.ContainsFunc(all[:i], same) {
			t.Errorf("%s changes nothing new", v.name)
		}
		if v.options.Split != options.Split || v.options.Config.Seed != 7 || (v.options.Encoder == nil) != (v.options.Config.Channels == model.Symbolic) {
			t.Errorf("%s has %+v", v.name, v.options)
		}
	}
}
