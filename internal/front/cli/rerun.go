package cli

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"neuroflake/internal/app"
	"neuroflake/internal/base/plaintext"
	"neuroflake/internal/render/rerunreport"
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
			ctx, stop, args := prepareRunners(cmd, args, &flags.project)
			defer stop()
			if err := flags.check(cmd, args); err != nil {
				return badInput(err)
			}
			cmd.SetContext(ctx)
			return runRerun(cmd, &flags, args)
		},
	}
	flags.register(cmd)
	return cmd
}

func runRerun(cmd *cobra.Command, flags *rerunFlags, ids []string) error {
	bar := flags.showProgress(cmd)
	result, runErr := app.Rerun(cmd.Context(), app.RerunOptions{
		IDs: ids, From: flags.from, Stdin: cmd.InOrStdin(), Top: flags.top, Shard: flags.shard, Suspects: flags.suspects,
		Project: flags.project, Evidence: flags.Options, DryRun: flags.dryRun, History: historySource(cmd),
		Warn: warnings(cmd),
	})
	bar.finish()
	if result == nil {
		return runErr
	}
	if err := errors.Join(runErr, flags.write(cmd.OutOrStdout(), result)); err != nil || flags.dryRun {
		return err
	}
	return gateFailed(result.Report.Check())
}

func (f *rerunFlags) write(w io.Writer, result *app.RerunResult) error {
	switch asJSON := *f.format == "json"; {
	case f.dryRun && asJSON:
		return writeJSON(w, result.Plan)
	case f.dryRun:
		return rerunreport.WritePlan(w, result.Plan)
	case asJSON:
		return writeJSON(w, result.Report)
	}
	return rerunreport.Write(w, result.Report)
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
