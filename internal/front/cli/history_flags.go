package cli

import (
	"context"
	"errors"
	"os"

	"github.com/spf13/cobra"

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

// applyHistory lets recorded runs update the risks of a scan.
func applyHistory(cmd *cobra.Command, doc *scan.Document) error {
	ids, holders := make([]string, len(doc.Tests)), map[string]int{}
	for i := range doc.Tests {
		ids[i] = doc.Tests[i].ID
		holders[ids[i]]++
	}
	records, err := lookupHistory(cmd, ".", ids)
	if err != nil || records == nil {
		return err
	}
	project := &checkout.Checkout{Root: checkout.RootOf(".")}
	doc.Observe(func(test *scan.Test) (*scan.Observed, float64) {
		if records[test.ID] == nil {
			return nil, 0
		}
		file, _ := project.Relative(test.File)
		seen := history.Observe(test.Risk, history.OfFile(records[test.ID], file, project.ModuleOf(file), holders[test.ID] > 1))
		if seen.Runs == 0 {
			return nil, 0
		}
		return &scan.Observed{Runs: seen.Runs, Failures: seen.Failures, Flakes: seen.Flakes}, seen.Risk
	})
	return nil
}

// recordReruns stores the reruns of the project in dir, also after an interrupt.
func recordReruns(cmd *cobra.Command, dir string, reruns []history.Rerun) error {
	path := historyPath(cmd, dir)
	if path == "" || len(reruns) == 0 {
		return nil
	}
	ctx := context.WithoutCancel(cmd.Context())
	project, err := checkout.Open(ctx, dir)
	if err != nil {
		return err
	}
	db, err := history.Create(ctx, path)
	if err != nil {
		return historyError(err)
	}
	defer db.Close()
	return db.RecordReruns(ctx, project, project.Origin(ctx, checkout.Origin{}, os.Getenv, nil), reruns)
}
