package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"neuroflake/internal/base/textfile"
	"neuroflake/internal/core"
	"neuroflake/internal/execute/rerun"
	"neuroflake/internal/project/checkout"
	"neuroflake/internal/track/history"
	"neuroflake/internal/track/testreport"
	"neuroflake/internal/track/triage"
)

type triageOptions struct {
	triage       triage.Triage
	given        checkout.Origin
	logs, failOn []string
	exitCode     int
	rerun        bool
	timeout      time.Duration
	format       *string
}

func newTriageCommand() *cobra.Command {
	var o triageOptions
	cmd := &cobra.Command{
		Use:   "triage REPORT...",
		Short: "Say whether to fix the code, the test or neither",
		Long: `Label each failure real_bug (fix the code), test_bug (fix the test) or
environment (edit neither), or uncertain below a confidence of 0.7.

A REPORT is a test report, a folder, a pattern, a compiler's output, or - for
standard input. Run it in the checkout that was tested.`,
		Example: "  neuroflake triage target/surefire-reports --log build.log\n  go test -json ./... | neuroflake triage - --format line",
		Args:    cobra.MinimumNArgs(1),
		RunE:    o.run,
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&o.logs, "log", nil, "the build's log `FILE`, to search for compiler errors")
	flags.IntVar(&o.exitCode, "exit-code", 0, "the runner's exit code")
	flags.StringVar(&o.given.Commit, "commit", "", "commit that was tested, as given to ingest")
	flags.StringVar(&o.given.Environment, "environment", "", "`NAME` of the matrix entry, as given to ingest")
	flags.BoolVar(&o.rerun, "rerun", false, "run each doubtful test alone, once")
	flags.IntVar(&o.triage.MaxReruns, "max-reruns", 10, "rerun at most `N` tests")
	flags.DurationVar(&o.timeout, "timeout", 5*time.Minute, "time limit of one rerun")
	flags.BoolVar(&o.triage.Raw, "raw", false, "include the runner's own text")
	flags.StringSliceVar(&o.failOn, "fail-on", nil, "exit with 1 if a failure has one of these `LABELS`, or with any if there is one")
	moduleFlag(cmd, &o.triage.Module)
	historyFlag(cmd)
	o.format = formatFlag(cmd, "line")
	return cmd
}

func (o *triageOptions) run(cmd *cobra.Command, args []string) (err error) {
	ctx, t := cmd.Context(), &o.triage
	gate, err := parseTriageGate(o.failOn)
	if err != nil {
		return badInput(err)
	}
	if t.Project, err = checkout.Open(ctx, "."); err != nil {
		return err
	}
	files := testreport.Find(args)
	t.Origin, t.ExitCode = t.Project.Origin(ctx, o.given, os.Getenv, append(o.logs, files.Paths...)), o.exitCode
	unread := o.read(cmd, files)
	if unread != nil && len(t.IDs()) == 0 && o.exitCode == 0 {
		// "No failures" would be a false green.
		return badInput(unread)
	}
	records, err := lookupHistory(cmd, ".", t.IDs())
	if err != nil {
		return err
	}
	if o.rerun {
		t.Rerun = func(ctx context.Context, id, file string) (*testreport.Failure, error) {
			return o.runAlone(ctx, cmd, id, file)
		}
	}
	doc, err := t.Run(ctx, records)
	if err == nil {
		err = o.write(cmd, doc)
	}
	if err != nil || unread != nil {
		return cmp.Or(err, badInput(unread))
	}
	if i := slices.IndexFunc(gate, func(label triage.Label) bool { return doc.Summary[label] > 0 }); i >= 0 {
		return gateFailed(fmt.Errorf("gate failed: failures labelled %s: %d", gate[i], doc.Summary[gate[i]]))
	}
	return nil
}

// parseTriageGate returns the labels to fail on. Like scan's gate, it knows any and never.
func parseTriageGate(words []string) (gate []triage.Label, err error) {
	for _, word := range words {
		switch label := triage.Label(strings.ReplaceAll(strings.ToLower(strings.TrimSpace(word)), "-", "_")); {
		case label == "any":
			gate = append(gate, triage.Labels()...)
		case slices.Contains(triage.Labels(), label):
			gate = append(gate, label)
		case label != "never":
			return nil, fmt.Errorf("cannot fail on %q: use any, never, or some of %v", word, triage.Labels())
		}
	}
	return gate, nil
}

// read feeds the reports and then the logs, and returns what could not be used.
func (o *triageOptions) read(cmd *cobra.Command, files *testreport.Files) (unread error) {
	var piped []byte
	if slices.Contains(files.Paths, "-") {
		piped, unread = textfile.ReadFrom(cmd.InOrStdin(), maxLogBytes)
	}
	var notReports []*testreport.FileError
	for report, err := range files.Reports(bytes.NewReader(piped)) {
		if file, ok := errors.AsType[*testreport.FileError](err); ok && errors.Is(err, testreport.ErrNotReport) {
			notReports = append(notReports, file)
		} else if err != nil {
			unread = errors.Join(unread, err)
		} else {
			o.triage.AddReport(cmd.Context(), report)
		}
	}
	warnIgnored(cmd, files)
	for _, file := range notReports {
		log, err := piped, error(nil)
		if file.Path != testreport.StandardInput {
			log, err = textfile.Read(file.Path, maxLogBytes)
		}
		if err != nil || !o.triage.AddLog(file.Path, string(log)) && o.exitCode == 0 {
			unread = errors.Join(unread, cmp.Or(err, fmt.Errorf("%w, nor a log with errors", file)))
		}
	}
	for _, path := range o.logs {
		log, err := textfile.Read(path, maxLogBytes)
		o.triage.AddLog(path, string(log))
		unread = errors.Join(unread, err)
	}
	return unread
}

func (o *triageOptions) runAlone(ctx context.Context, cmd *cobra.Command, id, file string) (*testreport.Failure, error) {
	if file != "" {
		file = o.triage.Project.Abs(file)
	}
	outcome, err := rerun.Once(ctx, ".", id, file, o.timeout)
	if err != nil {
		return nil, err
	}
	attempt := testreport.Attempt{Outcome: core.Passed, Duration: outcome.Duration}
	if outcome.Status == core.Failed {
		attempt.Outcome, attempt.Failure = core.Failed, cmp.Or(outcome.Failure, &testreport.Failure{})
	} else if outcome.Status != core.Passed {
		return nil, errors.New(outcome.Reason)
	}
	if err := recordReruns(cmd, ".", []history.Rerun{{ID: id, File: file, Attempts: []testreport.Attempt{attempt}}}); err != nil {
		warn(cmd, "the rerun was not recorded: %v", err)
	}
	if outcome.Recovered {
		return nil, nil
	}
	return attempt.Failure, nil
}

func (o *triageOptions) write(cmd *cobra.Command, doc *triage.Document) error {
	switch *o.format {
	case "json":
		return writeJSON(cmd.OutOrStdout(), doc)
	case "line":
		return doc.WriteLines(cmd.OutOrStdout())
	}
	return doc.WriteText(cmd.OutOrStdout())
}
