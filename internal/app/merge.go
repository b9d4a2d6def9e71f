package app

import (
	"context"
	"maps"
	"path"
	"slices"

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
	return reviewer.review(ctx, document, &scan.Input{}, testFolders(document))
}

// testFolders stands in for the folders that were searched, which a saved scan does not record.
func testFolders(document *scan.Document) []string {
	folders := map[string]bool{}
	for i := range document.Tests {
		folders[path.Dir(document.Tests[i].File)] = true
	}
	return slices.Collect(maps.Keys(folders))
}
