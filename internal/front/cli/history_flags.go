package cli

import (
	"errors"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"neuroflake/internal/app"
	"neuroflake/internal/track/history"
)

// dbFlag adds --history and --db to a command that needs the history.
func dbFlag(cmd *cobra.Command) {
	cmd.Flags().String("history", "", "the history's `ADDRESS`: postgres://..., the https:// of a neuroflake service, or a file")
	cmd.Flags().String("db", "", "history `FILE` (default .neuroflake/history.db at the top of the checkout)")
	_ = cmd.MarkFlagFilename("db") // It fails only for a missing flag.
	cmd.MarkFlagsMutuallyExclusive("history", "db")
}

// historyFlag is dbFlag with --no-history, for a command that uses the history if there is one.
func historyFlag(cmd *cobra.Command) {
	dbFlag(cmd)
	cmd.Flags().Bool("no-history", false, "neither read nor write the history")
}

// retentionFlag adds --retention to a command that prunes.
func retentionFlag(cmd *cobra.Command) {
	cmd.Flags().Var(new(retention), "retention", "keep the results of the last `DAYS`, as in 90d, and only daily totals of older commits")
}

// retention is a number of days, or 0 for ever.
type retention int

func (*retention) Type() string { return "days" }

func (r *retention) String() string {
	if *r == 0 {
		return ""
	}
	return strconv.Itoa(int(*r)) + "d"
}

func (r *retention) Set(text string) error {
	days, ok := parseDays(text)
	if !ok || days == 0 {
		return errors.New("give a number of days above 0, as in 90d")
	}
	*r = retention(days)
	return nil
}

// historySource reads the flags of dbFlag, historyFlag and retentionFlag.
func historySource(cmd *cobra.Command) app.HistorySource {
	source := app.HistorySource{Warn: warnings(cmd), Outage: &app.Outage{}}
	// A command without one of these flags gets its zero value.
	source.Off, _ = cmd.Flags().GetBool("no-history")
	source.Location, _ = cmd.Flags().GetString("history")
	if file, _ := cmd.Flags().GetString("db"); file != "" {
		// A stranger's settings file may set db. As libpq's keywords, it would say where to send PGPASSWORD.
		if kind, _ := history.KindOf(strings.TrimSpace(file)); kind == history.InPostgres && !strings.Contains(file, "://") {
			file = "./" + file
		}
		source.Location = file
	}
	if flag := cmd.Flags().Lookup("retention"); flag != nil {
		source.RetentionDays = int(*flag.Value.(*retention))
	}
	return source
}
