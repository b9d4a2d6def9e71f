// Package cli holds the commands: flags in, library calls, results out.
package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"neuroflake/internal/plaintext"
	"neuroflake/internal/settings"
)

// Main runs the process's command line and returns its exit code.
func Main() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// The first signal asks for a clean stop; a second one ends the process.
	context.AfterFunc(ctx, stop)
	return run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr)
}

func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := newRootCommand()
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	err := root.ExecuteContext(ctx)
	if err != nil {
		fmt.Fprintf(stderr, "neuroflake: %s\n", plaintext.Lines(err.Error()))
	}
	return exitCode(err)
}

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "neuroflake",
		Short:         "Predict, confirm and track flaky tests",
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	// Prediction.
	root.AddCommand(newScanCommand(), newExplainCommand(), newMergeCommand(), newServeCommand())

	// Models and research.
	root.AddCommand(newAugmentCommand(), newStressCommand())
	root.AddCommand(newTrainCommand(), newEvalCommand(), newDatasetsCommand())
	root.AddCommand(newModelCommand())

	// Reruns.
	root.AddCommand(newRerunCommand())

	// History.
	root.AddCommand(newIngestCommand(), newHistoryCommand(), newQuarantineCommand(), newTriageCommand())

	settings.Install(root)
	markFailures(root)
	return root
}
