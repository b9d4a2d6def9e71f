package app

import (
	"cmp"
	"context"
	"io"
	"os"

	"neuroflake/internal/project/checkout"
	"neuroflake/internal/track/history"
	"neuroflake/internal/track/testreport"
)

// IngestOptions names reports, and says where they are from.
type IngestOptions struct {
	History HistorySource
	// Reports are files, folders, patterns, or "-" for Stdin.
	Reports []string
	Stdin   io.Reader
	// Origin is completed from the CI's variables and from git.
	Origin checkout.Origin
	// Module, unless it is empty, is that of every report.
	Module string
	Warn   Warn
}

// IngestResult says what was recorded, and what was not.
type IngestResult struct {
	Schema int `json:"schema"`
	history.Ingested
	Commit string `json:"commit"`
	Branch string `json:"branch"`
	Run    string `json:"run"`
	// Problems are failures of the runs outside their tests; Rejected are the files that were not recorded.
	Problems []IngestProblem `json:"problems"`
	Rejected []string        `json:"rejected"`
}

// IngestProblem is a failure of a run that belongs to no test.
type IngestProblem struct {
	File    string                 `json:"file"`
	Kind    testreport.ProblemKind `json:"kind"`
	Scope   string                 `json:"scope,omitempty"`
	Message string                 `json:"message"`
}

// Ingest records reports in the history. A file that cannot be used does not stop the others.
func Ingest(ctx context.Context, o IngestOptions) (*IngestResult, error) {
	project, err := checkout.Open(ctx, ".")
	if err != nil {
		return nil, err
	}
	files := testreport.Find(o.Reports)
	origin := project.Origin(ctx, o.Origin, os.Getenv, files.Paths)
	return o.ingest(ctx, project, origin, files, func(reports history.Reports) (history.Merged, error) { return o.History.record(ctx, ".", reports) })
}

func (o IngestOptions) ingest(ctx context.Context, project *checkout.Checkout, origin checkout.Origin, files *testreport.Files,
	record func(history.Reports) (history.Merged, error)) (result *IngestResult, err error) {
	files.PartSize = history.TestsPerPart
	result = &IngestResult{Schema: 1, Commit: origin.Commit, Branch: origin.Branch, Run: origin.Run, Problems: []IngestProblem{}, Rejected: []string{}}
	ingestion := history.NewIngestion(project, origin, o.Module)
	result.Merged, err = record(history.Walk(func(visit func(*history.Report) error) error {
		for report, err := range files.Reports(o.Stdin) {
			if result.admit(o.Warn, report, err) {
				err = visit(ingestion.Convert(ctx, report))
			} else {
				err = visit(ingestion.Void())
			}
			if err := cmp.Or(err, ctx.Err()); err != nil {
				return err
			}
		}
		return nil
	}))
	if err != nil {
		return nil, err
	}
	result.Counts = ingestion.Counts()
	warnOfIgnoredFiles(o.Warn, files)
	return result, nil
}

// admit notes what is wrong with a report, and says whether to record it.
func (r *IngestResult) admit(warn Warn, report *testreport.Report, err error) bool {
	if err != nil {
		r.Rejected = append(r.Rejected, err.Error())
		return false
	}
	// A stream of events is valid up to any line. Half a document is not, and
	// its tests would count again when the whole one arrives.
	if cut := report.Problem(testreport.Truncated); cut != nil && !report.IsStream {
		r.Rejected = append(r.Rejected, report.Path+": "+cut.Message)
		return false
	}
	if report.Nameless() {
		warn.Printf("%s: Surefire left the methods of some TestNG classes nameless; keep the testng-results.xml of the same run beside it", report.Path)
	}
	for _, p := range report.Problems {
		r.Problems = append(r.Problems, IngestProblem{report.Path, p.Kind, p.Scope, p.Headline()})
		warn.Printf("%s: %s", report.Path, p.String())
	}
	return true
}
