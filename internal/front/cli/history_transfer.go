package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"github.com/spf13/cobra"

	"neuroflake/internal/project/checkout"
	"neuroflake/internal/track/history"
)

type mergedDocument struct {
	Schema int `json:"schema"`
	history.Merged
}

func newHistoryMergeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "merge DB...",
		Short: "Add other histories, such as those of CI shards, to this one",
		Args:  cobra.MinimumNArgs(1),
	}
	dbFlag(cmd)
	format := formatFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, sources []string) error {
		db, err := history.Create(cmd.Context(), historyPath(cmd, "."))
		if err != nil {
			return historyError(err)
		}
		defer db.Close()
		total := mergedDocument{Schema: 1}
		var failures error
		for _, source := range sources {
			merged, err := db.Merge(cmd.Context(), source)
			total.Recorded, total.Duplicates, failures = total.Recorded+merged.Recorded, total.Duplicates+merged.Duplicates, errors.Join(failures, err)
		}
		if *format == "json" {
			err = writeJSON(cmd.OutOrStdout(), total)
		} else {
			_, err = fmt.Fprintln(cmd.OutOrStdout(), reportsSentence(total.Merged))
		}
		return historyError(errors.Join(failures, err))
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
		return withHistory(cmd, func(db *history.DB) error {
			return writeResult(cmd, output, func(w io.Writer) error {
				if *format == "csv" {
					return db.ExportCSV(cmd.Context(), w)
				}
				return db.ExportJSON(cmd.Context(), w, *format == "json")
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
	var labeller history.Labeller
	dbFlag(cmd)
	resultFileFlag(cmd, &output)
	cmd.Flags().StringVar(&labeller.Name, "project", "", "the project's `NAME` in the labels (default: its folder's)")
	cmd.Flags().IntVar(&labeller.MinPasses, "min-passes", 30, "passes without a failure that label a test as non-flaky")
	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		if labeller.Project, err = checkout.Open(cmd.Context(), "."); err != nil {
			return err
		}
		labeller.Name = cmp.Or(labeller.Name, filepath.Base(labeller.Project.Root))
		labeller.Omit = func(id, reason string) { warn(cmd, "no label for %s: %s", id, reason) }
		return withHistory(cmd, func(db *history.DB) error {
			records, err := db.Load(cmd.Context(), history.Filter{})
			if err != nil {
				return err
			}
			return writeResult(cmd, output, func(w io.Writer) error { return writeLabels(cmd, w, &labeller, records) })
		})
	}
	return cmd
}

func writeLabels(cmd *cobra.Command, w io.Writer, labeller *history.Labeller, records []*history.Record) error {
	encoder, written := json.NewEncoder(w), 0
	encoder.SetEscapeHTML(false)
	err := labeller.Each(cmd.Context(), records, func(label history.Label) error {
		written++
		return encoder.Encode(label)
	})
	if err == nil && written == 0 {
		return badInput(errors.New("the history confirms no Java test as flaky or stable yet"))
	}
	return err
}
