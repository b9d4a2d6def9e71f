package eval

import (
	"cmp"
	"maps"
	"slices"

	"gonum.org/v1/gonum/stat"

	"neuroflake/features"
)

const (
	// minFlakyToRank is a judgement: with fewer, one test swings a project's AUC by over a fifth.
	minFlakyToRank = 5
	// rerunBudget is the share of its tests that a team is taken to rerun. It is a judgement.
	rerunBudget = 0.2
	// topTests is about how many tests a person reads of a scan.
	topTests = 20
)

// Ranking scores the order of the tests within each project that has at least five flaky ones.
type Ranking struct {
	MeanAUC                float64   `json:"mean_auc"`
	AUCInterval            *Interval `json:"auc_interval,omitempty"`
	MeanRecallAt20         float64   `json:"mean_recall_at_20"`
	RecallInterval         *Interval `json:"recall_interval,omitempty"`
	MedianPrecisionInTop20 float64   `json:"median_precision_in_top_20"`
	TopInterval            *Interval `json:"top_20_interval,omitempty"`
	// MedianAtRiskPrecision and MedianAtRiskRecall are those of the tests that the model calls at risk.
	MedianAtRiskPrecision float64          `json:"median_at_risk_precision"`
	MedianAtRiskRecall    float64          `json:"median_at_risk_recall"`
	Projects              []ProjectRanking `json:"projects"`
	ByCause               []CauseRanking   `json:"by_cause,omitempty"`
	// RecallByBudget holds the mean recall within the riskiest 1%, 2% and so on.
	RecallByBudget []float64 `json:"recall_by_budget"`
}

// ProjectRanking holds the figures of one project.
type ProjectRanking struct {
	Project string `json:"project"`
	// Outer is the fold that was set aside, in inner validation.
	Outer      int     `json:"outer_fold,omitempty"`
	Tests      int     `json:"tests"`
	Flaky      int     `json:"flaky"`
	AUC        float64 `json:"auc"`
	RecallAt20 float64 `json:"recall_at_20"`
	// PrecisionInTop20 is the share of flaky tests among the 20 riskiest.
	PrecisionInTop20 float64 `json:"precision_in_top_20"`
	// AtRisk counts the tests that are called so. Without any, their precision is 0.
	AtRisk          int     `json:"at_risk"`
	AtRiskPrecision float64 `json:"at_risk_precision"`
	AtRiskRecall    float64 `json:"at_risk_recall"`
}

// CauseRanking ranks the tests of one label against those that are not flaky, in the ranked projects that have any.
type CauseRanking struct {
	Cause          features.Class `json:"cause"`
	Projects       int            `json:"projects"`
	Tests          int            `json:"tests"`
	MeanAUC        float64        `json:"mean_auc"`
	AUCInterval    *Interval      `json:"auc_interval,omitempty"`
	MeanRecallAt20 float64        `json:"mean_recall_at_20"`
}

func rankingFigures(rows []Prediction) *Ranking {
	projects := rankedProjects(rows)
	if len(projects) == 0 {
		return nil
	}
	result := &Ranking{RecallByBudget: make([]float64, curvePoints)}
	var aucs, recalls []float64
	for _, project := range projects {
		tests, _ := rankByRisk(project, isFlaky)
		c := tests.curve(nil)
		aucs, recalls = append(aucs, c.auc()), append(recalls, c.recallAt(rerunBudget))
		result.Projects = append(result.Projects, rankProject(project, c))
		for i := range result.RecallByBudget {
			result.RecallByBudget[i] += c.recallAt(float64(i+1)/curvePoints) / float64(len(projects))
		}
	}
	result.MeanAUC, result.AUCInterval = stat.Mean(aucs, nil), meanInterval(projects, aucs)
	result.MeanRecallAt20, result.RecallInterval = stat.Mean(recalls, nil), meanInterval(projects, recalls)
	result.addMedians()
	if len(projects) == 1 && !slices.ContainsFunc(rows, func(p Prediction) bool { return p.Project != rows[0].Project }) {
		tests, classes := rankByRisk(projects[0], isFlaky)
		result.AUCInterval = bootstrap(classes, func(draws []float64) float64 { return tests.curve(draws).auc() })
		result.RecallInterval = bootstrap(classes, func(draws []float64) float64 { return tests.curve(draws).recallAt(rerunBudget) })
		result.TopInterval = bootstrap(classes, func(draws []float64) float64 { return tests.curve(draws).precisionInTop(topTests) })
	}
	if slices.ContainsFunc(rows, func(p Prediction) bool { return p.HasCause() }) {
		for _, cause := range append(features.Causes(), features.Flaky) {
			if figures := rankCause(projects, cause); figures.Projects > 0 {
				result.ByCause = append(result.ByCause, figures)
			}
		}
	}
	return result
}

func rankProject(project []Prediction, c curve) ProjectRanking {
	atRisk := keep(project, func(p Prediction) bool { return p.Class != features.NonFlaky })
	found := totalWeight(keep(atRisk, isFlaky))
	return ProjectRanking{
		Project: project[0].Project, Outer: project[0].Outer, Tests: len(project), Flaky: len(keep(project, isFlaky)),
		AUC: c.auc(), RecallAt20: c.recallAt(rerunBudget), PrecisionInTop20: c.precisionInTop(topTests),
		AtRisk: len(atRisk), AtRiskPrecision: ratio(found, totalWeight(atRisk)), AtRiskRecall: found / c.end().positives,
	}
}

// addMedians describes the typical project, since a few with hundreds of flaky tests would lift a mean precision.
func (r *Ranking) addMedians() {
	var top, precision, recall []float64
	for _, p := range r.Projects {
		top, precision, recall = append(top, p.PrecisionInTop20), append(precision, p.AtRiskPrecision), append(recall, p.AtRiskRecall)
	}
	r.MedianPrecisionInTop20, r.MedianAtRiskPrecision, r.MedianAtRiskRecall = median(top), median(precision), median(recall)
	// Inner validation lists a project several times, and its first figure stands for it.
	var once []float64
	for _, p := range slices.CompactFunc(slices.Clone(r.Projects), func(a, b ProjectRanking) bool { return a.Project == b.Project }) {
		once = append(once, p.PrecisionInTop20)
	}
	r.TopInterval = bootstrap(len(once), func(draws []float64) float64 {
		var drawn []float64
		for i, times := range draws {
			drawn = append(drawn, slices.Repeat(once[i:i+1], int(times))...)
		}
		return median(drawn)
	})
}

// rankedProjects groups rows by project, in the order of their names.
func rankedProjects(rows []Prediction) [][]Prediction {
	type key struct {
		project string
		outer   int
	}
	groups := map[key][]Prediction{}
	for _, p := range rows {
		groups[key{p.Project, p.Outer}] = append(groups[key{p.Project, p.Outer}], p)
	}
	projects := slices.SortedFunc(maps.Values(groups), func(a, b []Prediction) int {
		return cmp.Or(cmp.Compare(a[0].Project, b[0].Project), a[0].Outer-b[0].Outer)
	})
	return slices.DeleteFunc(projects, func(project []Prediction) bool {
		flaky := len(keep(project, isFlaky))
		return flaky < minFlakyToRank || flaky == len(project)
	})
}

// meanInterval resamples projects. Inner validation ranks each several times, and those count as one.
func meanInterval(projects [][]Prediction, values []float64) *Interval {
	var means []float64
	for start, end := 0, 1; end <= len(projects); end++ {
		if end == len(projects) || projects[end][0].Project != projects[start][0].Project {
			means, start = append(means, stat.Mean(values[start:end], nil)), end
		}
	}
	return bootstrapMean(means)
}

func rankCause(projects [][]Prediction, cause features.Class) CauseRanking {
	result := CauseRanking{Cause: cause}
	hasCause := func(p Prediction) bool { return p.Label == cause }
	var aucs, recalls []float64
	var having [][]Prediction
	for _, project := range projects {
		count := len(keep(project, hasCause))
		if count == 0 {
			continue
		}
		result.Tests += count
		// Tests of other causes are no negatives, but they do use up the budget.
		againstStable, _ := rankByRisk(keep(project, func(p Prediction) bool { return hasCause(p) || !p.Flaky() }), hasCause)
		amongAll, _ := rankByRisk(project, hasCause)
		aucs, recalls = append(aucs, againstStable.curve(nil).auc()), append(recalls, amongAll.curve(nil).recallAt(rerunBudget))
		having = append(having, project)
	}
	result.Projects = len(having)
	if result.Projects > 0 {
		result.MeanAUC, result.AUCInterval, result.MeanRecallAt20 = stat.Mean(aucs, nil), meanInterval(having, aucs), stat.Mean(recalls, nil)
	}
	return result
}
