package app

import (
	"context"
	"errors"
	"fmt"
	"os"

	"neuroflake/internal/base/atomicfile"
	"neuroflake/internal/predict/baseline"
	"neuroflake/internal/predict/scan"
	"neuroflake/internal/project/gitrepo"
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
	// Accepted counts this scan's risks in the baseline that was written, and Kept the earlier entries for other files.
	Accepted, Kept int
	// Unbaselined says so if tests need attention in languages that the baseline was not written for.
	Unbaselined string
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
	switch {
	case r.WriteBaseline != "":
		_, err = r.earlierBaseline()
	case r.Baseline != "":
		r.accepted, err = baseline.Read(r.Baseline)
	}
	return r, err
}

func (r *scanReviewer) review(ctx context.Context, document *scan.Document, input *scan.Input, searched []string) (*ScanResult, error) {
	if r.History != nil {
		if err := r.History.UpdateRisks(ctx, document); err != nil {
			return nil, err
		}
	}
	result := &ScanResult{Document: document, Text: input.Text, Gate: r.gate}
	if r.WriteBaseline != "" {
		if err := r.writeBaseline(result, input, searched); err != nil {
			return nil, err
		}
	}
	if r.accepted != nil {
		r.accepted.Apply(document, scan.NewLocator())
		result.Unbaselined = r.accepted.Gap(document, r.gate.Catches)
	}
	return result, nil
}

var errPartialBaseline = errors.New("a baseline needs every test: write it without --changed, --pre-commit or --shard, or from merge")

// earlierBaseline returns what the file to write holds now. It refuses a file of another kind, which writing would destroy.
func (r *scanReviewer) earlierBaseline() (*baseline.Baseline, error) {
	_, isStream := atomicfile.Descriptor(r.WriteBaseline)
	info, err := os.Stat(r.WriteBaseline)
	if hasContent := err == nil && info.Size() > 0; isStream || !hasContent {
		return &baseline.Baseline{}, nil
	}
	earlier, err := baseline.Read(r.WriteBaseline)
	if err != nil {
		return nil, BadInput(fmt.Errorf("%w; to write a baseline in its place, delete it first", err))
	}
	return earlier, nil
}

func (r *scanReviewer) writeBaseline(result *ScanResult, input *scan.Input, searched []string) error {
	document, locator := result.Document, scan.NewLocator()
	if document.Shard != nil || document.Changed != nil {
		return BadInput(errPartialBaseline)
	}
	// It is read again, since a scan of another module may have written it meanwhile.
	earlier, err := r.earlierBaseline()
	if err != nil {
		return err
	}
	scope := baseline.Scope{Files: analysedFiles(input, document)}
	// Entries start at the top of the checkout. A baseline outside it is shared with other tops, whose files only seem gone.
	if _, isInside := (&gitrepo.Repo{Root: locator.Root}).Relative(r.WriteBaseline); isInside {
		scope.Folders = searched
	}
	r.accepted = baseline.New(document, locator, r.gate.Catches)
	result.Accepted = len(r.accepted.Accepted)
	result.Kept = r.accepted.Keep(earlier, document, scope, locator)
	return r.accepted.Write(r.WriteBaseline)
}

func analysedFiles(input *scan.Input, document *scan.Document) (files []string) {
	skipped := map[string]bool{}
	for _, s := range document.Skipped {
		skipped[s.File] = true
	}
	for _, source := range input.Sources {
		if !source.ContextOnly && !skipped[source.Path] {
			files = append(files, source.Path)
		}
	}
	return files
}
