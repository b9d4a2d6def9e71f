// Package buildtool knows the commands with which people run their tests: how to make one go on past
// failed tests, where its results are, and how to make it run some tests again.
//
// Unlike package runner, it keeps the user's own command line, and adds to it as little as it can.
package buildtool

import (
	"context"
	"io"
	"path/filepath"

	"neuroflake/internal/execute/proc"
	"neuroflake/internal/project/checkout"
	"neuroflake/internal/track/buildlog"
	"neuroflake/internal/track/testreport"
)

// Tool makes the calls of one command.
type Tool interface {
	// Whole returns the user's command.
	Whole() (*Call, error)
	// Retry returns a call that runs some tests, and few others. It is nil if the tool cannot choose.
	Retry(tests []Test) (*Call, error)
	// Rest returns a call that runs what failed tests kept from running. It is nil if only Whole does that.
	Rest() (*Call, error)
}

// Test is a test with the report that it came from.
type Test struct {
	*testreport.Test
	Report string
	// NeedsClass marks a test that may rely on those before it in its class.
	NeedsClass bool
}

// Call is one start of a tool.
type Call struct {
	Args, Env []string
	// OneStream asks for stdout and stderr in their exact order.
	OneStream bool
	// EndsOnStderr says that the tool prints its summary there, and StderrLast that it writes to stdout meanwhile.
	EndsOnStderr, StderrLast bool
	// Show, if set, turns each line of stdout into what the user's own command would have printed.
	Show func(w io.Writer, line []byte)
	// Aside lists the user's reports that the call would overwrite.
	Aside []string
	// Watch, if set, is called when the Aside reports are gone, and the call is about to start.
	Watch func()
	// Read collects the results.
	Read func(ctx context.Context, exit *proc.Exit) *Results
}

// Results is what a call left behind.
type Results struct {
	Reports []*testreport.Report
	// Log is nil when the reports and the exit code tell all.
	Log *buildlog.Account
	// Faults are failures outside the tests that only the tool can see.
	Faults []string
	// Unfinished, unless it is empty, says what failed tests may have kept from running.
	Unfinished string
	// OwnExitCode says that the exit code follows no convention that we know.
	OwnExitCode bool
	// Doubtful says that not even an exit code of 0 shows that the log's last complaints were harmless.
	Doubtful bool
}

// HasFailures reports whether any attempt at a test failed.
func (r *Results) HasFailures() bool { return len(r.failed()) > 0 }

func (r *Results) failed() (tests []Test) {
	for _, report := range r.Reports {
		for _, test := range report.Tests {
			if len(test.Failures()) > 0 {
				tests = append(tests, Test{Test: test, Report: report.Path})
			}
		}
	}
	return tests
}

// Options say which command is run, in the working folder.
type Options struct {
	Host    *proc.Host
	Project *checkout.Checkout
	Command []string
	// Runner names the tool that a wrapper starts, and to which it passes its arguments.
	Runner string
	// Reports are files, folders and patterns in which the command writes reports.
	Reports []string
	// KeepGoing tells the tool to go on past failed tests.
	KeepGoing bool
	// FailureCode, unless it is 0, is what an unknown command exits with when it ran to its end, and only tests failed.
	FailureCode int
}

// Command is a command line that was recognised.
type Command struct {
	Tool
	// Name is that of the tool, or "command".
	Name string
	// Publishes is the goal or task that sends artifacts elsewhere, if there is one. Such a command
	// is never told to go on past failed tests, and never run twice.
	Publishes string
}

// command is what the tools share.
type command struct {
	Options
	// program is the words that start the tool, and args the tool's own.
	program, args []string
	// wrapped says that more may follow the tool, unless it fails.
	wrapped bool
	// dir is the absolute working folder.
	dir string
}

func (c command) absolute(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(c.dir, path)
}

// MaxLogBytes is how much of a log is read, from its end.
const MaxLogBytes = 256 << 20

func logOf(exit *proc.Exit) string { return exit.Tail(MaxLogBytes) }

// readLog reads the log unless all went well: tests may print anything, and the exit code is then proof enough.
func (r *Results) readLog(exit *proc.Exit) {
	if !exit.OK() || r.HasFailures() {
		r.Log = buildlog.Read(logOf(exit))
	}
}

// noteExit takes a failing exit code for a sign that the command did not reach its end.
func (r *Results) noteExit(exit *proc.Exit) {
	if exit.Code != 0 {
		r.Unfinished = "the command failed, so whatever follows its tests may not have run"
	}
}
