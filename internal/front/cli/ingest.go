package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"neuroflake/internal/app"
	"neuroflake/internal/base/gcpace"
	"neuroflake/internal/project/checkout"
	"neuroflake/internal/render/historyreport"
)

type ingestCommand struct {
	app.IngestOptions
	when   string
	format *string
}

func newIngestCommand() *cobra.Command {
	var o ingestCommand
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
	originFlags(cmd, &o.Origin)
	flags.StringVar(&o.when, "time", "", "`TIME` of the commit, when git does not know it (default now)")
	moduleFlag(cmd, &o.Module)
	dbFlag(cmd)
	retentionFlag(cmd)
	o.format = formatFlag(cmd)
	return cmd
}

func originFlags(cmd *cobra.Command, origin *checkout.Origin) {
	flags := cmd.Flags()
	flags.StringVar(&origin.Commit, "commit", "", "commit that was tested (default: from the CI's variables or git)")
	flags.StringVar(&origin.Branch, "branch", "", "its branch (default: from the CI's variables or git)")
	flags.StringVar(&origin.Run, "run", "", "id of the CI run (default: from the CI's variables)")
	flags.StringVar(&origin.URL, "run-url", "", "`URL` of the CI run's page (default: from the CI's variables)")
	flags.StringVar(&origin.Environment, "environment", "", "`NAME` of the matrix entry, such as windows-jdk21; results of different ones are never compared")
}

func moduleFlag(cmd *cobra.Command, module *string) {
	cmd.Flags().StringVar(module, "module", "", "`FOLDER` of the tests' module, from the top of the checkout, when the reports were moved out of it")
}

func (o *ingestCommand) run(cmd *cobra.Command, args []string) (err error) {
	if o.Origin.Time, err = parseTime("time", o.when); err != nil {
		return err
	}
	o.History, o.Reports, o.Stdin, o.Warn = historySource(cmd), args, cmd.InOrStdin(), warnings(cmd)
	defer gcpace.Start()()
	result, err := app.Ingest(cmd.Context(), o.IngestOptions)
	if err != nil {
		return err
	}
	if *o.format == "json" {
		err = writeJSON(cmd.OutOrStdout(), result)
	} else if result.Recorded+result.Duplicates+result.Waiting > 0 {
		err = historyreport.WriteIngested(cmd.OutOrStdout(), result.Ingested)
	}
	if err == nil && len(result.Rejected) > 0 {
		err = badInput(errors.New("not recorded: " + strings.Join(result.Rejected, "\nnot recorded: ")))
	}
	return err
}
