package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"neuroflake/internal/app"
	"neuroflake/internal/predict/scan"
	"neuroflake/internal/project/checkout"
	"neuroflake/internal/track/history"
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

// historyPath returns the history of the project in dir, or "" if it is turned off.
func historyPath(cmd *cobra.Command, dir string) string {
	// A command without one of these flags gets its zero value.
	if off, _ := cmd.Flags().GetBool("no-history"); off {
		return ""
	}
	if path, _ := cmd.Flags().GetString("db"); path != "" {
		return path
	}
	return history.DefaultPath(checkout.RootOf(dir))
}

// historyError blames the input for a history that is missing or unusable.
func historyError(err error) error {
	if errors.Is(err, history.ErrNoHistory) || errors.Is(err, history.ErrUnusable) {
		return badInput(err)
	}
	return err
}

// lookupHistory returns the records of tests by id, or none if there is no history.
func lookupHistory(cmd *cobra.Command, dir string, ids []string) (map[string][]*history.Record, error) {
	return queryHistory(cmd, dir, func(db *history.DB) (map[string][]*history.Record, error) { return db.Lookup(cmd.Context(), ids) })
}

func queryHistory(cmd *cobra.Command, dir string, query func(*history.DB) (map[string][]*history.Record, error)) (map[string][]*history.Record, error) {
	path := historyPath(cmd, dir)
	if path == "" {
		return nil, nil
	}
	db, err := history.Open(cmd.Context(), path)
	if errors.Is(err, history.ErrNoHistory) {
		return nil, nil
	} else if err != nil {
		return nil, historyError(err)
	}
	defer db.Close()
	records, err := query(db)
	return records, historyError(err)
}

func applyHistory(cmd *cobra.Command, doc *scan.Document) error {
	return historySource(cmd).UpdateRisks(cmd.Context(), doc)
}

func recordReruns(cmd *cobra.Command, dir string, reruns []history.Rerun) error {
	return historySource(cmd).RecordReruns(cmd.Context(), dir, reruns)
}
