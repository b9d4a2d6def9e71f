package app

import (
	"cmp"
	"context"
	"io"
	"time"

	"neuroflake/internal/base/textfile"
	"neuroflake/internal/track/history"
	"neuroflake/internal/track/quarantine"
	"neuroflake/internal/track/testreport"
)

// QuarantineGateOptions says which run to judge, in the working folder's checkout.
type QuarantineGateOptions struct {
	// File names another quarantine file than the project's own.
	File string
	// Reports are files, folders, patterns, or "-" for Stdin.
	Reports []string
	Stdin   io.Reader
	Logs    []string
	// ExitCode is the runner's, or 0 if it is unknown.
	ExitCode int
	// ExitedCleanly says that an ExitCode of 0 is known.
	ExitedCleanly bool
	Module        string
	MinTests      int
	// AllowRetried accepts a test whose last attempt passed, quarantined or not.
	AllowRetried bool
	// Branch is empty for the one that `ingest` would record, and Environment for all.
	Branch, Environment string
	History             HistorySource
	Warn                Warn
}

// QuarantineGate decides whether a run's only failures are quarantined ones.
// A report or a log that cannot be read is no error: it blocks.
func QuarantineGate(ctx context.Context, o QuarantineGateOptions) (*quarantine.Decision, error) {
	project, list, err := openQuarantine(ctx, o.File)
	if err != nil {
		return nil, err
	}
	records, outage := o.History.Lookup(ctx, ".", list.RecordedAs())
	if err := o.History.tolerateOutage(outage); err != nil {
		return nil, err
	}
	gate := &quarantine.Gate{List: list, Project: project, Records: records, NoEvidence: outage, Now: time.Now(),
		Lane:   history.Lane{Branch: cmp.Or(o.Branch, currentBranch(ctx, project)), Environment: o.Environment},
		Module: o.Module, MinTests: o.MinTests, ExitCode: o.ExitCode, ExitedCleanly: o.ExitedCleanly, AllowRetried: o.AllowRetried}
	files := testreport.Find(o.Reports)
	for report, err := range files.Reports(o.Stdin) {
		if err != nil {
			gate.Block("", err.Error())
		} else {
			gate.Add(ctx, report)
		}
	}
	warnOfIgnoredFiles(o.Warn, files)
	for _, path := range o.Logs {
		log, err := textfile.Read(path, maxLogBytes)
		if err != nil {
			gate.Block("", err.Error())
		}
		gate.AddLog(path, string(log))
	}
	return gate.Decide(), nil
}
