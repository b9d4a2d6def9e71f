package app

import (
	"context"

	"neuroflake/features"
	"neuroflake/internal/predict/scan"
	"neuroflake/internal/project/checkout"
	"neuroflake/internal/track/history"
)

// UpdateRisks lets the recorded runs of the working folder's project update the risks of a scan.
func (s HistorySource) UpdateRisks(ctx context.Context, doc *scan.Document) error {
	ids, holders := make([]string, len(doc.Tests)), map[string]int{}
	for i := range doc.Tests {
		ids[i] = doc.Tests[i].ID
		holders[ids[i]]++
	}
	records, err := s.loadIfAny(ctx, ".", history.Filter{IDs: ids, Brief: true})
	if err != nil || records == nil {
		return s.tolerateOutage(err)
	}
	project := &checkout.Checkout{Root: checkout.RootOf(".")}
	doc.Observe(func(test *scan.Test) (*scan.Observed, float64) {
		if records[test.ID] == nil {
			return nil, 0
		}
		file, _ := project.Relative(test.File)
		seen := history.Observe(test.Risk, history.OfFile(records[test.ID], file, project.ModuleOf(file), holders[test.ID] > 1))
		if seen.Runs == 0 && !seen.Proven {
			return nil, 0
		}
		if class := history.ClassOf(seen.Causes); class != features.Flaky {
			test.Cause = class // A proof outranks the prediction.
		}
		return &scan.Observed{Runs: seen.Runs, Failures: seen.Failures, Flakes: seen.Flakes, Proven: seen.Proven, Causes: seen.Causes}, seen.Risk
	})
	return nil
}
