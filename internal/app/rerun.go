package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"neuroflake/internal/execute/experiment"
	"neuroflake/internal/execute/proc"
	"neuroflake/internal/execute/rerun"
	"neuroflake/internal/execute/runner"
	"neuroflake/internal/execute/runner/detect"
	"neuroflake/internal/predict/scan"
)

// RerunOptions say which tests to rerun, and how.
type RerunOptions struct {
	// IDs names the tests. Without any, the tests are those of the scan.
	IDs []string
	// From is the file of a saved scan, or - for Stdin. It may be empty when there are IDs.
	From  string
	Stdin io.Reader
	// Top, unless 0, takes only so many of the scan's riskiest tests.
	Top   int
	Shard *scan.Shard
	// Suspects are tried first as polluters of every test.
	Suspects []string
	Project  detect.Options
	Evidence rerun.Options
	// DryRun asks for a Plan in place of a Report.
	DryRun  bool
	History HistorySource
	Warn    Warn
}

// RerunResult holds a Plan after a dry run, and otherwise a Report.
type RerunResult struct {
	Plan   *rerun.Plan
	Report *rerun.Report
}

// Rerun runs tests again to confirm that they are flaky and find out why, and records the verdicts.
// When a runner cannot work at all, the error comes with a full result.
func Rerun(ctx context.Context, options RerunOptions) (*RerunResult, error) {
	started := time.Now()
	host, err := proc.NewHost()
	if err != nil {
		return nil, err
	}
	defer host.Close(ctx)
	project, err := detect.Open(host, options.Project)
	if err != nil {
		return nil, BadInput(err)
	}
	candidates, err := options.candidates(ctx, project)
	if err != nil {
		return nil, err
	}
	if options.DryRun {
		return &RerunResult{Plan: rerun.NewPlan(candidates, options.Evidence)}, nil
	}
	options.Evidence.Line = func(suite runner.Suite, trial experiment.Trial) string {
		return ReproduceLine(options.Project, suite, trial)
	}
	report, runErr := rerun.Run(ctx, candidates, options.Evidence)
	if err := options.History.RecordReruns(ctx, options.Project.Dir, report.ForHistory()); err != nil {
		options.Warn.Printf("the results were not added to the history: %v", err)
	}
	report.Seconds, report.RunnerSeconds = time.Since(started).Seconds(), host.Busy().Seconds()
	return &RerunResult{Report: report}, runErr
}

// candidates returns the tests to rerun, with what a scan and the history say about them.
func (o *RerunOptions) candidates(ctx context.Context, project *detect.Project) ([]rerun.Candidate, error) {
	doc, err := o.readScan()
	if err != nil {
		return nil, BadInput(err)
	}
	candidates, err := o.find(ctx, project, doc)
	if err != nil {
		return nil, err
	}
	candidates = rerun.Shard(candidates, o.Shard)
	if len(o.IDs) > 0 {
		rerun.Predict(candidates, doc)
		if err := rerunPredict(ctx, candidates); err != nil {
			o.Warn.Printf("no cause could be predicted: %v", err)
		}
	}
	ids := make([]string, len(candidates))
	for i := range candidates {
		ids[i], candidates[i].Suspects = candidates[i].ID, slices.Concat(o.Suspects, candidates[i].Suspects)
	}
	records, err := o.History.Lookup(ctx, o.Project.Dir, ids)
	if err != nil && !errors.Is(err, ctx.Err()) {
		o.Warn.Printf("the history was not used: %v", err)
	}
	rerun.Recall(candidates, records, o.Project.Dir)
	if len(o.IDs) == 0 {
		slices.SortStableFunc(candidates, func(a, b rerun.Candidate) int { return cmp.Compare(b.Risk, a.Risk) })
	}
	return candidates, nil
}

func (o *RerunOptions) readScan() (*scan.Document, error) {
	switch o.From {
	case "":
		return nil, nil
	case "-":
		return scan.Read(o.Stdin)
	}
	return scan.ReadFile(o.From)
}

func (o *RerunOptions) find(ctx context.Context, project *detect.Project, doc *scan.Document) (candidates []rerun.Candidate, err error) {
	for _, names := range []*[]string{&o.IDs, &o.Suspects} {
		if *names, err = rerunCompleteNames(ctx, project, o.Project.Dir, *names); err != nil {
			return nil, BadInput(err)
		}
	}
	if len(o.IDs) > 0 {
		candidates, err = rerun.Named(ctx, project, o.IDs)
	} else {
		candidates, err = rerun.Scanned(ctx, project, doc, o.Top)
	}
	switch {
	case err != nil:
		return nil, err
	case len(candidates) == 0:
		return nil, BadInput(fmt.Errorf("%s lists no enabled tests", o.From))
	case slices.ContainsFunc(candidates, func(c rerun.Candidate) bool { return c.Runner != nil }):
		return candidates, nil
	}
	return candidates, BadInput(project.Check())
}
