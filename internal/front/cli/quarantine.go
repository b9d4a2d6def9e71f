package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"neuroflake/internal/base/plaintext"
	"neuroflake/internal/project/checkout"
	"neuroflake/internal/track/history"
	"neuroflake/internal/track/quarantine"
)

// usualQuarantineDays is the longest quarantine that gets no warning.
const usualQuarantineDays = 90

func newQuarantineCommand() *cobra.Command {
	return commandGroup("quarantine", "Excuse the known failures of flaky tests, with an owner and a deadline",
		newQuarantineAddCommand(), newQuarantineRemoveCommand(), newQuarantineReviewCommand("list"), newQuarantineReviewCommand("check"), newQuarantineGateCommand())
}

// quarantineRun is what every quarantine command starts with.
type quarantineRun struct {
	cmd     *cobra.Command
	project *checkout.Checkout
	path    string
	json    bool
}

// withQuarantine adds the common flags to cmd, and makes body its work.
func withQuarantine(cmd *cobra.Command, body func(q quarantineRun, args []string) error) *cobra.Command {
	path := cmd.Flags().String("file", "", "quarantine `FILE` (default .neuroflake-quarantine.yaml at the top of the checkout)")
	_ = cmd.MarkFlagFilename("file") // It fails only for a missing flag.
	format := formatFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		project, err := checkout.Open(cmd.Context(), ".")
		if err != nil {
			return err
		}
		q := quarantineRun{cmd, project, *path, *format == "json"}
		if q.path == "" {
			q.path = quarantine.DefaultPath(project.Root)
		} else if _, err := os.Stat(q.path); err != nil && cmd.Name() != "add" {
			return badInput(err)
		}
		if err = body(q, args); errors.As(err, &quarantine.InputError{}) {
			return badInput(err)
		}
		return err
	}
	return cmd
}

type entryDocument struct {
	Schema int               `json:"schema"`
	Entry  *quarantine.Entry `json:"entry"`
}

func (q quarantineRun) writeEntry(entry *quarantine.Entry, sentence string) error {
	if q.json {
		return writeJSON(q.cmd.OutOrStdout(), entryDocument{1, entry})
	}
	_, err := fmt.Fprintln(q.cmd.OutOrStdout(), plaintext.Line(sentence))
	return err
}

func newQuarantineAddCommand() *cobra.Command {
	var request quarantine.Request
	cmd := &cobra.Command{
		Use:     "add ID",
		Short:   "Quarantine a test that the history shows to be flaky, or renew its entry",
		Example: "  neuroflake quarantine add 'shop.CartTest#expires' --category TIMING --owner @handle --deadline 30d",
		Args:    cobra.ExactArgs(1),
	}
	flags := cmd.Flags()
	flags.StringVar(&request.Category, "category", "", strings.Join(history.Causes(), ", ")+" (default: the cause that a rerun confirmed)")
	flags.StringVar(&request.Owner, "owner", "", "the one person who will fix it; leave it out to get a suggestion")
	flags.StringVar(&request.Deadline, "deadline", "", "last `DATE` on which the entry holds, like 2027-01-31, or the days from now, like 30d")
	flags.StringVar(&request.Reason, "reason", "", "a note, or a link to a ticket")
	flags.StringVar(&request.Module, "module", "", "the test's module, if several have its id")
	dbFlag(cmd)
	return withQuarantine(cmd, func(q quarantineRun, args []string) error {
		request.Test = args[0]
		if days, ok := parseDays(request.Deadline); ok {
			request.Deadline = time.Now().UTC().AddDate(0, 0, days).Format(time.DateOnly)
		}
		records, err := queryHistory(cmd, ".", func(db *history.DB) (map[string][]*history.Record, error) {
			return db.Select(cmd.Context(), request.Matcher())
		})
		if err != nil {
			return err
		}
		entry, err := quarantine.Admit(cmd.Context(), q.project, request, records, time.Now())
		if err != nil {
			return err
		}
		if err := quarantine.Edit(q.path, func(list *quarantine.List) error { return list.Renew(entry) }); err != nil {
			return err
		}
		if days := entry.DaysLeft(time.Now()); days > usualQuarantineDays {
			warn(cmd, "the deadline is %d days away", days)
		}
		return q.writeEntry(entry, fmt.Sprintf("Quarantined %s until %s: %s. Commit %s.", entry.Name(), entry.Deadline, entry.Evidence, filepath.Base(q.path)))
	})
}

func newQuarantineRemoveCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "remove ID", Short: "End a test's quarantine", Args: cobra.ExactArgs(1)}
	module := cmd.Flags().String("module", "", "the test's module, if several have its id")
	return withQuarantine(cmd, func(q quarantineRun, args []string) error {
		var entry *quarantine.Entry
		err := quarantine.Edit(q.path, func(list *quarantine.List) (err error) {
			entry, err = list.Remove(args[0], checkout.CleanModule(*module))
			return err
		})
		if err != nil {
			return err
		}
		return q.writeEntry(entry, "Removed "+entry.Name()+".")
	})
}

// newQuarantineReviewCommand makes `list` or `check`.
func newQuarantineReviewCommand(name string) *cobra.Command {
	cmd := &cobra.Command{Use: name, Short: "List the quarantined tests", Args: cobra.NoArgs}
	if name == "check" {
		cmd.Short = "Fail on overdue entries, and list those whose test is gone or passing"
	}
	reviewer := quarantine.Reviewer{}
	cmd.Flags().IntVar(&reviewer.MinPasses, "min-passes", 10, "passes since the last failure after which a test counts as passing")
	historyFlag(cmd)
	return withQuarantine(cmd, func(q quarantineRun, _ []string) error {
		list, err := quarantine.Load(q.path)
		if err != nil {
			return err
		}
		reviewer.Project, reviewer.Now = q.project, time.Now()
		if reviewer.Records, err = lookupHistory(cmd, ".", list.Tests()); err == nil && reviewer.Records != nil {
			err = withHistory(cmd, func(db *history.DB) (err error) {
				reviewer.Latest, err = db.LatestReported(cmd.Context())
				return err
			})
		}
		if err != nil {
			return err
		}
		review := reviewer.Review(cmd.Context(), list)
		if q.json {
			err = writeJSON(cmd.OutOrStdout(), review)
		} else {
			err = review.WriteText(cmd.OutOrStdout(), name == "list")
		}
		if err == nil && name == "check" && review.Overdue > 0 {
			return gateFailed(errors.New("the quarantine has overdue entries"))
		}
		return err
	})
}
