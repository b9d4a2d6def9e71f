package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"neuroflake/internal/project/checkout"
	"neuroflake/internal/track/history"
	"neuroflake/internal/track/testreport"
)

type ingestOptions struct {
	given        checkout.Origin
	module, when string
	format       *string
}

type ingestDocument struct {
	Schema int `json:"schema"`
	history.Ingested
	Commit string `json:"commit"`
	Branch string `json:"branch"`
	Run    string `json:"run"`
	// Problems are failures of the runs outside their tests; Rejected are the files that were not recorded.
	Problems []ingestProblem `json:"problems"`
	Rejected []string        `json:"rejected"`
}

type ingestProblem struct {
	File    string                 `json:"file"`
	Kind    testreport.ProblemKind `json:"kind"`
	Scope   string                 `json:"scope,omitempty"`
	Message string                 `json:"message"`
}

func newIngestCommand() *cobra.Command {
	var o ingestOptions
	cmd := &cobra.Command{
		Use:   "ingest REPORT...",
		Short: "Record test reports in the history",
		Long: `Record JUnit XML, TestNG XML and go test -json reports in the history.

A REPORT is a file, a folder, a pattern, or - for standard input. A report that
is already recorded counts once. Failed tests do not fail this command.`,
		Example: "  neuroflake ingest '**/target/surefire-reports'\n  go test -json ./... | neuroflake ingest -",
		Args:    cobra.MinimumNArgs(1),
		RunE:    o.run,
	}
	flags := cmd.Flags()
	flags.StringVar(&o.given.Commit, "commit", "", "commit that was tested (default: from the CI's variables or git)")
	flags.StringVar(&o.given.Branch, "branch", "", "its branch (default: from the CI's variables or git)")
	flags.StringVar(&o.given.Run, "run", "", "id of the CI run (default: from the CI's variables)")
	flags.StringVar(&o.given.Environment, "environment", "", "`NAME` of the matrix entry, such as windows-jdk21; results of different ones are never compared")
	flags.StringVar(&o.when, "time", "", "`TIME` of the commit, when git does not know it (default now)")
	moduleFlag(cmd, &o.module)
	dbFlag(cmd)
	o.format = formatFlag(cmd)
	return cmd
}

func moduleFlag(cmd *cobra.Command, module *string) {
	cmd.Flags().StringVar(module, "module", "", "`FOLDER` of the tests' module, from the top of the checkout, when the reports were moved out of it")
}

func (o *ingestOptions) run(cmd *cobra.Command, args []string) (err error) {
	ctx := cmd.Context()
	if o.given.Time, err = parseTime("time", o.when); err != nil {
		return err
	}
	project, err := checkout.Open(ctx, ".")
	if err != nil {
		return err
	}
	files := testreport.Find(args)
	files.PartSize = history.TestsPerTransaction
	origin := project.Origin(ctx, o.given, os.Getenv, files.Paths)
	db, err := history.Create(ctx, historyPath(cmd, "."))
	if err != nil {
		return historyError(err)
	}
	defer db.Close()
	doc := &ingestDocument{Schema: 1, Commit: origin.Commit, Branch: origin.Branch, Run: origin.Run, Problems: []ingestProblem{}, Rejected: []string{}}
	ingestion := db.Ingest(project, origin, o.module)
	for report, err := range files.Reports(cmd.InOrStdin()) {
		if !doc.admit(cmd, report, err) {
			ingestion.DiscardParts()
		} else if err := ingestion.Add(ctx, report); err != nil {
			return historyError(err)
		}
	}
	if doc.Ingested, err = ingestion.Finish(ctx); err != nil {
		return historyError(err)
	}
	warnIgnored(cmd, files)
	return doc.write(cmd, *o.format)
}

func warnIgnored(cmd *cobra.Command, files *testreport.Files) {
	if n := len(files.Ignored); n > 0 {
		warn(cmd, "files passed over, for they are no test reports: %d, such as %s", n, strings.Join(files.Ignored[:min(n, 3)], ", "))
	}
}

// admit notes what is wrong with a report, and says whether to record it.
func (d *ingestDocument) admit(cmd *cobra.Command, report *testreport.Report, err error) bool {
	if err != nil {
		d.Rejected = append(d.Rejected, err.Error())
		return false
	}
	// A stream of events is valid up to any line. Half a document is not, and
	// its tests would count again when the whole one arrives.
	if cut := report.Problem(testreport.Truncated); cut != nil && !report.IsStream {
		d.Rejected = append(d.Rejected, report.Path+": "+cut.Message)
		return false
	}
	if report.Nameless() {
		warn(cmd, "%s: Surefire left the methods of some TestNG classes nameless; keep the testng-results.xml of the same run beside it", report.Path)
	}
	for _, p := range report.Problems {
		d.Problems = append(d.Problems, ingestProblem{report.Path, p.Kind, p.Scope, p.Headline()})
		warn(cmd, "%s: %s", report.Path, p.String())
	}
	return true
}

func (d *ingestDocument) write(cmd *cobra.Command, format string) error {
	var err error
	if format == "json" {
		err = writeJSON(cmd.OutOrStdout(), d)
	} else if d.Recorded+d.Duplicates > 0 {
		_, err = fmt.Fprintf(cmd.OutOrStdout(), "Tests: %d (%d passed, %d failed, %d errored, %d skipped, %d flaky). %s\n",
			d.Tests, d.Passed, d.Failed, d.Errored, d.Skipped, d.Flaky, reportsSentence(d.Merged))
	}
	if err == nil && len(d.Rejected) > 0 {
		err = badInput(errors.New("not recorded: " + strings.Join(d.Rejected, "\nnot recorded: ")))
	}
	return err
}

func reportsSentence(counts history.Merged) string {
	return fmt.Sprintf("Reports: %d recorded, %d known already.", counts.Recorded, counts.Duplicates)
}
