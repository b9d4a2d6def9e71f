package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"neuroflake/internal/app"
	"neuroflake/internal/base/plaintext"
	"neuroflake/internal/execute/buildtool"
	"neuroflake/internal/execute/supervise"
	"neuroflake/internal/render/ciformat"
	"neuroflake/internal/render/runreport"
)

type runCommand struct {
	options            app.RunOptions
	runner, quarantine *string
	output             *outputFlags
}

func newRunCommand() *cobra.Command {
	var c runCommand
	o := &c.options
	cmd := &cobra.Command{
		Use:   "run [flags] -- COMMAND...",
		Short: "Run a build, retry its failed tests, and apply the quarantine",
		Long: `Run your own test command, retry the tests that fail, record everything in the
history, and exit with 0 only if every failure is an excused flake.

It knows Maven, Gradle, go test, pytest, Jest, Vitest and Cargo, and takes any
other command with --report. A crash, a build error, a timeout, a build that
stopped early and far fewer tests than usual always fail. The summary goes to
stderr, after the command's own output.`,
		Example: "  neuroflake run -- mvn -B verify\n  neuroflake run --allow-flaky -o run.json -- go test ./...\n  neuroflake run --report 'out/*.xml' -- make test",
		Args:    cobra.MinimumNArgs(1),
		RunE:    c.run,
	}
	flags := cmd.Flags()
	// Whatever follows the command's name is the command's.
	flags.SetInterspersed(false)
	flags.IntVar(&o.Retries, "retries", 2, "retry a failed test up to `N` times")
	flags.BoolVar(&o.AllowFlaky, "allow-flaky", false, "accept a test that passes on a retry, quarantined or not, unless it found a data race")
	flags.StringSliceVar(&o.RetryOnly, "retry-only", nil, "retry only these `KINDS` of failure: "+strings.Join(app.RetryKinds(), ", "))
	flags.DurationVar(&o.RetryTimeout, "retry-timeout", 10*time.Minute, "time limit of all retries together; 0 for none")
	flags.IntVar(&o.MaxFailures, "max-failures", 10, "retry nothing if more than `N` tests fail")
	flags.DurationVar(&o.Timeout, "timeout", 0, "time limit of the command (default none)")
	flags.IntVar(&o.MinTests, "min-tests", 1, "fail if fewer than `N` tests ran; giving it turns off the comparison with earlier builds")
	flags.StringVar(&o.Job, "job", "", "`NAME` under which the number of tests is compared (default: from the command and the CI's variables)")
	flags.StringArrayVar(&o.Reports, "report", nil, "a file, folder or `PATTERN` in which the command writes its reports (repeatable)")
	flags.IntVar(&o.FailureCode, "failure-code", 0, "the exit `CODE` that proves, for such a command, that it ran to its end and only tests failed")
	c.runner = choiceFlag(cmd, "runner", "the tool to which a wrapper passes its arguments", append([]string{"auto"}, buildtool.Runners()...)...)
	flags.BoolVar(&o.KeepGoing, "keep-going", true, "tell the tool to go on past failed tests")
	c.quarantine = quarantineFileFlag(cmd, "quarantine")
	originFlags(cmd, &o.Origin)
	moduleFlag(cmd, &o.Module)
	historyFlag(cmd)
	retentionFlag(cmd)
	c.output = addOutputFlags(cmd, ciformat.SummaryFormats()...)
	return cmd
}

func (c *runCommand) run(cmd *cobra.Command, args []string) error {
	if err := c.output.prepare(cmd); err != nil {
		return err
	}
	o := c.options
	o.Command, o.History, o.Warn, o.Stdout, o.Stderr = args, historySource(cmd), warnings(cmd), cmd.OutOrStdout(), cmd.ErrOrStderr()
	o.Announce = func(message string) { fmt.Fprintf(cmd.ErrOrStderr(), "\nneuroflake: %s\n", plaintext.Line(message)) }
	o.Quarantine, o.ComparesSize = *c.quarantine, !cmd.Flags().Changed("min-tests")
	if *c.runner != "auto" {
		o.Runner = *c.runner
	}
	// A process outside the terminal's own group is stopped when it reads from it.
	if stdin, isFile := cmd.InOrStdin().(*os.File); isFile && !isTerminal(stdin) {
		o.Stdin = stdin
	}
	if c.output.stdout != "text" && c.output.stdout != "github" {
		// A document needs stdout to itself.
		o.Stdout = o.Stderr
	}
	verdict, err := app.Run(cmd.Context(), o)
	if verdict == nil {
		return err
	}
	written := c.write(cmd, verdict)
	if err == nil && !verdict.OK {
		return gateFailed(errors.Join(written, errors.New(firstReason(verdict.Reasons))))
	}
	return errors.Join(err, written)
}

func (c *runCommand) write(cmd *cobra.Command, verdict *supervise.Verdict) error {
	fmt.Fprintln(cmd.ErrOrStderr())
	if c.output.stdout == "github" {
		// An annotation must start a line, and Maven ends its output in the middle of one.
		fmt.Fprintln(cmd.OutOrStdout())
	}
	written := c.output.writeSummary(cmd, verdict, func(w io.Writer, format string) error {
		if format == "text" && w == cmd.OutOrStdout() {
			return nil
		}
		return runreport.Write(w, format, verdict)
	})
	return errors.Join(written, runreport.Write(cmd.ErrOrStderr(), "text", verdict))
}

func firstReason(reasons []string) string {
	const maxRunes = 160
	reason := plaintext.Line(plaintext.Clip(reasons[0], maxRunes))
	if len(reasons) > 1 {
		reason += fmt.Sprintf(" (and %d more)", len(reasons)-1)
	}
	return reason
}
