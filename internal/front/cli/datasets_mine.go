package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"neuroflake/internal/app"
)

func newMineCommand() *cobra.Command {
	var options app.MineOptions
	cmd := &cobra.Command{
		Use:   "mine REPO",
		Short: "Make labels from the commits that fixed flaky tests",
		Long: "Mine reads the history of the git repository in the folder REPO, which may be bare. For each commit whose subject speaks of a flaky test,\n" +
			"it writes that test before the commit, its repair, and other tests of the same commit, to a file that train reads. Nothing is built or run.",
		Example: "  neuroflake datasets mine . --out mined.jsonl\n  neuroflake train mined.jsonl --output team.model",
		Args:    cobra.ExactArgs(1),
	}
	flags := cmd.Flags()
	flags.StringVarP(&options.Output, "output", "o", "", "the `FILE` to write: JSON Lines, or CSV if it ends in .csv; .gz compresses either")
	flags.StringVar(&options.Ref, "ref", "HEAD", "read the history that leads to this git `REF`")
	flags.StringVar(&options.Project, "project", "", "the project's `NAME` in the file (default: that of the repository's folder)")
	flags.IntVar(&options.MaxTests, "max-tests", 3, "pass over a commit that changes more than `N` tests")
	flags.IntVar(&options.Negatives, "negatives", 5, "draw `N` other tests for each flaky one")
	addEncodingFlag(cmd, &options.Encoding)
	format := formatFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		bar := newProgress(cmd)
		options.Repository, options.Warn, options.Progress = args[0], warnings(cmd), bar.update
		mined, err := app.Mine(cmd.Context(), options)
		bar.finish()
		if mined == nil {
			return err
		}
		return errors.Join(writeTextOrJSON(cmd, *format, mined), err)
	}
	return cmd
}
