package supervise

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/buildtool"
	"neuroflake/internal/execute/proc"
	"neuroflake/internal/execute/runner"
	"neuroflake/internal/track/quarantine"
	"neuroflake/internal/track/testreport"
	"neuroflake/internal/track/triage"
)

// maxEvidenceBytes is a judgement: the errors that end a build are at the end of its log.
const maxEvidenceBytes = 4 << 20

// limit is the time that an execution has, or 0 for any. That of a retry comes out of the RetryTimeout.
type limit struct {
	time.Duration
	isOfRetry bool
}

// execute makes one call, unless preparing it failed, and takes in its results.
func (s *session) execute(ctx context.Context, purpose Purpose, call *buildtool.Call, err error, limit limit) {
	var exit *proc.Exit
	var results *buildtool.Results
	run := func() (err error) {
		if exit, err = s.relay(ctx, purpose, call, limit.Duration); err == nil {
			results = call.Read(context.WithoutCancel(ctx), exit)
		}
		return err
	}
	if err == nil && call.Aside != nil {
		err = runner.WithReportsAside(ctx, s.Project.Root, func() []string { return call.Aside }, run)
	} else if err == nil {
		err = run()
	}
	if err != nil {
		if s.fault("%v", err); purpose == First {
			s.Unstarted = err
		}
		return
	}
	defer exit.Discard()
	ran := countRan(results.Reports)
	s.Executions = append(s.Executions, Execution{purpose, exit.Code, ran, exit.Elapsed.Round(time.Millisecond).Seconds()})
	if limit.isOfRetry {
		s.retryTime += exit.Elapsed
	}
	if !s.dismiss(purpose, exit, ran, limit) {
		s.takeIn(context.WithoutCancel(ctx), purpose, exit, results)
	}
}

func (s *session) relay(ctx context.Context, purpose Purpose, call *buildtool.Call, limit time.Duration) (*proc.Exit, error) {
	relayed := proc.Relayed{Args: call.Args, Env: slices.Concat(s.Env, call.Env), Stdout: s.Stdout, Stderr: s.Stderr,
		EndsOnStderr: call.EndsOnStderr, StderrLast: call.StderrLast, Timeout: limit}
	if purpose == First {
		relayed.Stdin = s.Stdin
	}
	if call.OneStream || call.Show == nil && isSameFile(s.Stdout, s.Stderr) {
		relayed.Stderr = nil
	}
	if call.Show != nil {
		lines := &lineWriter{to: s.Stdout, show: call.Show}
		defer lines.flush()
		relayed.Stdout = lines
	}
	if call.Watch != nil {
		call.Watch()
	}
	return s.Host.Relay(ctx, relayed)
}

func isSameFile(a, b io.Writer) bool {
	describe := func(w io.Writer) (info os.FileInfo) {
		if file, ok := w.(*os.File); ok {
			info, _ = file.Stat() // Without it, the streams stay apart.
		}
		return info
	}
	return os.SameFile(describe(a), describe(b))
}

// dismiss reports whether a retry showed nothing, so that its tests stay as they were.
func (s *session) dismiss(purpose Purpose, exit *proc.Exit, ran int, limit limit) bool {
	switch {
	case !limit.isOfRetry || exit.Stopped == proc.Interrupted:
		return false
	case limit.Duration > 0 && exit.Elapsed >= limit.Duration:
		s.note("the retries used up --retry-timeout, which is %s", s.RetryTimeout)
	case ran == 0 && purpose == Retry && exit.OK():
		s.note("a retry ran no test, so it proved nothing")
	case ran == 0 && purpose == Retry:
		s.note("a retry ran no test, so it proved nothing: %s", runner.Complaint(exit))
	default:
		return false
	}
	return true
}

func (s *session) takeIn(ctx context.Context, purpose Purpose, exit *proc.Exit, results *buildtool.Results) {
	faults, unfinished := s.audit(ctx, exit, results)
	if purpose == Again && len(faults) == 0 && unfinished == "" && countRan(results.Reports) < s.Executions[0].Tests {
		unfinished = "when the command ran again, fewer tests ran than the first time"
	}
	if purpose != Retry {
		s.unfinished = unfinished
	}
	for _, fault := range faults {
		if purpose != First {
			fault = fmt.Sprintf("in execution %d (%s): %s", len(s.Executions), purpose, fault)
		}
		s.fault("%s", fault)
	}
	if len(faults) > 0 {
		s.Log = exit.Tail(maxEvidenceBytes)
		for _, report := range results.Reports {
			s.Problems = append(s.Problems, &testreport.Report{Path: report.Path, Dialect: report.Dialect, Problems: report.Problems})
		}
	}
	// Passes beside a fault may be half the story, and must not make a failure look like a flake.
	if purpose == First || len(faults) == 0 {
		s.Judge.Record(ctx, s.add(ctx, results.Reports, purpose, len(s.Executions)))
	}
}

// audit returns the failures that are not those of tests, and what those of tests may have kept from running.
func (s *session) audit(ctx context.Context, exit *proc.Exit, r *buildtool.Results) (faults []string, unfinished string) {
	if exit.Stopped != "" {
		// All else that is missing follows from this.
		return []string{"the command " + exit.Stopped}, ""
	}
	if info, err := os.Stat(exit.Output); err == nil && r.Log != nil && info.Size() > buildtool.MaxLogBytes {
		return []string{fmt.Sprintf("the command printed more than the limit of %d MiB, so its log cannot be checked", buildtool.MaxLogBytes>>20)}, ""
	}
	const firstSignalCode = 126
	failed := r.HasFailures()
	e := quarantine.Execution{Reports: r.Reports, Log: r.Log, ExitCode: exit.Code, ExitedCleanly: exit.Code == 0 && !r.Doubtful}
	if r.OwnExitCode && failed && exit.Code < firstSignalCode {
		// Only another execution can clear it, so what it means does not matter.
		e.ExitCode = 0
	}
	faults, unfinished = append(unloadable(r.Reports), r.Faults...), r.Unfinished
	var stops []string
	for _, finding := range quarantine.Audit(ctx, s.Project, e) {
		switch {
		case r.Log != nil && slices.Contains(r.Log.Stops, finding.Reason):
			stops = append(stops, finding.Reason)
		case len(r.Reports) == 0 && strings.HasPrefix(finding.Reason, "the runner exited with "):
			faults = append(faults, fmt.Sprintf("the command exited with %d before it reported any test: %s", exit.Code, runner.Complaint(exit)))
		case finding.Report != "" && isFile(finding.Report):
			faults = append(faults, finding.Report+": "+finding.Reason)
		default:
			faults = append(faults, finding.Reason)
		}
	}
	if len(stops) > 1 {
		stops = []string{fmt.Sprintf("%s, and %d more", stops[0], len(stops)-1)}
	}
	if len(faults) > 0 || !failed {
		return append(faults, stops...), unfinished
	}
	return nil, cmp.Or(unfinished, strings.Join(stops, ""))
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

// unloadable names the test files that do not compile, which reports list like failed tests.
func unloadable(reports []*testreport.Report) (faults []string) {
	for _, report := range reports {
		for _, test := range report.Tests {
			if failures := test.Failures(); test.Setup && len(failures) > 0 && triage.CategoryOf(test, failures[0]) == triage.Compile {
				faults = append(faults, core.ContainerOf(test.ID)+" does not compile: "+failures[0].Headline())
			}
		}
	}
	return faults
}

func countRan(reports []*testreport.Report) (ran int) {
	for _, report := range reports {
		for _, test := range report.Tests {
			if test.Outcome() != core.Skipped {
				ran++
			}
		}
	}
	return ran
}

// lineWriter hands each whole line to show.
type lineWriter struct {
	to      io.Writer
	show    func(io.Writer, []byte)
	partial []byte
}

func (w *lineWriter) Write(text []byte) (int, error) {
	var shown bytes.Buffer
	for line := range bytes.Lines(text) {
		if w.partial = append(w.partial, line...); bytes.HasSuffix(line, []byte("\n")) {
			w.show(&shown, w.partial)
			w.partial = w.partial[:0]
		}
	}
	_, err := shown.WriteTo(w.to)
	return len(text), err
}

func (w *lineWriter) flush() {
	if len(w.partial) > 0 {
		w.show(w.to, w.partial)
	}
}
