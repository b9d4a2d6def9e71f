package rerun

import (
	"context"
	"path/filepath"
	"slices"

	"neuroflake/internal/scan"
	"neuroflake/model"
)

// ScanModules predicts the cause and the suspects of each Java test that has no prediction yet, with the default model.
func ScanModules(ctx context.Context, candidates []Candidate) error {
	var modules []string
	wanted := map[string]bool{}
	for _, c := range candidates {
		if c.Runner != nil && c.Cause == "" && filepath.Ext(c.File) == ".java" {
			wanted[c.ID], modules = true, append(modules, c.Runner.Module())
		}
	}
	if len(wanted) == 0 {
		return nil
	}
	builtIn, err := model.Default()
	if err != nil {
		return err
	}
	slices.Sort(modules)
	scanner := scan.Scanner{Scorer: scan.Scorer{Model: builtIn}, Only: func(id string) bool { return wanted[id] }}
	doc, err := scan.Paths(ctx, scanner, slices.Compact(modules)...)
	if err == nil {
		Predict(candidates, doc)
	}
	return err
}
