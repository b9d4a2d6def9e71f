package cli

import (
	"errors"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"neuroflake/internal/app"
	"neuroflake/internal/render/historyreport"
	"neuroflake/internal/track/history"
)

func newHistoryMergeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "merge DB...",
		Short: "Add other histories, such as those of CI shards, to this one",
		Args:  cobra.MinimumNArgs(1),
	}
	dbFlag(cmd)
	format := formatFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, sources []string) error {
		result, err := app.HistoryMerge(cmd.Context(), app.HistoryMergeOptions{History: historySource(cmd), Sources: sources})
		if err != nil {
			return err
		}
		return writeMerged(cmd, *format, result)
	}
	return cmd
}

func writeMerged(cmd *cobra.Command, format string, result *app.HistoryMergeResult) error {
	if format == "json" {
		return errors.Join(result.Failures, writeJSON(cmd.OutOrStdout(), result))
	}
	return errors.Join(result.Failures, historyreport.WriteMerged(cmd.OutOrStdout(), result.Merged))
}

func newHistoryCopyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "copy FROM [TO]",
		Short: "Copy a whole history to another file or database",
		Long: `Copy a whole history to another file or database, in one transaction.

FROM and TO are files or postgres:// addresses. Without TO, the target is the
history that other commands use. What the target has already counts once.`,
		Example: "  NEUROFLAKE_HISTORY=postgres://ci@db/flakes neuroflake history copy .neuroflake/history.db",
		Args:    cobra.RangeArgs(1, 2),
	}
	dbFlag(cmd)
	format := formatFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		to := historySource(cmd)
		if len(args) > 1 {
			to.Location = args[1]
		}
		if slices.Contains(args, "") {
			return badInput(errors.New("a history's name is empty"))
		}
		result, err := app.HistoryCopy(cmd.Context(), app.HistorySource{Location: args[0], Warn: to.Warn}, to)
		if err != nil {
			return err
		}
		return writeMerged(cmd, *format, result)
	}
	return cmd
}

func newHistoryPruneCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "prune",
		Short:   "Replace old results by their daily totals",
		Example: "  neuroflake history prune --retention 90d --dry-run",
		Args:    cobra.NoArgs,
	}
	dbFlag(cmd)
	retentionFlag(cmd)
	dryRun := cmd.Flags().Bool("dry-run", false, "only count what would be pruned")
	format := formatFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		result, err := app.HistoryPrune(cmd.Context(), historySource(cmd), *dryRun)
		if err != nil {
			return err
		}
		if *format == "json" {
			return writeJSON(cmd.OutOrStdout(), result)
		}
		return historyreport.WritePruned(cmd.OutOrStdout(), result.Pruned, result.Before, result.DryRun)
	}
	return cmd
}

func newHistoryExportCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "export", Short: "Write every recorded attempt and verdict", Args: cobra.NoArgs}
	var output string
	dbFlag(cmd)
	resultFileFlag(cmd, &output)
	format := choiceFlag(cmd, "format", "output format", "jsonl", "json", "csv")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if err := chooseOutput(cmd, &output, format); err != nil {
			return err
		}
		return app.HistoryExport(cmd.Context(), historySource(cmd), func(reports history.Reports) error {
			return writeResult(cmd, output, func(w io.Writer) error {
				if *format == "csv" {
					return historyreport.ExportCSV(w, reports)
				}
				return historyreport.ExportJSON(w, reports, *format == "json")
			})
		})
	}
	return cmd
}

func newHistoryLabelsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "labels",
		Short:   "Write confirmed results as JSON Lines for train",
		Example: "  neuroflake history labels --output labels.jsonl\n  neuroflake train labels.jsonl --output team.model",
		Args:    cobra.NoArgs,
	}
	var output string
	var o app.HistoryLabelsOptions
	dbFlag(cmd)
	resultFileFlag(cmd, &output)
	cmd.Flags().StringVar(&o.Project, "project", "", "the project's `NAME` in the labels (default: its folder's)")
	cmd.Flags().IntVar(&o.MinPasses, "min-passes", 30, "passes without a failure that label a test as non-flaky")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		o.History, o.Warn = historySource(cmd), warnings(cmd)
		labels, err := app.HistoryLabels(cmd.Context(), o)
		if err != nil {
			return err
		}
		return writeResult(cmd, output, func(w io.Writer) error { return historyreport.WriteLabels(w, labels) })
	}
	return cmd
}
