package app

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"neuroflake/internal/base/textfile"
	"neuroflake/internal/core"
	"neuroflake/internal/execute/rerun"
	"neuroflake/internal/project/checkout"
	"neuroflake/internal/track/history"
	"neuroflake/internal/track/testreport"
	"neuroflake/internal/track/triage"
)

// maxLogBytes is a judgement: a log is read whole, and CI systems cut theirs far below this.
const maxLogBytes = 256 << 20

// TriageOptions says which run to triage, in the working folder's checkout.
type TriageOptions struct {
	// Reports are files, folders, patterns, or "-" for Stdin. A log may stand among them.
	Reports []string
	Stdin   io.Reader
	Logs    []string
	// ExitCode is the runner's, or 0 if it is unknown.
	ExitCode int
	// Origin holds what the caller knows of the code that was tested.
	Origin checkout.Origin
	Module string
	// Rerun runs up to MaxReruns doubtful tests alone, each within RerunTimeout.
	Rerun        bool
	MaxReruns    int
	RerunTimeout time.Duration
	// Raw keeps the runner's text in the result.
	Raw     bool
	History HistorySource
	Warn    Warn
}

// TriageResult is the failures with their labels.
type TriageResult struct {
	*triage.Document
	// Unread is an InputError for the reports and logs that could not be used, or nil.
	Unread error
}

// Triage says, for each failure of a run, what to fix.
func Triage(ctx context.Context, o TriageOptions) (*TriageResult, error) {
	project, err := checkout.Open(ctx, ".")
	if err != nil {
		return nil, err
	}
	files := testreport.Find(o.Reports)
	t := &triage.Triage{Project: project, Module: o.Module, ExitCode: o.ExitCode, MaxReruns: o.MaxReruns, Raw: o.Raw,
		Origin: project.Origin(ctx, o.Origin, os.Getenv, slices.Concat(o.Logs, files.Paths))}
	unread := BadInput(o.feed(ctx, t, files))
	if unread != nil && len(t.IDs()) == 0 && o.ExitCode == 0 {
		// "No failures" would be a false green.
		return nil, unread
	}
	records, err := o.History.Lookup(ctx, ".", t.IDs())
	if err := o.History.tolerateOutage(err); err != nil {
		return nil, err
	}
	if o.Rerun {
		t.Rerun = func(ctx context.Context, id, file string) (*testreport.Failure, error) {
			if file != "" {
				file = project.Abs(file)
			}
			return o.runAlone(ctx, id, file)
		}
	}
	document, err := t.Run(ctx, records)
	if err != nil {
		return nil, err
	}
	return &TriageResult{document, unread}, nil
}

// feed gives t the reports and then the logs, and returns what could not be used.
func (o TriageOptions) feed(ctx context.Context, t *triage.Triage, files *testreport.Files) (unread error) {
	var piped []byte
	if slices.Contains(files.Paths, "-") {
		piped, unread = textfile.ReadBytes(o.Stdin, maxLogBytes)
	}
	var notReports []*testreport.FileError
	for report, err := range files.Reports(bytes.NewReader(piped)) {
		file, isFileError := errors.AsType[*testreport.FileError](err)
		switch {
		case isFileError && errors.Is(err, testreport.ErrNotReport):
			notReports = append(notReports, file)
		case err != nil:
			unread = errors.Join(unread, err)
		default:
			t.AddReport(ctx, report)
		}
	}
	warnOfIgnoredFiles(o.Warn, files)
	for _, file := range notReports {
		log, err := triageLog(file.Path, piped)
		if err == nil && !t.AddLog(file.Path, string(log)) && o.ExitCode == 0 {
			err = fmt.Errorf("%w, nor a log with errors", file)
		}
		unread = errors.Join(unread, err)
	}
	for _, path := range o.Logs {
		log, err := textfile.Read(path, maxLogBytes)
		t.AddLog(path, string(log))
		unread = errors.Join(unread, err)
	}
	return unread
}

func triageLog(path string, piped []byte) ([]byte, error) {
	if path == testreport.StandardInput {
		return textfile.Decode(piped)
	}
	return textfile.Read(path, maxLogBytes)
}

// runAlone runs a test once and records the run. It returns nil for a pass.
func (o TriageOptions) runAlone(ctx context.Context, id, file string) (*testreport.Failure, error) {
	summary, err := rerun.Once(ctx, ".", id, file, o.RerunTimeout)
	if err != nil {
		return nil, err
	}
	attempt := testreport.Attempt{Outcome: summary.Status, Duration: summary.Duration}
	if summary.Status == core.Failed {
		attempt.Failure = cmp.Or(summary.Failure, &testreport.Failure{})
	} else if summary.Status != core.Passed {
		return nil, errors.New(summary.Reason)
	}
	if err := o.History.RecordReruns(ctx, ".", []history.Rerun{{ID: id, File: file, Attempts: []testreport.Attempt{attempt}}}); err != nil {
		o.Warn.Printf("the rerun was not recorded: %v", err)
	}
	if summary.Recovered {
		return nil, nil
	}
	return attempt.Failure, nil
}
