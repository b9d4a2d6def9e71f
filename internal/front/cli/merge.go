package cli

import (
	"github.com/spf13/cobra"

	"neuroflake/internal/app"
)

func newMergeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "merge SCAN.json...",
		Short: "Join the shards of a scan, or convert a saved scan",
		Long: "Merge joins the JSON of every shard into the result of an unsharded scan, and refuses a missing, repeated or foreign shard.\n" +
			"Given one whole scan, it writes that in other formats. Source excerpts need the scan's working folder.",
		Example: "  neuroflake merge shard-*.json --fail-on any -o risk.html",
		Args:    cobra.MinimumNArgs(1),
	}
	report := addScanReportFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := report.prepare(cmd); err != nil {
			return err
		}
		result, err := app.Merge(cmd.Context(), app.MergeOptions{Scans: args, Review: report.review})
		if err != nil {
			return err
		}
		return report.deliver(cmd, result, nil)
	}
	return cmd
}
