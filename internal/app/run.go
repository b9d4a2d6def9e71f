package app

import (
	"context"
	"errors"
	"io"
	"os"
	"time"

	"neuroflake/internal/execute/buildtool"
	"neuroflake/internal/execute/proc"
	"neuroflake/internal/execute/supervise"
	"neuroflake/internal/project/checkout"
	"neuroflake/internal/track/history"
	"neuroflake/internal/track/quarantine"
	"neuroflake/internal/track/triage"
)

// RunOptions says which command to run in the working folder, and how to judge it.
type RunOptions struct {
	Command []string
	// Runner, Reports, KeepGoing and FailureCode are as in buildtool.Options.
	Runner      string
	Reports     []string
	KeepGoing   bool
	FailureCode int
	supervise.Limits
	// RetryOnly, unless it is empty, has some of RetryKinds.
	RetryOnly []string
	// AllowFlaky accepts a test whose last attempt passed, quarantined or not.
	AllowFlaky bool
	// MinTests is how many tests must run. ComparesSize also compares their number with the earlier builds of the Job.
	MinTests     int
	ComparesSize bool
	Job          string
	// Quarantine names another quarantine file than the project's own.
	Quarantine string
	Origin     checkout.Origin
	Module     string
	History    HistorySource

	Stdin          *os.File
	Stdout, Stderr io.Writer
	Announce       func(message string)
	Warn           Warn
}

// Run runs a build, retries its failed tests, records everything, and decides whether it passes.
// When the command cannot start, it returns both a verdict and an error.
func Run(ctx context.Context, o RunOptions) (*supervise.Verdict, error) {
	if o.Retries < 0 || o.MaxFailures < 0 || o.MinTests < 0 || o.Timeout < 0 || o.RetryTimeout < 0 {
		return nil, BadInput(errors.New("a limit cannot be negative"))
	}
	if err := checkRetryKinds(o.RetryOnly); err != nil {
		return nil, BadInput(err)
	}
	project, list, err := openQuarantine(ctx, o.Quarantine)
	if err != nil {
		return nil, err
	}
	host, err := proc.NewHost()
	if err != nil {
		return nil, err
	}
	// Build daemons stay, as they would without us.
	defer host.Close(context.WithoutCancel(ctx))
	command, err := buildtool.Recognise(buildtool.Options{Host: host, Project: project, Command: o.Command, Runner: o.Runner, Reports: o.Reports,
		KeepGoing: o.KeepGoing, FailureCode: o.FailureCode})
	if err != nil {
		return nil, BadInput(err)
	}
	// The build may change files, so the state of the code is taken first.
	origin := project.Origin(ctx, o.Origin, os.Getenv, nil)
	judge := &runJudge{RunOptions: o, project: project, origin: origin, gate: &quarantine.Gate{List: list, Project: project, Now: time.Now(),
		Lane: history.Lane{Branch: origin.Branch, Environment: origin.Environment}}}
	build := supervise.Run(ctx, supervise.Options{Limits: o.Limits, Host: host, Project: project, Command: command, Module: o.Module, Judge: judge,
		Env: withoutSecrets(), Stdin: o.Stdin, Stdout: o.Stdout, Stderr: o.Stderr, Announce: o.Announce})

	ctx = context.WithoutCancel(ctx)
	judge.checkSize(ctx, build)
	judge.load(ctx, build.Failed())
	verdict := build.Verdict(command.Name, judge.rule, judge.triage(ctx, build))
	if err := judge.gate.NoEvidence; err != nil {
		verdict.Notes = append(verdict.Notes, "without the history, the number of tests is not compared, and no test is excused that did not pass: "+err.Error())
	}
	return verdict, build.Unstarted
}

// withoutSecrets empties the variables that open the team's history, since tests have no use for them and may print them.
func withoutSecrets() (env []string) {
	for _, name := range []string{"NEUROFLAKE_HISTORY", "NEUROFLAKE_RUN_HISTORY", "NEUROFLAKE_TOKEN"} {
		if os.Getenv(name) != "" {
			env = append(env, name+"=")
		}
	}
	return env
}

// triage labels the failed tests and the faults. It only advises, so its own failure is a warning.
func (j *runJudge) triage(ctx context.Context, build *supervise.Build) []triage.Failure {
	t := &triage.Triage{Project: j.project, Origin: j.origin}
	for _, test := range build.Failed() {
		t.AddTest(test.Test.Test, test.Place)
	}
	for _, report := range build.Problems {
		t.AddReport(ctx, report)
	}
	if build.Log != "" {
		t.AddLog("the build", build.Log)
	}
	document, err := t.Run(ctx, j.gate.Records)
	if err != nil {
		j.Warn.Printf("the failures were not triaged: %v", err)
		return nil
	}
	return document.Failures
}
