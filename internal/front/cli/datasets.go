package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"neuroflake/datasets"
	"neuroflake/internal/base/plaintext"
)

func newDatasetsCommand() *cobra.Command {
	fetch := commandGroup("fetch", "Get a public data set", newFetchFlakeBenchCommand(), newFetchCheckoutsCommand())
	return commandGroup("datasets", "Fetch and check labelled data sets", fetch, newCheckCommand())
}

type fetchFlags struct {
	out, from string
	format    *string
}

func (f *fetchFlags) register(cmd *cobra.Command, from string) {
	cmd.Flags().StringVarP(&f.out, "output", "o", cmd.Name(), "the `FOLDER` to fill")
	cmd.Flags().StringVar(&f.from, "from", "", from)
	f.format = formatFlag(cmd)
	_ = cmd.MarkFlagDirname("output")
}

func (f *fetchFlags) options(bar *progress) datasets.FetchOptions {
	return datasets.FetchOptions{From: f.from, Progress: func(done, total int) { bar.update("fetching", done, total) }}
}

// fetched starts the document of each fetch.
type fetched struct {
	Schema  int    `json:"schema"`
	Dataset string `json:"dataset"`
	Folder  string `json:"folder"`
}

type flakeBenchDocument struct {
	fetched
	Tests  int    `json:"tests"`
	SHA256 string `json:"sha256"`
}

type checkoutsDocument struct {
	fetched
	DryRun    bool                `json:"dry_run"`
	Checkouts []datasets.Revision `json:"checkouts"`
}

func (f *fetchFlags) report(cmd *cobra.Command, document any, text string) error {
	if *f.format == "json" {
		return writeJSON(cmd.OutOrStdout(), document)
	}
	_, err := fmt.Fprintf(cmd.OutOrStdout(), "%s\nEvaluate with: %s\n", text, plaintext.Line(plaintext.Command("neuroflake", "eval", f.out)))
	return err
}

func newFetchFlakeBenchCommand() *cobra.Command {
	var f fetchFlags
	cmd := &cobra.Command{Use: "flakebench", Short: "Download FlakeBench and check its digests", Args: cobra.NoArgs}
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		bar := newProgress(cmd)
		err := datasets.FetchFlakeBench(cmd.Context(), f.out, f.options(bar))
		if bar.finish(); err != nil {
			return err
		}
		set, err := datasets.Load(filepath.Clean(f.out), datasets.Options{})
		if err != nil {
			return err
		}
		return f.report(cmd, flakeBenchDocument{fetched{1, set.Name, f.out}, len(set.Rows), set.SHA256}, fmt.Sprintf(
			"FlakeBench's %d tests are in place, and their digests match.\n"+
				"Please cite Rahman, Dutta and Shi, Understanding and Improving Flaky Test Classification, OOPSLA 2025.", len(set.Rows)))
	}
	f.register(cmd, "`ADDRESS` of a mirror of raw.githubusercontent.com")
	return cmd
}

type fetchCheckoutsCommand struct {
	fetchFlags
	projects []string
	minTests int
	dryRun   bool
}

func newFetchCheckoutsCommand() *cobra.Command {
	var c fetchCheckoutsCommand
	cmd := &cobra.Command{
		Use:   "checkouts LIST",
		Short: "Check out the projects of IDoFT's list with git",
		Long: "Check out the Java files of each project in LIST, at its commit with the most listed tests.\n" +
			"LIST is IDoFT's pr-data.csv, or a checkouts.csv. Checkouts that are already in place are kept.",
		Example: "  neuroflake datasets fetch checkouts idoft/pr-data.csv --min-tests 20 --dry-run\n" +
			"  neuroflake datasets fetch checkouts idoft/pr-data.csv --project fastjson,dubbo",
		Args: cobra.ExactArgs(1),
		RunE: c.run,
	}
	c.register(cmd, "address or `FOLDER` that holds owner/name repositories, in place of GitHub")
	cmd.Flags().StringSliceVar(&c.projects, "project", nil, "fetch only these projects, whatever their number of tests")
	cmd.Flags().IntVar(&c.minTests, "min-tests", 5, "leave out projects with fewer listed tests")
	cmd.Flags().BoolVar(&c.dryRun, "dry-run", false, "list what would be fetched")
	return cmd
}

func (c *fetchCheckoutsCommand) run(cmd *cobra.Command, args []string) error {
	revisions, err := c.choose(args[0])
	if err != nil {
		return badInput(err)
	}
	if err := checkOutputs([]string{filepath.Join(c.out, "checkouts.csv")}, args); err != nil {
		return badInput(err)
	}
	var failures error
	if !c.dryRun {
		bar := newProgress(cmd)
		revisions, failures = datasets.FetchCheckouts(cmd.Context(), c.out, revisions, c.options(bar))
		if bar.finish(); len(revisions) == 0 {
			return failures
		}
	}
	var text strings.Builder
	for _, r := range revisions {
		fmt.Fprintf(&text, "%s  %4d listed  %s\n", r.Commit[:12], r.Tests, r.Repository)
	}
	if c.dryRun && *c.format == "text" {
		_, err := fmt.Fprint(cmd.OutOrStdout(), text.String())
		return err
	}
	return errors.Join(c.report(cmd, checkoutsDocument{fetched{1, "checkouts", c.out}, c.dryRun, revisions}, text.String()), failures)
}

func (c *fetchCheckoutsCommand) choose(list string) ([]datasets.Revision, error) {
	revisions, err := datasets.ReadRevisions(list)
	if err != nil {
		return nil, err
	}
	named := func(r datasets.Revision, name string) bool { return strings.EqualFold(r.Project, name) }
	for _, name := range c.projects {
		if !slices.ContainsFunc(revisions, func(r datasets.Revision) bool { return named(r, name) }) {
			return nil, fmt.Errorf("%s: lists no project named %q", list, name)
		}
	}
	revisions = slices.DeleteFunc(revisions, func(r datasets.Revision) bool {
		if len(c.projects) == 0 {
			return r.Tests < c.minTests
		}
		return !slices.ContainsFunc(c.projects, func(name string) bool { return named(r, name) })
	})
	if len(revisions) == 0 {
		return nil, fmt.Errorf("%s: no project has %d listed tests at one commit; lower --min-tests", list, c.minTests)
	}
	return revisions, nil
}
