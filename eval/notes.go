package eval

import (
	"fmt"
	"slices"

	"neuroflake/datasets"
)

// notes lists the cautions that apply to a report.
func notes(r *Report) []string {
	all := []string{}
	add := func(applies bool, format string, args ...any) {
		if applies {
			all = append(all, fmt.Sprintf(format, args...))
		}
	}
	sets, checkouts := append([]SetSummary{r.Data}, r.Extra...), r.Data.Kind == datasets.Checkouts
	add(r.Validation == "inner", "These are inner validation figures, for choosing settings. They are not test results.")
	add(r.Existing != nil && r.Existing.TrainedOnData, "The existing model was trained on this very set, so its figures say nothing about new tests.")
	add(r.Existing != nil && !r.Existing.TrainedOnData, "The existing model is scored as it is. Its figures are too good if it was trained on any of these projects; the model card lists those of the built-in ones.")
	add(r.Settings.Scheme == ByClass, "The folds separate test classes, not projects. The figures describe new tests in known code, and say nothing about unseen projects.")
	add(checkouts, "Tests that are not on a checkout's list are unlabelled, not proven stable. Listed tests are ranked against them all, so an unlisted flaky test counts as a false alarm.")
	add(len(r.Data.NotFound) > 0, "%d listed tests were not found in their checkouts, and are in no figure.", len(r.Data.NotFound))
	add(!checkouts && len(r.Data.Skipped) > 0, "%d rows could not be analysed. They are not trained on, and count as predicted from an empty test.", len(r.Data.Skipped))
	add(slices.ContainsFunc(sets, func(s SetSummary) bool { return s.Unsampled > 0 }),
		"Non-flaky tests that were rerun or are unlabelled are sampled: at most %d a project, with seed %d. The figures weight them to stand for the rest.",
		r.Settings.Negatives, r.Settings.SampleSeed)
	add(r.Comparable != nil && r.Data.Kind == datasets.FlakeBench, "The comparable figure takes flaky-or-not from the label, so it serves only beside published figures. In six_class and detection the model decides everything, on the cleaned rows.")
	add(r.Ranking == nil && (r.Detection != nil || checkouts), "No project has both %d flaky tests and others, so there is no ranking figure.", minFlakyToRank)
	add(r.Leaks != nil && r.Leaks.Flagged, "The labels can be told from layout, metadata or parse failures alone. A model that sees those would score well here and fail on real code.")
	add(r.Settings.Augment && slices.ContainsFunc(sets, func(s SetSummary) bool { return s.Kind == datasets.Checkouts }), "Tests of checkouts get no perturbed copies.")
	add(r.Perturbations != nil && r.Settings.Encoder != "", "With an encoder only flaky tests are perturbed, so the drops are those of cause. The stress command can do all rows.")
	add(r.Ablations != nil && r.Settings.Encoder == "", "The neural-only and fused ablations need the encoder, and run with --model fused.")
	return all
}
