package history

import (
	"context"
	"hash/maphash"
	"os"
	"strconv"
	"time"

	"neuroflake/internal/project/checkout"
	"neuroflake/internal/track/testreport"
)

// TestsPerPart bounds the memory that a large report takes on its way into a store. It is a judgement.
const TestsPerPart = 25_000

// Ingestion turns the reports of one run into what a store imports.
type Ingestion struct {
	project  *checkout.Checkout
	origin   checkout.Origin
	module   string
	revision Revision

	// lastModule is that of the current report's last test.
	lastModule string
	counter    testCounter
	traces     traceBudget
}

// Ingested sums up an ingestion. Its counts are of distinct tests, and include
// the reports that were stored before.
type Ingested struct {
	testreport.Counts
	Merged
}

// NewIngestion starts an ingestion. A module that is not empty is that of every report.
func NewIngestion(project *checkout.Checkout, origin checkout.Origin, module string) *Ingestion {
	return &Ingestion{project: project, origin: origin, module: module, revision: revisionOf(origin),
		counter: testCounter{seed: maphash.MakeSeed(), outcomes: map[uint64]outcomeSet{}}}
}

// Convert takes a report, or a part of one.
func (in *Ingestion) Convert(ctx context.Context, report *testreport.Report) *Report {
	converted := &Report{Results: in.resultsOf(ctx, report), Partial: report.Partial}
	if !report.Partial {
		in.describe(converted, report)
		in.counter.keep()
		in.lastModule = ""
	}
	return converted
}

// Void takes back the parts of a report that turned out to be unusable.
func (in *Ingestion) Void() *Report {
	in.lastModule = ""
	in.counter.discard()
	return &Report{Void: true}
}

// Build returns the report that notes the size of the whole run.
func (in *Ingestion) Build(build *Build) *Report {
	report := ownReport(BuildSource, in.revision, in.origin)
	report.Build = build
	return report
}

// Counts counts the tests of the reports so far.
func (in *Ingestion) Counts() testreport.Counts { return in.counter.counts() }

func (in *Ingestion) resultsOf(ctx context.Context, report *testreport.Report) []Result {
	locator := report.Locator(in.project, in.module)
	results := make([]Result, len(report.Tests))
	for i, test := range report.Tests {
		place := locator.Place(ctx, test)
		results[i] = Result{Key: KeyOf(test, place), File: place.File}
		// A replayed result is no new evidence.
		if !test.Cached {
			results[i].Attempts = in.traces.attemptsOf(test.Attempts)
		}
		in.counter.note(results[i].Key, test.Attempts)
		in.lastModule = place.Module
	}
	return results
}

// describe fills in all but the results.
func (in *Ingestion) describe(r *Report, report *testreport.Report) {
	o := in.origin
	r.Identity = hashOf(report.Digest, in.lastModule, o.Commit, o.Edits, o.Run, o.Environment)
	r.Stamp, r.MatchStamp = r.Identity, o.Guessed
	if info, err := os.Stat(report.Path); err == nil {
		r.Stamp = hashOf(report.Digest, in.lastModule, o.Environment, strconv.FormatInt(info.ModTime().UnixNano(), 10))
	}
	r.Revision, r.Run, r.RunURL, r.Source, r.Recorded = in.revision, o.Run, o.URL, string(report.Dialect), time.Now()
}
