package eval

import (
	"context"
	"maps"
	"math"
	"slices"

	"neuroflake/features"
	"neuroflake/internal/base/parallel"
)

const (
	// leakFolds is the customary number.
	leakFolds = 5
	// leakAUC lies above what honest correlations reach, such as that of comments with a test's length.
	leakAUC = 0.75
	// leakSigmas keeps a small set from being flagged by luck.
	leakSigmas = 3
	// maxLeakRows is a judgement that keeps the check to seconds; only non-flaky rows are thinned.
	maxLeakRows = 10000
)

// LeakCheck says how well a set's labels can be told without reading what its tests do.
type LeakCheck struct {
	Flagged  bool          `json:"flagged"`
	Findings []LeakFinding `json:"findings"`
}

// LeakFinding scores one kind of trace as a predictor of one label, on held-out families.
type LeakFinding struct {
	// Label is "flaky", told from non-flaky, or a cause, told from the other causes.
	Label   features.Class `json:"label"`
	Kind    string         `json:"kind"` // layout, metadata or parse-failures
	AUC     float64        `json:"auc"`
	Flagged bool           `json:"flagged"`
	// Traces scores each trace of the kind alone, strongest first.
	Traces []TraceScore `json:"traces"`
}

// TraceScore is the ROC AUC of one trace.
type TraceScore struct {
	Name string  `json:"name"`
	AUC  float64 `json:"auc"`
}

// observation holds a row's value of each trace.
type observation struct {
	*Sample
	values []string
	fold   int
}

func checkLeaks(ctx context.Context, samples []*Sample) (*LeakCheck, error) {
	all := traces()
	rows, err := observe(ctx, thinNegatives(samples), all)
	if err != nil {
		return nil, err
	}
	check := &LeakCheck{Findings: leakFindings(rows, all, features.Flaky, func(s *Sample) bool { return s.Flaky() })}
	withCause := slices.DeleteFunc(rows, func(row observation) bool { return !row.HasCause() })
	for _, cause := range features.Causes() {
		check.Findings = append(check.Findings, leakFindings(withCause, all, cause, func(s *Sample) bool { return s.Label == cause })...)
	}
	check.Flagged = slices.ContainsFunc(check.Findings, func(f LeakFinding) bool { return f.Flagged })
	return check, nil
}

// thinNegatives keeps evenly spaced non-flaky rows, since each row costs a parse.
func thinNegatives(samples []*Sample) []*Sample {
	stride, seen := len(samples)/maxLeakRows+1, 0
	return slices.DeleteFunc(slices.Clone(samples), func(s *Sample) bool {
		if s.Flaky() {
			return false
		}
		seen++
		return seen%stride != 0
	})
}

func observe(ctx context.Context, samples []*Sample, all []trace) ([]observation, error) {
	folds := map[string]int{}
	for _, s := range samples {
		folds[s.Family] = 0
	}
	for i, family := range slices.Sorted(maps.Keys(folds)) {
		folds[family] = i % leakFolds
	}
	ids := sortedIDs(samples)
	rows := make([]observation, len(samples))
	return rows, parallel.Try(ctx, len(samples), func(i int) error {
		rows[i] = observation{Sample: samples[i], fold: folds[samples[i].Family]}
		if len(folds) < leakFolds {
			rows[i].fold = i % leakFolds
		}
		look := lookAt(samples[i], ids)
		for _, trace := range all {
			rows[i].values = append(rows[i].values, trace.value(look))
		}
		return nil
	})
}

func leakFindings(rows []observation, all []trace, label features.Class, positive func(*Sample) bool) []LeakFinding {
	var positives, negatives float64
	for _, row := range rows {
		positives += indicator(positive(row.Sample))
		negatives += indicator(!positive(row.Sample))
	}
	if min(positives, negatives) < leakFolds {
		return []LeakFinding{}
	}
	auc := func(scores []float64) float64 {
		tests := make([]scored, len(rows))
		for i, row := range rows {
			tests[i] = scored{score: scores[i], weight: 1, positive: positive(row.Sample)}
		}
		return newRanking(tests).curve(nil).auc()
	}
	chanceDeviation := math.Sqrt((positives + negatives + 1) / (12 * positives * negatives))
	var findings []LeakFinding
	for _, kind := range []string{layoutTrace, metadataTrace, parseTrace} {
		finding, together := LeakFinding{Label: label, Kind: kind}, make([]float64, len(rows))
		for t, trace := range all {
			if trace.kind == kind {
				scores := heldOutEvidence(rows, t, positive)
				finding.Traces = append(finding.Traces, TraceScore{trace.name, auc(scores)})
				for i, score := range scores {
					together[i] += score
				}
			}
		}
		slices.SortStableFunc(finding.Traces, func(a, b TraceScore) int { return descending(a.AUC, b.AUC) })
		// Noisy traces can drown a telling one, which a learner would still find.
		finding.AUC = max(auc(together), finding.Traces[0].AUC)
		finding.Flagged = finding.AUC >= max(leakAUC, 0.5+leakSigmas*chanceDeviation)
		findings = append(findings, finding)
	}
	return findings
}

// heldOutEvidence gives each row the log likelihood ratio of its value of one trace, counted in the other folds.
// Summed over traces, that is naive Bayes.
func heldOutEvidence(rows []observation, trace int, positive func(*Sample) bool) []float64 {
	scores := make([]float64, len(rows))
	for fold := range leakFolds {
		var total step
		counts := map[string]step{}
		for _, row := range rows {
			if row.fold != fold {
				one := step{indicator(positive(row.Sample)), indicator(!positive(row.Sample))}
				total, counts[row.values[trace]] = total.plus(one), counts[row.values[trace]].plus(one)
			}
		}
		if total.positives == 0 || total.negatives == 0 {
			continue
		}
		for i, row := range rows {
			if count := counts[row.values[trace]]; row.fold == fold {
				// Adding the same share to both sides leaves a constant or unseen value at exactly zero.
				smoothing := 1 / min(total.positives, total.negatives)
				scores[i] = math.Log((count.positives/total.positives + smoothing) / (count.negatives/total.negatives + smoothing))
			}
		}
	}
	return scores
}
