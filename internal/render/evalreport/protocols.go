package evalreport

import (
	"fmt"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"neuroflake/datasets"
	"neuroflake/eval"
	"neuroflake/features"
	"neuroflake/internal/render/pages"
)

func classSection(title, about string, figures *eval.Classification) pages.Section {
	if figures == nil {
		return pages.Section{}
	}
	scores := pages.Table{Labels: 1, Header: []string{"Class", "Tests", "Precision", "Recall", "F1", "95% interval"}}
	matrix := pages.Table{Caption: "Confusion matrix: a row for each label, a column for each prediction.", Labels: 1, Header: []string{"Label"}}
	for i, class := range figures.Classes {
		matrix.Header = append(matrix.Header, shortName(class.Class))
		if class.Support == 0 {
			continue
		}
		scores.Add(string(class.Class), strconv.Itoa(class.Support), figure(class.Precision), figure(class.Recall), figure(class.F1), interval(class.Interval))
		row, shades := []string{string(class.Class)}, []float64{}
		for _, count := range figures.Confusion[i] {
			row, shades = append(row, fmt.Sprintf("%.0f", count)), append(shades, count/floats.Sum(figures.Confusion[i]))
		}
		matrix.Add(row...)
		matrix.Shades = append(matrix.Shades, shades)
	}
	scores.Add("macro", strconv.Itoa(figures.Tests), "", "", figure(figures.MacroF1), interval(figures.Interval))
	return pages.Section{Title: title, Paragraphs: []string{about}, Tables: []pages.Table{scores, matrix}}
}

// publishedSection is the only place that shows the comparable figure, which means nothing alone.
func (c composer) publishedSection() pages.Section {
	if c.Comparable == nil || c.Data.Kind != datasets.FlakeBench || c.Validation != "out-of-fold" {
		return pages.Section{}
	}
	t := pages.Table{Labels: 1, Header: []string{"F1, in percent"}, Rows: [][]string{
		{"FlakyCat", "43.75", "20.00", "53.75", "58.75", "36.25", "99.50", "52.00"},
		{"Flakify", "42.80", "29.62", "72.55", "39.15", "54.70", "100.00", "56.62"},
		{"FlakyLens", "58.37", "35.92", "72.73", "73.63", "64.35", "100.00", "65.79"},
		{"NeuroFlake paper", "62.94", "41.51", "76.92", "69.70", "65.80", "99.98", "69.34"},
	}}
	ours := []string{"This run, gate given"}
	for _, class := range c.Comparable.Classes {
		t.Header, ours = append(t.Header, shortName(class.Class)), append(ours, fmt.Sprintf("%.2f", 100*class.F1))
	}
	t.Header = append(t.Header, "macro")
	t.Add(append(ours, fmt.Sprintf("%.2f", 100*c.Comparable.MacroF1))...)
	return pages.Section{Title: "Beside published figures", Tables: []pages.Table{t}, Paragraphs: []string{fmt.Sprintf(
		"comparable.macro_f1 is %s (95%% interval %s). The gate is given: flaky-or-not comes from the label, which FlakeBench's layout "+
			"gives away. The other rows are as printed by Hoque and Ahmed (EASE 2026), and used no extra training sets.",
		figure(c.Comparable.MacroF1), interval(c.Comparable.Interval))}}
}

func (c composer) detectionSection() pages.Section {
	d, calibration := c.Detection, c.Calibration
	if d == nil {
		return pages.Section{}
	}
	bins := pages.Table{Caption: fmt.Sprintf("Brier score %.4f, calibration error %.4f.", calibration.Brier, calibration.ExpectedError),
		Labels: 1, Header: []string{"Risk", "Tests", "Mean risk", "Flaky share"}}
	var observed []pages.Point
	for _, bin := range calibration.Bins {
		bins.Add(fmt.Sprintf("%.2f to %.2f", bin.Low, bin.High), strconv.Itoa(bin.Tests), figure(bin.MeanRisk), figure(bin.FlakyShare))
		observed = append(observed, pages.Point{X: bin.MeanRisk, Y: bin.FlakyShare})
	}
	return pages.Section{
		Title: "Detection and calibration",
		Paragraphs: []string{fmt.Sprintf("%d of %d tests are flaky. Average precision is %s, where a guess scores %s, and the pooled AUC is %s. "+
			"At the model's threshold, precision is %s and recall %s.",
			d.Flaky, d.Tests, figure(d.AveragePrecision), figure(d.BaseRate), figure(d.AUC), figure(d.Precision), figure(d.Recall))},
		Tables: []pages.Table{bins},
		Charts: []pages.Chart{
			pages.LineChart("Precision by recall", "Recall", "Precision",
				pages.Line{Name: "model", Points: evenlySpaced(d.PrecisionByRecall)},
				pages.Line{Name: "chance", Style: pages.Reference, Points: []pages.Point{{X: 0, Y: d.BaseRate}, {X: 1, Y: d.BaseRate}}}),
			pages.LineChart("Calibration", "Mean risk", "Flaky share",
				pages.Line{Name: "model", Marked: true, Points: observed},
				pages.Line{Name: "perfect", Style: pages.Reference, Points: diagonal()}),
		},
	}
}

func (c composer) rankingSection() pages.Section {
	r := c.Ranking
	if r == nil {
		return pages.Section{}
	}
	projects := pages.Table{Labels: 1, Header: []string{"Project", "Tests", "Flaky", "AUC", "Recall at 20%", "Top 20", "At risk", "Precision", "Recall"},
		Caption: "Top 20 is the share of flaky tests among the 20 riskiest. Precision and recall are those of the tests at risk."}
	for _, p := range r.Projects {
		projects.Add(c.projectName(p), strconv.Itoa(p.Tests), strconv.Itoa(p.Flaky), figure(p.AUC), figure(p.RecallAt20),
			figure(p.PrecisionInTop20), strconv.Itoa(p.AtRisk), figure(p.AtRiskPrecision), figure(p.AtRiskRecall))
	}
	projects.Add("mean", "", "", figure(r.MeanAUC), figure(r.MeanRecallAt20), "", "", "", "")
	projects.Add("median", "", "", "", "", figure(r.MedianPrecisionInTop20), "", figure(r.MedianAtRiskPrecision), figure(r.MedianAtRiskRecall))
	lines := []pages.Line{{Name: "model", Points: budgetCurve(r)}, {Name: "chance", Style: pages.Reference, Points: diagonal()}}
	if c.WithoutCallees != nil {
		lines = append(lines, pages.Line{Name: "without callees", Style: pages.Secondary, Points: budgetCurve(c.WithoutCallees.Ranking)})
	}
	s := pages.Section{
		Title:      "Ranking",
		Paragraphs: []string{"The order of the tests within each project that has at least 5 flaky ones. Chance scores an AUC of 0.5 and a recall of 0.2."},
		Tables:     []pages.Table{projects},
		Charts:     []pages.Chart{pages.LineChart("Recall by rerun budget", "Share of tests rerun, riskiest first", "Mean share of flaky tests found", lines...)},
	}
	if len(r.ByCause) > 0 {
		causes := pages.Table{Labels: 1, Header: []string{"Cause", "Projects", "Tests", "Mean AUC", "95% interval", "Recall at 20%"}}
		for _, cause := range r.ByCause {
			causes.Add(causeName(cause.Cause), strconv.Itoa(cause.Projects), strconv.Itoa(cause.Tests),
				figure(cause.MeanAUC), interval(cause.AUCInterval), figure(cause.MeanRecallAt20))
		}
		s.Tables = append(s.Tables, causes)
	}
	return s
}

func budgetCurve(r *eval.Ranking) []pages.Point {
	return append([]pages.Point{{X: 0, Y: 0}}, evenlySpaced(r.RecallByBudget)...)
}

func (c composer) projectName(p eval.ProjectRanking) string {
	if p.Outer != 0 {
		return fmt.Sprintf("%s, without fold %d", c.quote(p.Project), p.Outer)
	}
	return c.quote(p.Project)
}

func causeName(cause features.Class) string {
	if cause == features.Flaky {
		return "other or unknown"
	}
	return string(cause)
}

func (c composer) calleeSection() pages.Section {
	if c.WithoutCallees == nil {
		return pages.Section{}
	}
	with, without := c.Ranking, c.WithoutCallees.Ranking
	t := pages.Table{Labels: 1, Header: []string{"Flaky tests", "AUC with", "AUC without", "Recall with", "Recall without"}}
	t.Add("all", figure(with.MeanAUC), figure(without.MeanAUC), figure(with.MeanRecallAt20), figure(without.MeanRecallAt20))
	for i, cause := range with.ByCause {
		other := without.ByCause[i]
		t.Add(causeName(cause.Cause), figure(cause.MeanAUC), figure(other.MeanAUC), figure(cause.MeanRecallAt20), figure(other.MeanRecallAt20))
	}
	return pages.Section{Title: "With and without the code under test", Tables: []pages.Table{t}, Paragraphs: []string{fmt.Sprintf(
		"The same model, trained again on the same folds without following calls. Following them changes the mean AUC by %+.3f (paired 95%% interval: %s).",
		c.WithoutCallees.AUCGain, interval(c.WithoutCallees.AUCGainInterval))}}
}

// evenlySpaced places n values at 1/n, 2/n and so on.
func evenlySpaced(values []float64) []pages.Point {
	points := make([]pages.Point, len(values))
	for i, value := range values {
		points[i] = pages.Point{X: float64(i+1) / float64(len(values)), Y: value}
	}
	return points
}

func diagonal() []pages.Point { return []pages.Point{{X: 0, Y: 0}, {X: 1, Y: 1}} }
