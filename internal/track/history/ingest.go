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

// TestsPerTransaction bounds both the memory and the time for which other writers wait.
// It is a judgement: so many tests take well under a second to store.
const TestsPerTransaction = 25_000

// Ingestion records the reports of one run.
type Ingestion struct {
	writer   Writer
	project  *checkout.Checkout
	origin   checkout.Origin
	module   string
	revision Revision

	waiting      []*Report
	waitingTests int
	stored       Merged
	// inParts is true between the first part of a large report and its last.
	inParts bool
	// lastModule is that of the current report's last test.
	lastModule string
	counter    testCounter
}

// Ingested sums up an ingestion. Its counts are of distinct tests, and include
// the reports that were stored before.
type Ingested struct {
	testreport.Counts
	Merged
}

// NewIngestion starts an ingestion. A module that is not empty is that of every report.
func NewIngestion(store Store, project *checkout.Checkout, origin checkout.Origin, module string) *Ingestion {
	return &Ingestion{writer: store.NewWriter(), project: project, origin: origin, module: module, revision: revisionOf(origin),
		counter: testCounter{seed: maphash.MakeSeed(), outcomes: map[uint64]outcomeSet{}}}
}

// Add takes a report, or a part of one. It is safe in the store only after Finish.
func (in *Ingestion) Add(ctx context.Context, report *testreport.Report) error {
	converted := &Report{Results: in.resultsOf(ctx, report), Partial: report.Partial}
	if !report.Partial {
		in.describe(converted, report)
		in.counter.keep()
		in.lastModule = ""
	}
	in.waiting = append(in.waiting, converted)
	in.waitingTests += len(report.Tests) + 1
	isPart := in.inParts || report.Partial
	in.inParts = report.Partial
	if !isPart && in.waitingTests < TestsPerTransaction {
		return nil
	}
	return in.flush(ctx)
}

// DiscardParts forgets the parts of a report that turned out to be unusable.
func (in *Ingestion) DiscardParts() {
	in.inParts, in.lastModule = false, ""
	in.counter.discard()
	in.writer.DiscardParts()
}

// Finish stores what is left.
func (in *Ingestion) Finish(ctx context.Context) (Ingested, error) {
	if err := in.flush(ctx); err != nil {
		return Ingested{}, err
	}
	return Ingested{in.counter.counts(), in.stored}, nil
}

func (in *Ingestion) flush(ctx context.Context) error {
	stored, err := in.writer.Write(ctx, in.waiting)
	in.stored.Add(stored)
	in.waiting, in.waitingTests = nil, 0
	return err
}

func (in *Ingestion) resultsOf(ctx context.Context, report *testreport.Report) []Result {
	locator := report.Locator(in.project, in.module)
	results := make([]Result, len(report.Tests))
	for i, test := range report.Tests {
		place := locator.Place(ctx, test)
		results[i] = Result{Key: KeyOf(test, place), File: place.File}
		// A replayed result is no new evidence.
		if !test.Cached {
			results[i].Attempts = attemptsOf(test.Attempts)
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
	r.Revision, r.Run, r.Source, r.Recorded = in.revision, o.Run, string(report.Dialect), time.Now()
}
