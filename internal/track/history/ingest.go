package history

import (
	"context"
	"os"
	"strconv"
	"time"

	"neuroflake/internal/core"
	"neuroflake/internal/project/checkout"
	"neuroflake/internal/track/testreport"
)

// TestsPerTransaction bounds both the memory and the time for which other writers wait.
const TestsPerTransaction = 25_000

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
	// open holds the parts so far of a large report.
	open *packedReport
	// outcomes has a bit for each code that a test had.
	outcomes map[int64]uint8
}

// Ingested sums up an ingestion. Its counts are of distinct tests, and include
// the reports that were stored before.
type Ingested struct {
	testreport.Counts
	Merged
}

// Ingest starts an ingestion. A module that is not empty is that of every report.
func (db *DB) Ingest(project *checkout.Checkout, origin checkout.Origin, module string) *Ingestion {
	return &Ingestion{db: db, project: project, origin: origin, module: module, revision: revisionOf(origin), outcomes: map[int64]uint8{}}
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

// Add takes a report, or a part of one. It is safe on the disk only after Finish.
func (in *Ingestion) Add(ctx context.Context, report *testreport.Report) error {
	in.waiting = append(in.waiting, report)
	if in.waitingTests += len(report.Tests) + 1; in.waitingTests < TestsPerTransaction && !report.Partial && in.open == nil {
		return nil
	}
	return in.flush(ctx)
}

// DiscardParts forgets the parts of a report that turned out to be unusable.
func (in *Ingestion) DiscardParts() { in.open = nil }

// Finish stores what is left.
func (in *Ingestion) Finish(ctx context.Context) (Ingested, error) {
	if err := in.flush(ctx); err != nil {
		return Ingested{}, err
	}
	summary := in.summary
	for _, codes := range in.outcomes {
		outcome := core.Skipped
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
	reports, tests := in.waiting, in.waitingTests
	in.waiting, in.waitingTests = nil, 0
	return in.db.record(ctx, &in.known, func(w *writer) error {
		err := w.expect(tests)
		for _, report := range reports {
			if err == nil {
				err = in.pack(ctx, w, report)
			}
			if err == nil && !report.Partial {
				err = in.store(w, report)
			}
		}
		return err
	})
}

// packedReport is a report whose tests have their rows.
type packedReport struct {
	module string
	// stored is what goes into the history; counted also has the replayed results and those cut off.
	stored, counted []byte
}

func (in *Ingestion) pack(ctx context.Context, w *writer, report *testreport.Report) error {
	locator := report.Locator(in.project, in.module)
	if in.open == nil {
		in.open = &packedReport{stored: []byte{}}
	}
	p := in.open
	for _, test := range report.Tests {
		place := locator.Place(ctx, test)
		id, err := w.test(KeyOf(test, place), place.File)
		// A replayed result is no new evidence.
		if err == nil && !test.Cached {
			p.stored, err = w.appendAttempts(p.stored, id, attemptsOf(test.Attempts))
		}
		if err != nil {
			return err
		}
		p.module = place.Module
		for _, attempt := range test.Attempts {
			p.counted = packed{test: id, code: codeOf(attempt.Outcome)}.appendTo(p.counted)
		}
	}
	return nil
}

func (in *Ingestion) store(w *writer, report *testreport.Report) error {
	p := in.open
	in.open = nil
	// These bytes were packed a moment ago.
	_ = unpack(p.counted, func(a packed) bool {
		in.outcomes[a.test] |= 1 << a.code
		return true
	})
	h := in.header(report, p.module)
	if stored, err := w.has(h, in.origin.Guessed); stored || err != nil {
		in.summary.Duplicates++
		return err
	}
	in.summary.Recorded++
	_, err := w.report(h, p.stored)
	return err
}

// KeyOf returns the key under which a report's test is recorded.
func KeyOf(test *testreport.Test, place checkout.Place) Key {
	return Key{test.ID, test.Case, test.Variant, place.Module}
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
