// Package cli is the command line. A command turns its flags into the options of a function in package app,
// renders the result, and picks the exit code.
package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"neuroflake/internal/base/plaintext"
	"neuroflake/internal/base/secret"
	"neuroflake/internal/project/settings"
)

func init() {
	// The help lists commands in the order in which people need them.
	cobra.EnableCommandSorting = false
}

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
		fmt.Fprintf(stderr, "neuroflake: %s\n", plaintext.Lines(secret.Hide(err.Error())))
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
	wantsVersion := root.Flags().Bool("version", false, "name this build and its built-in models")
	root.RunE = func(cmd *cobra.Command, _ []string) error {
		if *wantsVersion {
			return writeVersion(cmd, "text")
		}
		return cmd.Help()
	}
	addSection(root, "Predict:", newScanCommand(), newExplainCommand(), newMergeCommand(), newServeCommand())
	addSection(root, "Confirm and track:", newHuntCommand(), newFixCommand(), newReproduceCommand(), newRerunCommand(), newRunCommand(), newInitCommand(), newIngestCommand(), newHistoryCommand(), newQuarantineCommand(), newTriageCommand())
	addSection(root, "Models and research:", newModelCommand(), newTrainCommand(), newEvalCommand(), newStressCommand(), newAugmentCommand(), newDatasetsCommand())
	root.AddCommand(newVersionCommand())

	settings.Install(root)
	acceptAliases(root)
	guardInputs(root)
	markFailures(root)
	return root
}

// addSection adds commands under a heading of the help.
func addSection(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, command := range commands {
		command.GroupID = title
		root.AddCommand(command)
	}
}

// commandGroup refuses a missing or unknown subcommand, where cobra would print help and succeed.
func commandGroup(name, short string, commands ...*cobra.Command) *cobra.Command {
	var names []string
	for _, command := range commands {
		names = append(names, command.Name())
	}
	group := &cobra.Command{Use: name, Short: short, RunE: func(cmd *cobra.Command, args []string) error {
		err := fmt.Errorf("%s takes one of: %s", cmd.CommandPath(), strings.Join(names, ", "))
		if len(args) > 0 {
			err = fmt.Errorf("unknown command %q: %w", args[0], err)
		}
		return badInput(err)
	}}
	group.AddCommand(commands...)
	return group
}
