// Package supervise runs a user's build, retries its failed tests, and finds every failure that is not a test's.
//
// It decides nothing about the failed tests themselves. But it lets a build count as finished only
// when some execution has shown that nothing else failed, and that those tests kept nothing from running.
package supervise

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"neuroflake/internal/execute/buildtool"
	"neuroflake/internal/execute/proc"
	"neuroflake/internal/project/checkout"
	"neuroflake/internal/track/testreport"
)

// Limits bound a build and its retries.
type Limits struct {
	// Timeout bounds each execution of the build itself, and RetryTimeout all retries together. Zero means no limit.
	Timeout, RetryTimeout time.Duration
	// Retries is how often one test is retried, and how often the whole command is run again.
	Retries int
	// MaxFailures is the number of failed tests above which none is retried.
	MaxFailures int
}

// Judge is told of the results, and says what they are worth.
type Judge interface {
	// Record takes the reports of one execution.
	Record(ctx context.Context, reports []*testreport.Report)
	// MayRetry returns those of the failed tests that are worth a retry.
	MayRetry(ctx context.Context, failed []*Test) []*Test
	// Tolerates reports whether the build would pass, if these were its only failures.
	Tolerates(ctx context.Context, failed []*Test) bool
}

// Options say what to run.
type Options struct {
	Limits
	Host    *proc.Host
	Project *checkout.Checkout
	Command *buildtool.Command
	// Module, unless it is empty, is that of every report.
	Module string
	Judge  Judge
	// Env is added to the environment of the command.
	Env []string
	// Stdin may be nil, and only the first execution gets it.
	Stdin          *os.File
	Stdout, Stderr io.Writer
	// Announce is told of each execution after the first.
	Announce func(message string)
}

// Purpose is the reason for an execution.
type Purpose string

// The purposes.
const (
	First Purpose = "build"
	// Retry runs failed tests.
	Retry Purpose = "retry"
	// Again runs the whole command once more.
	Again Purpose = "again"
	// Rest runs what failed tests kept from running.
	Rest Purpose = "rest"
)

// Execution is one start of the command.
type Execution struct {
	Purpose  Purpose `json:"purpose"`
	ExitCode int     `json:"exit_code"`
	// Tests counts those that ran.
	Tests   int     `json:"tests"`
	Seconds float64 `json:"seconds"`
}

// Build is all that the executions showed.
type Build struct {
	// Tests are in the order of their first appearance.
	Tests      []*Test
	Executions []Execution
	// Faults fail the build, whatever becomes of the failed tests.
	Faults []string
	// RanToItsEnd says that failed tests kept nothing from running.
	RanToItsEnd bool
	// Notes say why tests were not retried.
	Notes []string
	// Problems and Log are the evidence for the faults, for triage.
	Problems []*testreport.Report
	Log      string
	// Unstarted is the error of a command that could not even start.
	Unstarted error
}

type session struct {
	Options
	Build
	ledger
	// unfinished says what failed tests may have kept from running.
	unfinished string
	retryTime  time.Duration
	// wholeRuns and rests count the executions with the purposes Again and Rest.
	wholeRuns, rests int
}

// Run runs the build to its end. An interrupt is a fault like any other.
func Run(ctx context.Context, o Options) *Build {
	s := &session{Options: o, ledger: ledger{project: o.Project, module: o.Module}}
	call, err := o.Command.Whole()
	s.execute(ctx, First, call, err, limit{o.Timeout, false})
	for len(s.Faults) == 0 && ctx.Err() == nil && (s.retry(ctx) || s.finish(ctx)) {
		continue
	}
	if ctx.Err() != nil && len(s.Faults) == 0 {
		s.fault("the build was interrupted")
	}
	s.Tests = s.tests
	if len(s.Faults) == 0 {
		s.checkEnd(ctx)
	} else if len(s.Executions) == 1 && len(s.failing()) > 0 && s.Retries > 0 {
		s.note("no test was retried, because the build failed for another reason too")
	}
	return &s.Build
}

func (s *session) fault(format string, args ...any) { addOnce(&s.Faults, fmt.Sprintf(format, args...)) }
func (s *session) note(format string, args ...any)  { addOnce(&s.Notes, fmt.Sprintf(format, args...)) }

func addOnce(list *[]string, text string) {
	if !slices.Contains(*list, text) {
		*list = append(*list, text)
	}
}

// retry gives the failing tests one more attempt, and reports whether it did.
func (s *session) retry(ctx context.Context) bool {
	failing := s.failing()
	if count := countFunctions(failing); count > s.MaxFailures && s.Retries > 0 {
		s.note("%d failed tests are a mass failure, and were not retried; --max-failures is %d", count, s.MaxFailures)
		return false
	}
	if failing = slices.DeleteFunc(failing, func(t *Test) bool { return t.retries >= s.Retries }); len(failing) == 0 {
		return false
	}
	wanted := s.Judge.MayRetry(ctx, failing)
	if len(wanted) < len(failing) {
		s.note("--retry-only left some failed tests without a retry")
	}
	if len(wanted) == 0 {
		return false
	}
	left := s.RetryTimeout - s.retryTime
	if s.RetryTimeout == 0 {
		left = 0
	} else if left <= 0 {
		s.note("the retries used up --retry-timeout, which is %s", s.RetryTimeout)
		return false
	}
	var asked []buildtool.Test
	for _, test := range slices.Concat(wanted, s.held()) {
		test.NeedsClass = s.isInOrderedClass(test)
		asked = append(asked, test.Test)
	}
	call, err := s.Command.Retry(asked)
	if call == nil && err == nil {
		return s.retryWhole(ctx, wanted, left)
	}
	s.countRetry(wanted)
	s.Announce(fmt.Sprintf("retrying %s", describe(wanted)))
	before := countAttempts(wanted)
	if s.execute(ctx, Retry, call, err, limit{left, true}); countAttempts(wanted) == before && len(s.Faults)+len(s.Notes) == 0 {
		s.note("a retry did not run %s, so it proved nothing", describe(wanted))
	}
	return true
}

func countAttempts(tests []*Test) (count int) {
	for _, test := range tests {
		count += len(test.Attempts)
	}
	return count
}

func (s *session) countRetry(tests []*Test) {
	for _, test := range tests {
		test.retries++
	}
}

// retryWhole is retry for a command that cannot be told which tests to run.
func (s *session) retryWhole(ctx context.Context, wanted []*Test, left time.Duration) bool {
	if s.wholeRuns >= s.Retries || s.Command.Publishes != "" {
		return false
	}
	if took := time.Duration(s.Executions[0].Seconds * float64(time.Second)); left > 0 && took > left {
		s.note("a retry would run the whole command, which takes longer than --retry-timeout allows")
		return false
	}
	s.countRetry(wanted)
	s.Announce(fmt.Sprintf("running the whole command again, to retry %s", describe(wanted)))
	s.runAgain(ctx, limit{left, true})
	return true
}

func (s *session) runAgain(ctx context.Context, limit limit) {
	s.wholeRuns++
	call, err := s.Command.Whole()
	s.execute(ctx, Again, call, err, limit)
}

// finish runs what failed tests kept from running, if the build can still pass, and reports whether it did.
func (s *session) finish(ctx context.Context) bool {
	if s.unfinished == "" || s.Command.Publishes != "" || !s.Judge.Tolerates(ctx, s.failed()) {
		return false
	}
	// Each call leaves out one more failed test or task, unless the tool disobeys.
	if s.rests > 2*countFunctions(s.failed()) {
		return false
	}
	if call, err := s.Command.Rest(); call != nil || err != nil {
		s.rests++
		s.Announce("running the rest of the build: " + s.unfinished)
		s.execute(ctx, Rest, call, err, limit{s.Timeout, false})
		return true
	}
	// A test that still fails would stop the command again.
	if s.wholeRuns >= s.Retries || len(s.failing()) > 0 {
		return false
	}
	s.Announce("running the whole command again: " + s.unfinished)
	s.runAgain(ctx, limit{s.Timeout, false})
	return true
}

// checkEnd names what never ran. Beside a failure that blocks, that is only a remark.
func (s *session) checkEnd(ctx context.Context) {
	var gaps []string
	if s.unfinished != "" && s.Command.Publishes != "" {
		gaps = append(gaps, fmt.Sprintf("%s; a command with %q is neither told to go on nor run twice, so test in one step and publish in the next", s.unfinished, s.Command.Publishes))
	} else if s.unfinished != "" {
		gaps = append(gaps, s.unfinished)
	}
	if held := s.held(); len(held) > 0 {
		gaps = append(gaps, "a failed test kept "+describe(held)+" from running")
	}
	if unrun := s.unrunContainers(); len(unrun) > 0 {
		gaps = append(gaps, "the set-up of "+describe(unrun)+" never passed, so its tests did not run")
	}
	list := &s.Notes
	s.RanToItsEnd = len(gaps) == 0
	if len(gaps) > 0 && s.Judge.Tolerates(ctx, s.failed()) {
		list = &s.Faults
	}
	for _, gap := range gaps {
		addOnce(list, "the build did not run to its end: "+gap)
	}
}

func describe(tests []*Test) string {
	if len(tests) == 1 {
		return tests[0].Key.Name()
	}
	return fmt.Sprintf("%s and %d more", tests[0].Key.Name(), len(tests)-1)
}

// countFunctions counts the cases of one test once.
func countFunctions(tests []*Test) int {
	distinct := map[[2]string]bool{}
	for _, test := range tests {
		distinct[[2]string{test.Key.ID, test.Key.Module}] = true
	}
	return len(distinct)
}
