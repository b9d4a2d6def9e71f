package cli

import (
	"errors"
	"fmt"
	"io"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"neuroflake/internal/base/plaintext"
	"neuroflake/internal/execute/proc"
	"neuroflake/internal/execute/rerun"
	"neuroflake/internal/execute/runner/detect"
)

func newRerunCommand() *cobra.Command {
	var flags rerunFlags
	cmd := &cobra.Command{
		Use:   "rerun [ID...] [--from scan.json] [-- RUNNER-ARGUMENT...]",
		Short: "Rerun tests to confirm that they are flaky, and find out why",
		Long: `Rerun runs each test alone, then changes one condition at a time to find the cause.
It gives each test a verdict: STABLE, BROKEN, FLAKE or INCONCLUSIVE.

It exits with 1 unless every verdict is STABLE.`,
		Example: `  neuroflake rerun 'com.example.CartTest#addsItem'
  neuroflake rerun 'example.com/shop/cart#TestAdd' --diagnose -- -race
  neuroflake rerun --from scan.json --budget 10m --module-budget legacy=1m
  neuroflake rerun 'cart#adds' --command './run-tests {name} --junit {report}'`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if dash := cmd.ArgsLenAtDash(); dash >= 0 {
				args, flags.project.Args = args[:dash], args[dash:]
			}
			if err := flags.check(cmd, args); err != nil {
				return badInput(err)
			}
			// The runners have process groups of their own, so a closing terminal does not reach them.
			ctx, stop := signal.NotifyContext(cmd.Context(), syscall.SIGHUP)
			defer stop()
			cmd.SetContext(ctx)
			return runRerun(cmd, &flags, args)
		},
	}
	flags.register(cmd)
	return cmd
}

func runRerun(cmd *cobra.Command, flags *rerunFlags, ids []string) error {
	started := time.Now()
	host, err := proc.NewHost()
	if err != nil {
		return err
	}
	defer host.Close(cmd.Context())
	project, err := detect.Open(host, flags.project)
	if err != nil {
		return badInput(err)
	}
	candidates, err := flags.candidates(cmd, project, ids)
	if err != nil {
		return err
	}
	if flags.dryRun {
		return flags.write(cmd, rerun.NewPlan(candidates, flags.Options))
	}
	bar := flags.showProgress(cmd)
	report, runErr := rerun.Run(cmd.Context(), candidates, flags.Options)
	bar.finish()
	if err := recordReruns(cmd, flags.project.Dir, report.ForHistory()); err != nil {
		warn(cmd, "the results were not added to the history: %v", err)
	}
	report.Seconds, report.RunnerSeconds = time.Since(started).Seconds(), host.Busy().Seconds()
	if err := errors.Join(runErr, flags.write(cmd, report)); err != nil {
		return err
	}
	return gateFailed(report.Check())
}

func (f *rerunFlags) write(cmd *cobra.Command, document interface{ WriteText(io.Writer) error }) error {
	if *f.format == "json" {
		return writeJSON(cmd.OutOrStdout(), document)
	}
	return document.WriteText(cmd.OutOrStdout())
}

func (f *rerunFlags) showProgress(cmd *cobra.Command) *progress {
	bar := newProgress(cmd)
	f.Progress = func(activity string, done, total int) {
		if f.verbose {
			fmt.Fprintln(cmd.ErrOrStderr(), plaintext.Line(activity))
			return
		}
		// The end says most, and the bar must fit on one line.
		text := []rune(plaintext.Line(activity))
		bar.update(string(text[max(0, len(text)-50):]), done, total)
	}
	return bar
}
