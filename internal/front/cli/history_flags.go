package cli

import (
	"github.com/spf13/cobra"

	"neuroflake/internal/app"
)

// dbFlag adds --db to a command that needs the history.
func dbFlag(cmd *cobra.Command) {
	cmd.Flags().String("db", "", "history `FILE` (default .neuroflake/history.db at the top of the checkout)")
	_ = cmd.MarkFlagFilename("db") // It fails only for a missing flag.
}

// historyFlag adds --db and --no-history to a command that uses the history if there is one.
func historyFlag(cmd *cobra.Command) {
	dbFlag(cmd)
	cmd.Flags().Bool("no-history", false, "neither read nor write the history")
}

// historySource reads the flags of dbFlag and historyFlag.
func historySource(cmd *cobra.Command) app.HistorySource {
	// A command without one of these flags gets its zero value.
	off, _ := cmd.Flags().GetBool("no-history")
	location, _ := cmd.Flags().GetString("db")
	return app.HistorySource{Location: location, Off: off, Warn: warnings(cmd)}
}
