package app

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"neuroflake/internal/predict/scan"
	"neuroflake/internal/project/gitrepo"
)

// PreCommit is what the pre-commit framework tells a hook.
type PreCommit struct {
	// Files are the staged ones for a commit, and otherwise those of --all-files, --files or --from-ref.
	Files []string
	// FromRef is set under --from-ref, and before a push.
	FromRef string
}

// scope returns the ref to compare with, if any, and the files whose tests are reported, from the top of the checkout.
// The framework does not say how it was called. If it names a file that is not staged, this is no commit, and all that file's tests count.
func (p *PreCommit) scope(ctx context.Context, changed string) (ref string, files []string, err error) {
	repo, err := gitrepo.Open(ctx, ".")
	if err != nil {
		return "", nil, err
	}
	locator := scan.NewLocator()
	for _, file := range p.Files {
		files = append(files, locator.Locate(file))
	}
	if ref = cmp.Or(changed, p.FromRef); ref == "" {
		staged, err := gitFileNames(ctx, repo, "diff", "--cached", "--name-only", "--no-renames", "-z")
		if err != nil {
			return "", nil, err
		}
		isUnstaged := func(file string) bool {
			_, found := slices.BinarySearch(staged, file)
			return !found
		}
		if slices.ContainsFunc(files, isUnstaged) {
			return "", files, nil
		}
		ref = "HEAD"
	}
	// A change can affect the tests of any file, but an untracked one is no part of it.
	files, err = gitFileNames(ctx, repo, "ls-files", "-z")
	return ref, files, err
}

// gitFileNames returns, sorted, the names that a git command lists. The list is never nil.
func gitFileNames(ctx context.Context, repo *gitrepo.Repo, args ...string) ([]string, error) {
	out, err := repo.Run(ctx, args...)
	return slices.Sorted(strings.SplitSeq(string(out), "\x00")), err
}

func keepTestsIn(document *scan.Document, files []string) {
	wanted, locator := map[string]bool{}, scan.NewLocator()
	for _, file := range files {
		wanted[file] = true
	}
	isWanted := func(file string) bool { return wanted[locator.Locate(file)] }
	document.Tests = slices.DeleteFunc(document.Tests, func(t scan.Test) bool {
		// Without a change to go by, a named file of production code counts through the tests that it puts at risk.
		hasRootThere := slices.ContainsFunc(t.Findings, func(e scan.Exposure) bool { return isWanted(e.File) })
		return !isWanted(t.File) && (document.Changed != nil || !hasRootThere)
	})
	document.Rank()
}
