package app

import (
	"context"
	"slices"

	"neuroflake/internal/execute/rerun"
	"neuroflake/internal/lang/languages"
	"neuroflake/internal/predict/scan"
	"neuroflake/model"
)

// rerunPredict predicts the cause and the suspects of each test that has no prediction yet, with the default model.
func rerunPredict(ctx context.Context, candidates []rerun.Candidate) error {
	var modules []string
	wanted := map[string]bool{}
	for _, c := range candidates {
		if c.Runner != nil && c.Cause == "" && languages.Supports(c.File) {
			wanted[c.ID], modules = true, append(modules, c.Runner.Module())
		}
	}
	if len(wanted) == 0 {
		return nil
	}
	slices.Sort(modules)
	doc, err := rerunScan(ctx, func(id string) bool { return wanted[id] }, slices.Compact(modules)...)
	if err == nil {
		rerun.Predict(candidates, doc)
	}
	return err
}

func rerunScan(ctx context.Context, wanted func(id string) bool, paths ...string) (*scan.Document, error) {
	builtIn, err := model.Default()
	if err != nil {
		return nil, err
	}
	return scan.Paths(ctx, scan.Scanner{Scorer: scan.Scorer{Model: builtIn}, Only: wanted}, paths...)
}
