package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"neuroflake/internal/execute/rerun"
	"neuroflake/internal/execute/runner/detect"
	"neuroflake/internal/predict/scan"
)

// candidates returns the tests to rerun, with what a scan and the history say about them.
func (f *rerunFlags) candidates(cmd *cobra.Command, project *detect.Project, ids []string) ([]rerun.Candidate, error) {
	doc, err := f.readScan(cmd)
	if err != nil {
		return nil, badInput(err)
	}
	for _, names := range [][]string{ids, f.suspects} {
		if err := rerun.CompleteNames(cmd.Context(), project, f.project.Dir, names); err != nil {
			return nil, badInput(err)
		}
	}
	var candidates []rerun.Candidate
	if len(ids) > 0 {
		candidates, err = rerun.Named(cmd.Context(), project, ids)
	} else {
		candidates, err = rerun.Scanned(cmd.Context(), project, doc, f.top)
	}
	if err != nil {
		return nil, err
	}
	if len(candidates) == 0 {
		return nil, badInput(fmt.Errorf("%s lists no enabled tests", f.from))
	}
	if !slices.ContainsFunc(candidates, func(c rerun.Candidate) bool { return c.Runner != nil }) {
		if err := project.Check(); err != nil {
			return nil, badInput(err)
		}
	}
	candidates = rerun.Shard(candidates, f.shard)
	if len(ids) > 0 {
		rerun.Predict(candidates, doc)
		if err := rerun.ScanModules(cmd.Context(), candidates); err != nil {
			warn(cmd, "no cause could be predicted: %v", err)
		}
	}
	ids = nil
	for i := range candidates {
		candidates[i].Suspects = slices.Concat(f.suspects, candidates[i].Suspects)
		ids = append(ids, candidates[i].ID)
	}
	records, err := lookupHistory(cmd, f.project.Dir, ids)
	if err != nil && !errors.Is(err, cmd.Context().Err()) {
		warn(cmd, "the history was not used: %v", err)
	}
	rerun.Recall(candidates, records, f.project.Dir)
	slices.SortStableFunc(candidates, func(a, b rerun.Candidate) int {
		if a.Named {
			return 0
		}
		return cmp.Compare(b.Risk, a.Risk)
	})
	return candidates, nil
}

func (f *rerunFlags) readScan(cmd *cobra.Command) (*scan.Document, error) {
	switch f.from {
	case "":
		return nil, nil
	case "-":
		return scan.Read(cmd.InOrStdin())
	}
	return scan.ReadFile(f.from)
}
