package app

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"neuroflake/internal/execute/runner"
	"neuroflake/internal/project/gitrepo"
)

// huntChange is what a branch has changed.
type huntChange struct {
	// files holds the absolute paths of what was added, edited or deleted.
	files []string
	// affected holds the tests that a scan traces to the change.
	affected map[string]bool
}

// findHuntChange returns nil without a ref.
func findHuntChange(ctx context.Context, ref string, paths []string) (*huntChange, error) {
	if ref == "" {
		return nil, nil
	}
	repo, err := gitrepo.Open(ctx, folderOf(paths[0]))
	if err != nil {
		return nil, err
	}
	base, err := repo.MergeBase(ctx, ref)
	if err != nil {
		return nil, err
	}
	changes, err := repo.Changes(ctx, base)
	if err != nil {
		return nil, err
	}
	change := &huntChange{affected: map[string]bool{}}
	for _, c := range changes {
		for _, name := range slices.Compact([]string{c.Old, c.New}) {
			if name != "" && !isProse(name) {
				change.files = append(change.files, filepath.Join(repo.Root, filepath.FromSlash(name)))
			}
		}
	}
	scanner, err := OpenScanner(ctx, ScannerOptions{Model: SymbolicModel})
	if err != nil {
		return nil, err
	}
	defer scanner.Close()
	// A tree without sources that scan can read fails here, and is then judged by its files alone.
	if result, err := Scan(ctx, ScanOptions{Scanner: scanner, Sources: Sources{Paths: paths}, Changed: ref}); err == nil {
		for _, test := range result.Document.Tests {
			change.affected[test.ID] = true
		}
	}
	return change, nil
}

// isProse reports whether a file is one that no test depends on: a page of documentation, or our own records.
func isProse(name string) bool {
	return strings.EqualFold(filepath.Ext(name), ".md") || slices.Contains(strings.Split(name, "/"), ".neuroflake")
}

// affects asks the scan about a test that it knows. Any other is affected by every change in its module, as nothing says otherwise.
func (c *huntChange) affects(suite runner.Suite, id string, isScanned bool) bool {
	if isScanned {
		return c.affected[id]
	}
	module := gitrepo.RealPath(suite.Module()) + string(filepath.Separator)
	return slices.ContainsFunc(c.files, func(file string) bool { return strings.HasPrefix(file, module) })
}
