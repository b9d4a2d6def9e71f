package cli

import (
	"errors"
	"time"

	"github.com/spf13/cobra"

	"neuroflake/internal/base/textfile"
	"neuroflake/internal/track/quarantine"
	"neuroflake/internal/track/testreport"
)

const maxLogBytes = 256 << 20

func newQuarantineGateCommand() *cobra.Command {
	var gate quarantine.Gate
	cmd := &cobra.Command{
		Use:   "gate REPORT...",
		Short: "Pass only if every failure in the reports is a quarantined one",
		Long: `Pass only if every failure matches an entry's test and its failure signature.

A new kind of failure, a build error, a missing or truncated report, or a run
with no tests fails. Let the runner go on after a failure, or the tests that it
never reached will not be missed.`,
		Example: "  mvn -B clean test -Dmaven.test.failure.ignore=true >build.log &&\n    neuroflake quarantine gate '**/target/surefire-reports' --log build.log",
		Args:    cobra.MinimumNArgs(1),
	}
	flags := cmd.Flags()
	flags.IntVar(&gate.ExitCode, "exit-code", 0, "the runner's exit code; one that failed tests do not explain fails the gate")
	flags.IntVar(&gate.MinTests, "min-tests", 1, "fail if fewer than `N` tests ran")
	flags.BoolVar(&gate.AllowRetried, "allow-retried", false, "accept any test whose last attempt passed, quarantined or not")
	logs := flags.StringArray("log", nil, "the build's log `FILE`, to search for compiler errors, crashes and skipped modules")
	moduleFlag(cmd, &gate.Module)
	historyFlag(cmd)
	return withQuarantine(cmd, func(q quarantineRun, args []string) (err error) {
		gate.Project, gate.Now = q.project, time.Now()
		if gate.List, err = quarantine.Load(q.path); err != nil {
			return err
		}
		if gate.Records, err = lookupHistory(cmd, ".", gate.List.Tests()); err != nil {
			return err
		}
		feedGate(cmd, &gate, args, *logs)
		decision := gate.Decide()
		if q.json {
			err = writeJSON(cmd.OutOrStdout(), decision)
		} else {
			err = decision.WriteText(cmd.OutOrStdout())
		}
		if !decision.Passed {
			return gateFailed(errors.New("the run has failures that the quarantine does not excuse"))
		}
		return err
	})
}

func feedGate(cmd *cobra.Command, gate *quarantine.Gate, reports, logs []string) {
	files := testreport.Find(reports)
	for report, err := range files.Reports(cmd.InOrStdin()) {
		if err != nil {
			gate.Block("", err.Error())
		} else {
			gate.Add(cmd.Context(), report)
		}
	}
	warnIgnored(cmd, files)
	for _, path := range logs {
		log, err := textfile.Read(path, maxLogBytes)
		if err != nil {
			gate.Block("", err.Error())
		}
		for _, problem := range testreport.LogProblems(string(log)) {
			gate.Block(path, problem.String())
		}
	}
}
