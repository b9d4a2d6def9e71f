package history

import (
	"context"
	"os"
	"strconv"
	"time"

	"neuroflake/internal/checkout"
	"neuroflake/internal/testreport"
)

// testsPerTransaction bounds both the memory and the time for which other writers wait.
const testsPerTransaction = 50_000

// Ingestion records the reports of one run.
type Ingestion struct {
	db       *DB
	project  *checkout.Checkout
	origin   checkout.Origin
	module   string
	revision Revision
	known    rowCache

	waiting      []*testreport.Report
	waitingTests int
	summary      Ingested
	outcomes     map[[16]byte]uint8
}

// Ingested sums up an ingestion. Its counts are of distinct tests, and include
// the reports that were stored before.
type Ingested struct {
	testreport.Counts
	Merged
}

// Ingest starts an ingestion. A module that is not empty is that of every report.
func (db *DB) Ingest(project *checkout.Checkout, origin checkout.Origin, module string) *Ingestion {
	return &Ingestion{db: db, project: project, origin: origin, module: module, revision: revisionOf(origin), outcomes: map[[16]byte]uint8{}}
}

// revisionOf takes a run without a commit for a revision of its own: nothing
// shows that another run had the same code.
func revisionOf(o checkout.Origin) Revision {
	revision := Revision{Commit: o.Commit, Edits: o.Edits, Environment: o.Environment, Branch: o.Branch, Time: o.Time}
	if o.Commit == "" && o.Run != "" {
		revision.Edits = "run " + o.Run
	} else if o.Commit == "" {
		revision.Edits = "at " + strconv.FormatInt(time.Now().UnixNano(), 10)
	}
	return revision
}

// Add takes a report. It is safe on the disk only after Finish.
func (in *Ingestion) Add(ctx context.Context, report *testreport.Report) error {
	in.waiting = append(in.waiting, report)
	if in.waitingTests += len(report.Tests) + 1; in.waitingTests < testsPerTransaction {
		return nil
	}
	return in.flush(ctx)
}

// Finish stores what is left.
func (in *Ingestion) Finish(ctx context.Context) (Ingested, error) {
	if err := in.flush(ctx); err != nil {
		return Ingested{}, err
	}
	summary := in.summary
	for _, codes := range in.outcomes {
		outcome := testreport.Skipped
		for code, other := range outcomeOfCode {
			if codes&(1<<code) != 0 {
				outcome = outcome.And(other)
			}
		}
		summary.Add(outcome)
	}
	return summary, nil
}

func (in *Ingestion) flush(ctx context.Context) error {
	reports := in.waiting
	in.waiting, in.waitingTests = nil, 0
	return in.db.record(ctx, &in.known, func(w *writer) error {
		for _, report := range reports {
			if err := in.store(ctx, w, report); err != nil {
				return err
			}
		}
		return nil
	})
}

func (in *Ingestion) store(ctx context.Context, w *writer, report *testreport.Report) error {
	locator := in.project.Locator(report, in.module)
	module := ""
	for _, test := range report.Tests {
		module = locator.Place(ctx, test).Module
		in.count(test, module)
	}
	h := in.header(report, module)
	if stored, err := w.has(h, in.origin.Guessed); stored || err != nil {
		in.summary.Duplicates++
		return err
	}
	in.summary.Recorded++
	return w.add(h, func(yield func(result) bool) {
		for _, test := range report.Tests {
			place := locator.Place(ctx, test)
			// A replayed result is no new evidence.
			if !test.Cached && !yield(result{key: KeyOf(test, place), file: place.File, attempts: attemptsOf(test.Attempts)}) {
				return
			}
		}
	})
}

// KeyOf returns the key under which a report's test is recorded.
func KeyOf(test *testreport.Test, place checkout.Place) Key {
	return Key{test.ID, test.Case, test.Variant, place.Module}
}

func (in *Ingestion) count(test *testreport.Test, module string) {
	key := [16]byte(hashOf(test.ID, test.Case, test.Variant, module))
	for _, attempt := range test.Attempts {
		for code, outcome := range outcomeOfCode {
			if attempt.Outcome == outcome {
				in.outcomes[key] |= 1 << code
			}
		}
	}
}

func (in *Ingestion) header(report *testreport.Report, module string) *header {
	o := in.origin
	identity := hashOf(report.Digest, module, o.Commit, o.Edits, o.Run, o.Environment)
	stamp := identity
	if info, err := os.Stat(report.Path); err == nil {
		stamp = hashOf(report.Digest, module, o.Environment, strconv.FormatInt(info.ModTime().UnixNano(), 10))
	}
	return &header{identity, stamp, in.revision, o.Run, string(report.Dialect), time.Now()}
}
