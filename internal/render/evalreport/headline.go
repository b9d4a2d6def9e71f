package evalreport

import (
	"fmt"

	"neuroflake/eval"
	"neuroflake/features"
	"neuroflake/internal/base/plaintext"
	"neuroflake/internal/render/pages"
)

// headline gives each protocol's figure with its meaning and the size of its sample.
func (c composer) headline() []pages.Figure {
	var figures []pages.Figure
	for _, measure := range c.Headline() {
		f := c.describeMeasure(measure.Name)
		f.Key, f.Value, f.Interval = measure.Name, figure(measure.Value), interval(measure.Interval)
		figures = append(figures, f)
	}
	return figures
}

func (c composer) describeMeasure(name string) pages.Figure {
	switch name {
	case "cause.macro_f1":
		return pages.Figure{Title: "Naming the cause", Sample: plaintext.Number(c.Cause.Tests) + " flaky tests",
			Meaning: "How well the likeliest cause matches the label, for tests that are known to be flaky. Macro-F1: 1 is always right."}
	case "six_class.macro_f1":
		return pages.Figure{Title: "Flaky or not, and why", Sample: plaintext.Number(c.SixClass.Tests) + " tests",
			Meaning: "The model decides both, as it does in a scan. Macro-F1 over the causes and non-flaky: 1 is always right."}
	case "detection.average_precision":
		return pages.Figure{Title: "Finding the flaky tests", Sample: flakyAmong(c.Detection.Flaky, c.Detection.Tests),
			Meaning: "How pure the top of the ranking is. Average precision: 1 puts every flaky test first, and a guess scores " + figure(c.Detection.BaseRate) + "."}
	case "ranking.mean_auc":
		return pages.Figure{Title: "Ranking within a project", Sample: rankedSample(c.Ranking),
			Meaning: "The chance that a flaky test ranks above another of its project. Mean AUC: a guess scores 0.5."}
	case "ranking.mean_recall_at_20":
		return pages.Figure{Title: "Found in the riskiest fifth", Sample: rankedSample(c.Ranking),
			Meaning: "The mean share of a project's flaky tests among its riskiest 20%. A guess finds 0.2."}
	case "ranking.median_precision_in_top_20":
		return pages.Figure{Title: "Flaky among the top twenty", Sample: rankedSample(c.Ranking),
			Meaning: "The share of flaky tests among a project's 20 riskiest, in the median project."}
	case "repairs.lower_share":
		return pages.Figure{Title: "Lower once repaired", Sample: plaintext.Number(c.Repairs.Pairs) + " repaired tests",
			Meaning: "The share of repaired tests that score below their flaky selves. An unchanged risk is a miss."}
	}
	return pages.Figure{Title: name}
}

// fewFlakyTests is a judgement: below it, one test moves a figure by several points.
const fewFlakyTests = 30

func (c composer) smallSampleNote() []string {
	flaky := 0
	for label, tests := range c.Data.Labels {
		if label != features.NonFlaky {
			flaky += tests
		}
	}
	if flaky == 0 || flaky >= fewFlakyTests {
		return nil
	}
	return []string{fmt.Sprintf("With only %d flaky tests these figures are rough, and their intervals are too narrow to trust.", flaky)}
}

func flakyAmong(flaky, tests int) string {
	return plaintext.Number(flaky) + " flaky of " + plaintext.Number(tests) + " tests"
}

// rankedSample counts a project once, though inner validation ranks it for several folds.
func rankedSample(r *eval.Ranking) string {
	flaky, tests, seen := 0, 0, map[string]bool{}
	for _, p := range r.Projects {
		if !seen[p.Project] {
			flaky, tests, seen[p.Project] = flaky+p.Flaky, tests+p.Tests, true
		}
	}
	if len(seen) == 1 {
		return flakyAmong(flaky, tests) + ", in 1 project"
	}
	return fmt.Sprintf("%s, in %d projects", flakyAmong(flaky, tests), len(seen))
}
