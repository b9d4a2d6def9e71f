package scan

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path/filepath"
	"slices"

	"neuroflake/internal/project/gitrepo"
)

// Locator turns a document's paths into paths from the top of the checkout, which
// is how CI systems and baselines name files. It is not safe for concurrent use.
type Locator struct {
	// Root is the top of the checkout that holds the working folder, or else that folder.
	Root  string
	known map[string]string
}

// NewLocator returns the Locator of the working folder.
func NewLocator() *Locator {
	root := gitrepo.FindRoot(".")
	if root == "" {
		root = gitrepo.RealPath(".")
	}
	return &Locator{Root: root, known: map[string]string{}}
}

// Locate returns a path from Root, or from the top of the other checkout that holds the file, or else the path as it is.
func (l *Locator) Locate(file string) string {
	located, known := l.known[file]
	if !known {
		located = l.locate(file)
		l.known[file] = located
	}
	return located
}

func (l *Locator) locate(file string) string {
	// Only the folder is resolved: a file that is a link keeps its own name.
	dir, name := filepath.Split(filepath.FromSlash(file))
	relative, inside := (&gitrepo.Repo{Root: l.Root}).Relative(dir + ".")
	if !inside {
		relative, inside = (&gitrepo.Repo{Root: gitrepo.FindRoot(dir + ".")}).Relative(dir + ".")
	}
	if !inside {
		return file
	}
	return filepath.ToSlash(filepath.Join(relative, name))
}

// Fingerprints returns a distinct, lasting identifier for each test. It depends on
// the test's id and file alone, so it survives reformatting and moved lines.
func (l *Locator) Fingerprints(tests []*Test) []string {
	byLine := make([]int, len(tests))
	for i := range byLine {
		byLine[i] = i
	}
	slices.SortStableFunc(byLine, func(a, b int) int { return tests[a].Line - tests[b].Line })
	fingerprints, seen := make([]string, len(tests)), map[string]int{}
	for _, i := range byLine {
		key := l.Locate(tests[i].File) + "\n" + tests[i].ID
		seen[key]++ // Overloaded methods share an id.
		sum := sha256.Sum256(fmt.Appendf(nil, "%s\n%d", key, seen[key]))
		fingerprints[i] = hex.EncodeToString(sum[:16])
	}
	return fingerprints
}
