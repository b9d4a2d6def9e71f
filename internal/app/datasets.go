package app

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"neuroflake/datasets"
	"neuroflake/eval"
	"neuroflake/internal/render/datasetreport"
)

// FetchOptions say where a public set comes from and goes.
type FetchOptions struct {
	datasets.FetchOptions
	Folder string
}

// FetchFlakeBench downloads FlakeBench and checks its digests.
func FetchFlakeBench(ctx context.Context, options FetchOptions) (*datasetreport.FlakeBench, error) {
	if err := datasets.FetchFlakeBench(ctx, options.Folder, options.FetchOptions); err != nil {
		return nil, err
	}
	set, err := datasets.Load(filepath.Clean(options.Folder), datasets.Options{})
	if err != nil {
		return nil, err
	}
	fetched := datasetreport.Fetched{Schema: 1, Dataset: set.Name, Folder: options.Folder}
	return &datasetreport.FlakeBench{Fetched: fetched, Tests: len(set.Rows), SHA256: set.SHA256}, nil
}

// FetchCheckoutsOptions are the options of FetchCheckouts.
type FetchCheckoutsOptions struct {
	FetchOptions
	// List is IDoFT's pr-data.csv, or a checkouts.csv.
	List string
	// Projects chooses by name. Without any, the projects that have MinTests listed tests are chosen.
	Projects []string
	MinTests int
	DryRun   bool
}

// FetchCheckouts checks out the projects of a list. If only some fail, it returns the others beside the error.
func FetchCheckouts(ctx context.Context, options FetchCheckoutsOptions) (*datasetreport.Checkouts, error) {
	revisions, err := options.choose()
	if err != nil {
		return nil, BadInput(err)
	}
	if err := CheckOutputs([]string{filepath.Join(options.Folder, "checkouts.csv")}, []string{options.List}); err != nil {
		return nil, err
	}
	if !options.DryRun {
		revisions, err = datasets.FetchCheckouts(ctx, options.Folder, revisions, options.FetchOptions.FetchOptions)
	}
	if len(revisions) == 0 {
		return nil, err
	}
	fetched := datasetreport.Fetched{Schema: 1, Dataset: "checkouts", Folder: options.Folder}
	return &datasetreport.Checkouts{Fetched: fetched, DryRun: options.DryRun, Checkouts: revisions}, err
}

func (o FetchCheckoutsOptions) choose() ([]datasets.Revision, error) {
	revisions, err := datasets.ReadRevisions(o.List)
	if err != nil {
		return nil, err
	}
	named := func(r datasets.Revision, name string) bool { return strings.EqualFold(r.Project, name) }
	for _, name := range o.Projects {
		if !slices.ContainsFunc(revisions, func(r datasets.Revision) bool { return named(r, name) }) {
			return nil, fmt.Errorf("%s: lists no project named %q", o.List, name)
		}
	}
	revisions = slices.DeleteFunc(revisions, func(r datasets.Revision) bool {
		if len(o.Projects) == 0 {
			return r.Tests < o.MinTests
		}
		return !slices.ContainsFunc(o.Projects, func(name string) bool { return named(r, name) })
	})
	if len(revisions) == 0 {
		return nil, fmt.Errorf("%s: no project has %d listed tests at one commit; lower --min-tests", o.List, o.MinTests)
	}
	return revisions, nil
}

// CheckDatasetOptions are the options of CheckDataset.
type CheckDatasetOptions struct {
	Data     string
	Loading  datasets.Options
	Warn     Warn
	Progress func(stage string, done, total int)
}

// CheckDatasetResult describes a set, and says whether it gives its labels away.
type CheckDatasetResult struct {
	Schema int             `json:"schema"`
	Data   eval.SetSummary `json:"data"`
	Leaks  *eval.LeakCheck `json:"leak_check"`
}

// CheckDataset validates a set, and measures how well layout, metadata or parse failures alone predict its labels.
func CheckDataset(ctx context.Context, options CheckDatasetOptions) (*CheckDatasetResult, error) {
	sets, err := loadSets([]string{options.Data}, options.Loading, options.Warn)
	if err != nil {
		return nil, err
	}
	corpus, err := eval.Prepare(ctx, sets[0], nil, eval.Options{Progress: options.Progress})
	if err != nil {
		return nil, blameData(ctx, err)
	}
	leaks, err := corpus.CheckLeaks(ctx)
	if err != nil {
		return nil, err
	}
	return &CheckDatasetResult{1, corpus.Sets[0], leaks}, nil
}
