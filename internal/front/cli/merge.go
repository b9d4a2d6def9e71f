package cli

import (
	"github.com/spf13/cobra"

	"neuroflake/internal/predict/scan"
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
			return badInput(err)
		}
		var parts []scan.Part
		for _, path := range args {
			document, err := scan.ReadFile(path)
			if err != nil {
				return badInput(err)
			}
			parts = append(parts, scan.Part{Name: path, Document: document})
		}
		document, err := scan.Merge(parts)
		if err != nil {
			return badInput(err)
		}
		return report.deliver(cmd, document, &scan.Input{}, nil)
	}
	return cmd
}
