package cli

import (
	"errors"
	"io"
	"time"

	"github.com/spf13/cobra"

	"neuroflake/internal/app"
	"neuroflake/internal/render/fixreport"
)

func newFixCommand() *cobra.Command {
	var options app.FixOptions
	cmd := &cobra.Command{
		Use:   "fix [ID...] [-- RUNNER-ARGUMENT...]",
		Short: "Repair proven flakes, and prove each repair",
		Long: `Fix turns each root cause that a hunt proves into a small patch, and prints a diff that git apply takes.
A patch is offered only if, in a copy of the tree, it builds, mends its tests under every experiment,
breaks no other test, and leaves its tests able to fail. Without --from, a hunt comes first.

It exits with 1 when a flake is left without a patch.`,
		Example: `  neuroflake fix --from hunt.json | git apply
  neuroflake fix PricesTest#startsInEuros --write
  neuroflake fix --from hunt.json --production -o fix.html -o fix.sarif`,
	}
	flags, first := cmd.Flags(), &options.Hunt
	flags.StringVar(&options.From, "from", "", "take the flakes from a hunt's JSON `FILE`")
	flags.BoolVar(&options.Write, "write", false, "apply the patches to the files")
	flags.BoolVar(&options.Production, "production", false, "also patch production code, where the cause lies there")
	flags.DurationVar(&first.Budget, "budget", 30*time.Minute, "time for everything, of which a hunt may take a third")
	flags.IntVarP(&first.Jobs, "jobs", "j", 0, "most test processes at once (default: one for each core)")
	flags.StringVar(&options.Quarantine, "quarantine", "", "quarantine `FILE` (default: the project's own)")
	project := addSuiteFlags(cmd, &first.Project, &first.Silence)
	output := addOutputFlags(cmd, fixreport.Formats()...)
	historyFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx, stop, tests := project.prepare(cmd, args)
		defer stop()
		if first.Budget <= 0 || first.Silence <= 0 || first.Jobs < 0 {
			return badInput(errors.New("--budget and --timeout must be above zero, and --jobs not below"))
		}
		if err := output.prepare(cmd); err != nil {
			return badInput(err)
		}
		bar := showHuntProgress(cmd, first)
		options.Tests, first.History = tests, historySource(cmd)
		report, err := app.Fix(ctx, options)
		if bar.finish(); report == nil {
			return err
		}
		written := output.write(cmd, func(w io.Writer, format string) error {
			if format == "json" {
				return writeJSON(w, report)
			}
			return fixreport.Write(w, format, report, isTerminal(w))
		})
		if err := errors.Join(err, written); err != nil {
			return err
		}
		return gateFailed(report.Check())
	}
	return cmd
}
