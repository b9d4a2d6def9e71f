package app

import (
	"context"

	"neuroflake/internal/predict/scan"
)

// MergeOptions are the options of Merge.
type MergeOptions struct {
	// Scans are the saved shards of one scan, or one whole scan.
	Scans  []string
	Review ScanReview
}

// Merge joins saved shards into the result of an unsharded scan.
func Merge(ctx context.Context, options MergeOptions) (*ScanResult, error) {
	reviewer, err := newScanReviewer(options.Review)
	if err != nil {
		return nil, BadInput(err)
	}
	var parts []scan.Part
	for _, path := range options.Scans {
		document, err := scan.ReadFile(path)
		if err != nil {
			return nil, BadInput(err)
		}
		parts = append(parts, scan.Part{Name: path, Document: document})
	}
	document, err := scan.Merge(parts)
	if err != nil {
		return nil, BadInput(err)
	}
	return reviewer.review(ctx, document, &scan.Input{})
}
