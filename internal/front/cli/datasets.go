package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"neuroflake/datasets"
	"neuroflake/internal/app"
)

func newDatasetsCommand() *cobra.Command {
	fetch := commandGroup("fetch", "Get a public data set", newFetchFlakeBenchCommand(), newFetchCheckoutsCommand())
	return commandGroup("datasets", "Fetch, mine and check labelled data sets", fetch, newMineCommand(), newCheckCommand())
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

func (f *fetchFlags) options(bar *progress) app.FetchOptions {
	progress := func(done, total int) { bar.update("fetching", done, total) }
	return app.FetchOptions{FetchOptions: datasets.FetchOptions{From: f.from, Progress: progress}, Folder: f.out}
}

func newFetchFlakeBenchCommand() *cobra.Command {
	var f fetchFlags
	cmd := &cobra.Command{Use: "flakebench", Short: "Download FlakeBench and check its digests", Args: cobra.NoArgs}
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		bar := newProgress(cmd)
		fetched, err := app.FetchFlakeBench(cmd.Context(), f.options(bar))
		bar.finish()
		if err != nil {
			return err
		}
		return writeTextOrJSON(cmd, *f.format, fetched)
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
		Long: "Check out the Java or Python files of each project in LIST, at its commit with the most listed tests.\n" +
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
	bar := newProgress(cmd)
	fetched, err := app.FetchCheckouts(cmd.Context(), app.FetchCheckoutsOptions{FetchOptions: c.options(bar),
		List: args[0], Projects: c.projects, MinTests: c.minTests, DryRun: c.dryRun})
	bar.finish()
	if fetched == nil {
		return err
	}
	return errors.Join(writeTextOrJSON(cmd, *c.format, fetched), err)
}
