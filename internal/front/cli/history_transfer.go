package cli

import (
	"errors"
	"io"

	"github.com/spf13/cobra"

	"neuroflake/internal/app"
	"neuroflake/internal/render/historyreport"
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
		if *format == "json" {
			err = writeJSON(cmd.OutOrStdout(), result)
		} else {
			err = historyreport.WriteMerged(cmd.OutOrStdout(), result.Merged)
		}
		return errors.Join(result.Failures, err)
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
		export, err := app.HistoryExport(cmd.Context(), historySource(cmd))
		if err != nil {
			return err
		}
		defer export.Close()
		return writeResult(cmd, output, func(w io.Writer) error {
			if *format == "csv" {
				return historyreport.ExportCSV(w, export.Reports)
			}
			return historyreport.ExportJSON(w, export.Reports, *format == "json")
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
