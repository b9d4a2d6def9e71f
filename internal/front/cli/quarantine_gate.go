package cli

import (
	"errors"
	"io"

	"neuroflake/internal/app"
	"neuroflake/internal/render/ciformat"
	"neuroflake/internal/render/gatereport"

	"github.com/spf13/cobra"
)

func newQuarantineGateCommand() *cobra.Command {
	var o app.QuarantineGateOptions
	cmd := &cobra.Command{
		Use:   "gate REPORT...",
		Short: "Pass only if every failure in the reports is a quarantined one",
		Long: `Pass only if every failure matches an entry's test and its failure signature.

A new kind of failure, a build error, a missing or truncated report, or a run
with no tests fails. So does any failure in the log that those tests do not
explain. What the reports and the log cannot show is listed as unverified.`,
		Example: "  mvn -B clean test -Dmaven.test.failure.ignore=true >build.log &&\n    neuroflake quarantine gate '**/target/surefire-reports' --log build.log",
		Args:    cobra.MinimumNArgs(1),
	}
	flags := cmd.Flags()
	flags.IntVar(&o.ExitCode, "exit-code", 0, "the runner's exit code; one that failed tests do not explain fails the gate")
	flags.IntVar(&o.MinTests, "min-tests", 1, "fail if fewer than `N` tests ran")
	flags.BoolVar(&o.AllowRetried, "allow-retried", false, "accept a test whose last attempt passed, quarantined or not, unless it found a data race")
	flags.StringArrayVar(&o.Logs, "log", nil, "the build's log `FILE`, in which failed tests must explain every failed goal or task")
	flags.StringVar(&o.Branch, "branch", "", "the run's branch; failures on others do not make a test broken (default: from the CI's variables or git)")
	flags.StringVar(&o.Environment, "environment", "", "`NAME` of the run's matrix entry, as given to ingest (default: failures in any can make a test broken)")
	moduleFlag(cmd, &o.Module)
	historyFlag(cmd)
	file, output := quarantineFileFlag(cmd, "file"), addOutputFlags(cmd, ciformat.SummaryFormats()...)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := output.prepare(cmd); err != nil {
			return err
		}
		o.File, o.Reports, o.Stdin, o.History, o.Warn = *file, args, cmd.InOrStdin(), historySource(cmd), warnings(cmd)
		o.ExitedCleanly = flags.Changed("exit-code") && o.ExitCode == 0
		decision, err := app.QuarantineGate(cmd.Context(), o)
		if err != nil {
			return err
		}
		err = output.writeSummary(cmd, decision, func(w io.Writer, format string) error {
			if format == "text" {
				return gatereport.WriteText(w, decision)
			}
			return gatereport.Summary(decision).Write(w, format)
		})
		if !decision.Passed {
			return gateFailed(errors.Join(err, errors.New("the run has failures that the quarantine does not excuse")))
		}
		return err
	}
	return cmd
}
