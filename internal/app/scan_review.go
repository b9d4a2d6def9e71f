package app

import (
	"context"
	"errors"

	"neuroflake/internal/predict/baseline"
	"neuroflake/internal/predict/scan"
)

// ScanReview says what scan and merge hold scored tests against. The zero value touches no file.
type ScanReview struct {
	// History, if set, updates the risks with its runs.
	History *HistorySource
	// Baseline lists accepted risks. WriteBaseline takes its place, and first gets today's risks.
	Baseline, WriteBaseline string
	// FailOn lists the conditions of the gate.
	FailOn []string
}

// ScanResult is the result of Scan and of Merge.
type ScanResult struct {
	Document *scan.Document
	// Text returns a source, for excerpts.
	Text func(path string) ([]byte, error)
	Gate scan.Gate
	// Accepted counts the risks in the baseline that was written.
	Accepted int
}

// scanReviewer is a ScanReview whose mistakes were found before the long work of a scan.
type scanReviewer struct {
	ScanReview
	gate     scan.Gate
	accepted *baseline.Baseline
}

func newScanReviewer(review ScanReview) (*scanReviewer, error) {
	gate, err := scan.ParseGate(review.FailOn)
	if err != nil {
		return nil, err
	}
	r := &scanReviewer{ScanReview: review, gate: gate}
	// A new baseline replaces the old one, which need not exist yet.
	if r.Baseline != "" && r.WriteBaseline == "" {
		r.accepted, err = baseline.Read(r.Baseline)
	}
	return r, err
}

func (r *scanReviewer) review(ctx context.Context, document *scan.Document, input *scan.Input) (*ScanResult, error) {
	if r.History != nil {
		if err := r.History.UpdateRisks(ctx, document); err != nil {
			return nil, err
		}
	}
	result := &ScanResult{Document: document, Text: input.Text, Gate: r.gate}
	if r.WriteBaseline != "" {
		if err := r.writeBaseline(document); err != nil {
			return nil, err
		}
		result.Accepted = len(r.accepted.Accepted)
	}
	if r.accepted != nil {
		r.accepted.Apply(document, scan.NewLocator())
	}
	return result, nil
}

func (r *scanReviewer) writeBaseline(document *scan.Document) error {
	if document.Shard != nil || document.Changed != nil {
		return BadInput(errors.New("a baseline needs every test: write it without --changed or --shard, or from merge"))
	}
	r.accepted = baseline.New(document, scan.NewLocator(), r.gate.Catches)
	return r.accepted.Write(r.WriteBaseline)
}
