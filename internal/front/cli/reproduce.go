package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"neuroflake/internal/app"
	"neuroflake/internal/base/plaintext"
	"neuroflake/internal/core"
	"neuroflake/internal/execute/experiment"
)

const maxReproduceRuns = 10_000

func newReproduceCommand() *cobra.Command {
	var options app.ReproduceOptions
	var condition string
	cmd := &cobra.Command{
		Use:   "reproduce ID [-- RUNNER-ARGUMENT...]",
		Short: "Run one test under the condition that makes it fail",
		Long: `Reproduce runs a test in a fresh process, after other tests or under a changed condition. Hunt prints its calls.

Like a test runner, it exits with 1 when the test fails, and with 0 when it passes.`,
		Example: `  neuroflake reproduce PricesTest#startsInEuros --after PricesTest#switchesToDollars
  neuroflake reproduce CartTest#listsItsItems --under hash=1
  neuroflake reproduce MailerTest#sendsTheReceipt --under delay=background,pause=200ms --tries 3`,
	}
	flags, trial := cmd.Flags(), &options.Trial
	flags.StringArrayVar(&trial.Before, "after", nil, "first run the test with this `ID`, in the same process (repeatable)")
	flags.StringVar(&condition, "under", "", "the `CONDITION`, as name=value pairs between commas")
	flags.IntVar(&trial.Repeat, "repeat", 1, "run the test `N` times in the process")
	flags.IntVar(&trial.Tries, "tries", 1, "start up to `N` processes, until the test fails")
	flags.StringVar(&options.Module, "module", ".", "the `FOLDER` of the test's module")
	project := addSuiteFlags(cmd, &options.Project, &options.Silence)
	format := formatFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		ctx, stop, ids := project.prepare(cmd, args)
		defer stop()
		switch {
		case len(ids) != 1:
			return badInput(errors.New("name one test"))
		case min(trial.Repeat, trial.Tries) < 1 || max(trial.Repeat, trial.Tries) > maxReproduceRuns || options.Silence <= 0:
			return badInput(fmt.Errorf("--repeat and --tries must be from 1 to %d, and --timeout above zero", maxReproduceRuns))
		}
		trial.Test = ids[0]
		if trial.Condition, err = experiment.ParseCondition(condition); err != nil {
			return badInput(fmt.Errorf("--under: %w", err))
		}
		result, err := app.Reproduce(ctx, options)
		if err != nil {
			return err
		}
		if *format == "json" {
			err = writeJSON(cmd.OutOrStdout(), result)
		} else {
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s %s\n%s", plaintext.Line(result.ID), result.Outcome, plaintext.Lines(result.Text))
		}
		if err == nil && result.Outcome == core.Failed {
			return gateFailed(fmt.Errorf("reproduced: %s", result.Message))
		}
		return err
	}
	return cmd
}
