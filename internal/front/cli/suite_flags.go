package cli

import (
	"context"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"neuroflake/internal/execute/runner/detect"
)

// suiteFlags are the flags of the commands that run whole suites.
type suiteFlags struct {
	project *detect.Options
	runner  *string
}

func addSuiteFlags(cmd *cobra.Command, project *detect.Options, silence *time.Duration) suiteFlags {
	cmd.Flags().DurationVar(silence, "timeout", time.Minute, "longest that a test may go without a result")
	cmd.Flags().StringVar(&project.Task, "gradle-task", "", "Gradle's test `TASK`")
	return suiteFlags{project, choiceFlag(cmd, "runner", "test runner", append([]string{"auto"}, detect.Runners()...)...)}
}

// prepare completes the project's options, as prepareRunners does.
func (f suiteFlags) prepare(cmd *cobra.Command, args []string) (ctx context.Context, stop func(), own []string) {
	if f.project.Dir = "."; *f.runner != "auto" {
		f.project.Runner = *f.runner
	}
	return prepareRunners(cmd, args, f.project)
}

// prepareRunners gives the runner what follows --, and returns the other arguments.
func prepareRunners(cmd *cobra.Command, args []string, project *detect.Options) (ctx context.Context, stop func(), own []string) {
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		args, project.Args = args[:dash], args[dash:]
	}
	// The runners have process groups of their own, so a closing terminal does not reach them.
	ctx, stop = signal.NotifyContext(cmd.Context(), syscall.SIGHUP)
	return ctx, stop, args
}
