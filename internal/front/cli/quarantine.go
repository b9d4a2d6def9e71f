package cli

import (
	"errors"
	"time"

	"github.com/spf13/cobra"

	"neuroflake/internal/track/quarantine"

	"neuroflake/internal/app"
	"neuroflake/internal/render/quarantinereport"
)

func newQuarantineCommand() *cobra.Command {
	return commandGroup("quarantine", "Excuse the known failures of flaky tests, with an owner and a deadline",
		newQuarantineAddCommand(), newQuarantineRemoveCommand(), newQuarantineReviewCommand("list"), newQuarantineReviewCommand("check"), newQuarantineGateCommand())
}

// quarantineFlags adds the flags that all quarantine commands have.
func quarantineFlags(cmd *cobra.Command) (file, format *string) {
	return quarantineFileFlag(cmd, "file"), formatFlag(cmd)
}

func quarantineFileFlag(cmd *cobra.Command, name string) *string {
	file := cmd.Flags().String(name, "", "quarantine `FILE` (default .neuroflake-quarantine.yaml at the top of the checkout)")
	_ = cmd.MarkFlagFilename(name) // It fails only for a missing flag.
	return file
}

func newQuarantineAddCommand() *cobra.Command {
	var o app.QuarantineAddOptions
	cmd := &cobra.Command{
		Use:     "add ID",
		Short:   "Quarantine a test that the history shows to be flaky, or renew its entry",
		Example: "  neuroflake quarantine add 'shop.CartTest#expires' --category TIMING --owner @handle --deadline 30d",
		Args:    cobra.ExactArgs(1),
	}
	flags := cmd.Flags()
	flags.StringVar(&o.Category, "category", "", quarantine.Categories()+" (default: the cause that a rerun confirmed)")
	flags.StringVar(&o.Owner, "owner", "", "the one person who will fix it; leave it out to get a suggestion")
	flags.StringVar(&o.Deadline, "deadline", "", "last `DATE` on which the entry holds, like 2027-01-31, or the days from now, like 30d")
	flags.StringVar(&o.Reason, "reason", "", "a note, or a link to a ticket")
	flags.StringVar(&o.Module, "module", "", "the test's module, if several have its id")
	anyFailure := flags.Bool("any-failure", false, "excuse every kind of failure until the deadline, not only those that were seen to flake")
	dbFlag(cmd)
	file, format := quarantineFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		o.Test, o.File, o.History, o.Warn = args[0], *file, historySource(cmd), warnings(cmd)
		if days, ok := parseDays(o.Deadline); ok {
			o.Deadline = time.Now().UTC().AddDate(0, 0, days).Format(time.DateOnly)
		}
		if flags.Changed("any-failure") {
			o.AnyFailure = anyFailure
		}
		result, err := app.QuarantineAdd(cmd.Context(), o)
		if err != nil {
			return err
		}
		if *format == "json" {
			return writeJSON(cmd.OutOrStdout(), result)
		}
		return quarantinereport.WriteAdded(cmd.OutOrStdout(), result.Entry, result.File)
	}
	return cmd
}

func newQuarantineRemoveCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "remove ID", Short: "End a test's quarantine", Args: cobra.ExactArgs(1)}
	module := cmd.Flags().String("module", "", "the test's module, if several have its id")
	file, format := quarantineFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		result, err := app.QuarantineRemove(cmd.Context(), app.QuarantineRemoveOptions{File: *file, Test: args[0], Module: *module})
		if err != nil {
			return err
		}
		if *format == "json" {
			return writeJSON(cmd.OutOrStdout(), result)
		}
		return quarantinereport.WriteRemoved(cmd.OutOrStdout(), result.Entry)
	}
	return cmd
}

// newQuarantineReviewCommand makes `list` or `check`.
func newQuarantineReviewCommand(name string) *cobra.Command {
	cmd := &cobra.Command{Use: name, Short: "List the quarantined tests", Args: cobra.NoArgs}
	if name == "check" {
		cmd.Short = "Fail on overdue entries, and list those whose test is gone or passing"
	}
	minPasses := cmd.Flags().Int("min-passes", 10, "passes since the last failure after which a test counts as passing")
	historyFlag(cmd)
	file, format := quarantineFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		review, err := app.QuarantineReview(cmd.Context(), app.QuarantineReviewOptions{File: *file, History: historySource(cmd), MinPasses: *minPasses})
		if err != nil {
			return err
		}
		if *format == "json" {
			err = writeJSON(cmd.OutOrStdout(), review)
		} else {
			err = quarantinereport.WriteReview(cmd.OutOrStdout(), review, name == "list")
		}
		if err == nil && name == "check" && review.Overdue > 0 {
			return gateFailed(errors.New("the quarantine has overdue entries"))
		}
		return err
	}
	return cmd
}
